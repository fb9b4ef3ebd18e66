"""Figures as PNG at print resolution, and as SVG and PDF with real text. Always on white."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from app.dialogs import ask_where_to_save
from engine.errors import PhonoscopeError
from engine.files import replacing

if TYPE_CHECKING:
    from app.plots.base import Plot

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
LAYOUT_DPI = 96
PRINT_DPI = 384


def save_figure(plot: "Plot[Any]", path: Path) -> None:
    """Write the figure in the format that the path's extension names."""
    content = figure_bytes(plot, path.suffix.lower())
    with replacing(path) as stream:
        stream.write(content)


def figure_bytes(plot: "Plot[Any]", extension: str) -> bytes:
    if extension not in FORMATS:
        raise PhonoscopeError(f"A figure's name must end in one of {', '.join(FORMATS)}.")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with plot.on_paper() as area:
        {".png": _write_png, ".svg": _write_svg, ".pdf": _write_pdf}[extension](plot, area, buffer)
    return bytes(buffer.data().data())


def figure_svg(plot: "Plot[Any]") -> str:
    return figure_bytes(plot, ".svg").decode()


def ask_and_save_figure(plot: "Plot[Any]") -> None:
    if path := ask_where_to_save(plot, "Save figure", plot.accessibleName(), FORMATS):
        save_figure(plot, path)


def copy_figure(plot: "Plot[Any]") -> None:
    QGuiApplication.clipboard().setImage(QImage.fromData(figure_bytes(plot, ".png")))


def _write_png(plot: "Plot[Any]", area: QRectF, buffer: QBuffer) -> None:
    scale = PRINT_DPI / LAYOUT_DPI
    image = QImage((area.size() * scale).toSize(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    _paint(plot, area, image)
    image.setDotsPerMeterX(round(PRINT_DPI / 0.0254))
    image.setDotsPerMeterY(round(PRINT_DPI / 0.0254))
    QImageWriter(buffer, b"png").write(image)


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


def _paint(plot: "Plot[Any]", area: QRectF, device: Any) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(area, Qt.GlobalColor.white)
        for item in plot.scene().items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True, "painter": painter})
        plot.scene().render(painter, area, area)
