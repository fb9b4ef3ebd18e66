"""Figures as PNG at print resolution, and as SVG and PDF with real text. Always on white."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from app.dialogs import ask_where_to_save
from app.guard import raising_faults
from app.plots.flattening import FlatteningDevice
from app.plots.svg_text import with_portable_text
from app.tasks import TaskRunner
from engine.errors import PhonoscopeError
from engine.files import replacing

if TYPE_CHECKING:
    from app.plots.base import Plot

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
LAYOUT_DPI = 96
PRINT_DPI = 384


def render_figure(plot: "Plot[Any]", extension: str) -> Callable[[], bytes]:
    """Draw now, on the GUI thread. What is returned gives the file's bytes, on any thread."""
    if extension not in FORMATS:
        raise PhonoscopeError(f"A figure's name must end in one of {', '.join(FORMATS)}.")
    if extension == ".png":
        return partial(encode_png, _picture(plot))
    with raising_faults(), plot.on_paper() as area:
        content = _written(partial(_write_svg if extension == ".svg" else _write_pdf, plot, area))
    if extension == ".svg":
        content = with_portable_text(content)
    return lambda: content


def figure_svg(plot: "Plot[Any]") -> str:
    return render_figure(plot, ".svg")().decode()


def ask_and_save_figure(plot: "Plot[Any]") -> None:
    if path := ask_where_to_save(plot, "Save figure", plot.accessibleName(), FORMATS):
        content, tasks = (
            render_figure(plot, path.suffix.lower()),
            plot.window().findChild(TaskRunner),
        )
        assert tasks is not None
        tasks.aside(("save", path), lambda _: _write(path, content()))


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def copy_figure(plot: "Plot[Any]") -> None:
    QGuiApplication.clipboard().setImage(_picture(plot))


def _picture(plot: "Plot[Any]") -> QImage:
    scale = PRINT_DPI / LAYOUT_DPI
    with raising_faults(), plot.on_paper() as area:
        image = QImage((area.size() * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        _paint(plot, area, image, scale)
    image.setDotsPerMeterX(round(PRINT_DPI / 0.0254))
    image.setDotsPerMeterY(round(PRINT_DPI / 0.0254))
    return image


def encode_png(image: QImage) -> bytes:
    # PySide's stub asks for bytes as the format, but it takes only a str.
    return _written(lambda buffer: image.save(buffer, "PNG"))  # type: ignore[call-overload]


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def _write_svg(plot: "Plot[Any]", area: QRectF, buffer: QBuffer) -> None:
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setResolution(LAYOUT_DPI)
    drawing.setSize(area.size().toSize())
    drawing.setViewBox(area)
    drawing.setTitle(plot.accessibleName())
    _paint(plot, area, drawing)


def _write_pdf(plot: "Plot[Any]", area: QRectF, buffer: QBuffer) -> None:
    document = QPdfWriter(buffer)
    document.setResolution(LAYOUT_DPI)
    inches = QSizeF(area.size() / LAYOUT_DPI)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
    document.setPageMargins(QMarginsF())
    document.setTitle(plot.accessibleName())
    _paint(plot, area, document)


def _paint(plot: "Plot[Any]", area: QRectF, page: QPaintDevice, scale: float = 1) -> None:
    with QPainter(page) as target:
        target.setRenderHint(QPainter.RenderHint.Antialiasing)
        target.scale(scale, scale)
        target.fillRect(area, Qt.GlobalColor.white)
        device = FlatteningDevice(target, area.size().toSize())
        with QPainter(device) as painter:
            for item in plot.scene().items():
                if hasattr(item, "setExportMode"):  # shapes, in place of cached pixels
                    item.setExportMode(True, {"antialias": True, "painter": painter})
            plot.scene().render(painter, area, area)
