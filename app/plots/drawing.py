"""A figure as PNG at print resolution, and as SVG and PDF with real text. Always on white."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsScene

from app.guard import raising_faults
from app.plots.recorder import Recorder, Stroke, play_back
from app.plots.svg_text import with_portable_text

LAYOUT_DPI = 96
PRINT_DPI = 384


@dataclass(frozen=True, eq=False)
class Drawing:
    """All that a figure painted. It outlives the figure, and any thread may make its files."""

    title: str
    area: QRectF
    strokes: list[Stroke]

    @classmethod
    def of(cls, scene: QGraphicsScene, area: QRectF, title: str) -> "Drawing":
        """Record an area of a scene, on the GUI thread."""
        recorder = Recorder(area.size().toSize())
        with raising_faults(), QPainter(recorder) as painter:
            for item in scene.items():
                if hasattr(item, "setExportMode"):  # shapes, in place of cached pixels
                    item.setExportMode(True, {"antialias": True})
            scene.render(painter, area, area)
        return cls(title, area, recorder.engine.strokes)

    def file(self, kind: str) -> bytes:
        """The content of a file whose `kind` is "png", "svg" or "pdf"."""
        if kind == "png":
            return encode_png(self.picture())
        if kind == "svg":
            return with_portable_text(_written(self._write_svg))
        return _written(self._write_pdf)

    def picture(self) -> QImage:
        scale = PRINT_DPI / LAYOUT_DPI
        image = QImage((self.area.size() * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        self._paint(image, scale)
        image.setDotsPerMeterX(round(PRINT_DPI / 0.0254))
        image.setDotsPerMeterY(round(PRINT_DPI / 0.0254))
        return image

    def _write_svg(self, buffer: QBuffer) -> None:
        page = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        page.setOutputDevice(buffer)
        page.setResolution(LAYOUT_DPI)
        page.setSize(self.area.size().toSize())
        page.setViewBox(self.area)
        page.setTitle(self.title)
        self._paint(page)

    def _write_pdf(self, buffer: QBuffer) -> None:
        page = QPdfWriter(buffer)
        page.setResolution(LAYOUT_DPI)
        inches = QSizeF(self.area.size() / LAYOUT_DPI)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        page.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
        page.setPageMargins(QMarginsF())
        page.setTitle(self.title)
        self._paint(page)

    def _paint(self, page: QPaintDevice, scale: float = 1) -> None:
        with QPainter(page) as target:
            target.setRenderHint(QPainter.RenderHint.Antialiasing)
            target.scale(scale, scale)
            target.fillRect(self.area, Qt.GlobalColor.white)
            play_back(self.strokes, target)


def encode_png(image: QImage) -> bytes:
    # PySide's stub asks for bytes as the format, but it takes only a str.
    return _written(lambda buffer: image.save(buffer, "PNG"))  # type: ignore[call-overload]


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())
