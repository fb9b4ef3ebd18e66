"""A paint device that passes drawing on with every line at a true width.

pyqtgraph strokes in data coordinates with cosmetic pens, whose width is in device pixels. In a
dense PNG those come out as hairlines, and many SVG readers scale them with the data instead.
"""

import re
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QPointF, QSize, Qt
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


class FlatteningDevice(QPaintDevice):
    def __init__(self, target: QPainter, size: QSize) -> None:
        super().__init__()
        self._engine = _Engine(target)
        self._like = QImage(size, QImage.Format.Format_Mono)  # has the screen's metrics

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._like.metric(metric)


class _Engine(QPaintEngine):
    def __init__(self, target: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target = target
        self._page = target.transform()
        self._clip_changed = True

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        self._clip_changed |= bool(state.state() & _CLIP_CHANGED)

    def drawPath(self, path: QPainterPath) -> None:
        self._draw(path, filled=True)

    def drawPolygon(self, points: Iterable[Any], mode: QPaintEngine.PolygonDrawMode) -> None:
        path, closed = QPainterPath(), mode != QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if closed:
            path.closeSubpath()
        self._draw(path, filled=closed)

    def drawTextItem(self, place: Any, item: QTextItem) -> None:
        target = self._prepared(self.painter().combinedTransform())
        target.setPen(self.painter().pen().color())
        font = item.font()
        font.setResolveMask(0xFFFFF)  # a text document's font claims none of its own properties
        target.setFont(font)
        target.drawText(place, _NOT_XML.sub("\ufffd", item.text()))

    def drawPixmap(self, area: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(area, pixmap.toImage(), part)

    def drawImage(self, area: Any, image: Any, part: Any, /, flags: Any = None) -> None:
        self._prepared(self.painter().combinedTransform()).drawImage(area, image, part)

    def _draw(self, path: QPainterPath, filled: bool) -> None:
        source = self.painter()
        pen, transform = source.pen(), source.combinedTransform()
        if pen.isCosmetic() and pen.style() != Qt.PenStyle.NoPen:
            path, transform = transform.map(path), QTransform()
            pen.setWidthF(pen.widthF() or 1)
        pen.setCosmetic(False)
        target = self._prepared(transform)
        target.setPen(pen)
        target.setBrush(source.brush() if filled else Qt.BrushStyle.NoBrush)
        target.drawPath(path)

    def _prepared(self, transform: QTransform) -> QPainter:
        source, target = self.painter(), self._target
        if self._clip_changed:
            self._clip_changed = False
            target.setTransform(self._page)
            target.setClipping(False)
            if source.hasClipping():
                target.setClipRect(source.combinedTransform().mapRect(source.clipBoundingRect()))
        target.setTransform(transform * self._page)
        target.setOpacity(source.opacity())
        return target
