"""A paint device that keeps what is drawn on it, with every line at a true width.

pyqtgraph strokes in data coordinates with cosmetic pens, whose width is in device pixels. In a
dense PNG those come out as hairlines, and many SVG readers scale them with the data instead.

Only the GUI thread may paint a scene, but any thread may play back what was kept.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPolygonF,
    QTextItem,
    QTransform,
)

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DIRTY = QPaintEngine.DirtyFlag
_CLIP_CHANGED = _DIRTY.DirtyClipEnabled | _DIRTY.DirtyClipPath | _DIRTY.DirtyClipRegion


@dataclass(frozen=True, eq=False)
class Stroke:
    """One thing that was drawn. It holds only copies: Qt reuses what it hands to an engine."""

    paint: Callable[[QPainter], None]
    transform: QTransform
    clip: QRectF | None
    opacity: float


def play_back(strokes: Iterable[Stroke], target: QPainter) -> None:
    """Draw `strokes` with `target`, under the transform that it has now."""
    page, clip = target.transform(), None
    for stroke in strokes:
        if stroke.clip is not clip:
            clip = stroke.clip
            target.setTransform(page)
            target.setClipping(False)
            if clip is not None:
                target.setClipRect(clip)
        target.setTransform(stroke.transform * page)
        target.setOpacity(stroke.opacity)
        stroke.paint(target)


def paint_in_bulk(painter: QPainter, paint: Callable[[QPainter], None]) -> None:
    """Have `paint` draw many shapes, in pixels. A recorder leaves all that until it is played."""
    painter.resetTransform()
    if isinstance(engine := painter.paintEngine(), RecordingEngine):
        engine.clip_changed = True  # Qt says so only when something is drawn through it
        engine.keep(paint, QTransform())
    else:
        paint(painter)


class Recorder(QPaintDevice):
    def __init__(self, size: QSize) -> None:
        super().__init__()
        self.engine = RecordingEngine()
        self._like = QImage(size, QImage.Format.Format_Mono)  # has the screen's metrics

    def paintEngine(self) -> QPaintEngine:
        return self.engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._like.metric(metric)


class RecordingEngine(QPaintEngine):
    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.strokes: list[Stroke] = []
        self._clip: QRectF | None = None
        self.clip_changed = True

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        self.clip_changed |= bool(state.state() & _CLIP_CHANGED)

    def drawPath(self, path: QPainterPath) -> None:
        self._keep_path(QPainterPath(path), filled=True)

    def drawPolygon(self, points: Iterable[Any], mode: QPaintEngine.PolygonDrawMode) -> None:
        path, closed = QPainterPath(), mode != QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if closed:
            path.closeSubpath()
        self._keep_path(path, filled=closed)

    def drawTextItem(self, place: Any, item: QTextItem) -> None:
        colour, font, start = self.painter().pen().color(), item.font(), QPointF(place)
        font.setResolveMask(0xFFFFF)  # a text document's font claims none of its own properties
        text = _NOT_XML.sub("\ufffd", item.text())

        def paint(target: QPainter) -> None:
            target.setPen(colour)
            target.setFont(font)
            target.drawText(start, text)

        self.keep(paint, self.painter().combinedTransform())

    def drawPixmap(self, area: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(area, pixmap.toImage(), part)

    def drawImage(self, area: Any, image: Any, part: Any, /, flags: Any = None) -> None:
        copies = QRectF(area), image.copy(), QRectF(part)
        self.keep(lambda target: target.drawImage(*copies), self.painter().combinedTransform())

    def keep(self, paint: Callable[[QPainter], None], transform: QTransform) -> None:
        """Add a stroke, with the painter's present clipping and opacity."""
        source = self.painter()
        if self.clip_changed:
            self.clip_changed = False
            clip = source.combinedTransform().mapRect(source.clipBoundingRect())
            self._clip = clip if source.hasClipping() else None
        self.strokes.append(Stroke(paint, transform, self._clip, source.opacity()))

    def _keep_path(self, path: QPainterPath, filled: bool) -> None:
        source = self.painter()
        pen, transform = source.pen(), source.combinedTransform()
        brush = source.brush() if filled else Qt.BrushStyle.NoBrush
        if pen.isCosmetic() and pen.style() != Qt.PenStyle.NoPen:
            path, transform = transform.map(path), QTransform()
            pen.setWidthF(pen.widthF() or 1)
        pen.setCosmetic(False)

        def paint(target: QPainter) -> None:
            target.setPen(pen)
            target.setBrush(brush)
            target.drawPath(path)

        self.keep(paint, transform)
