"""An axis whose names stay legible when crowded: they shrink, turn upright, and then thin out."""

from math import ceil
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

SMALLEST_PIXELS = 8
LONGEST_UPRIGHT = 90
_ALIGN = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


class Axis(pg.AxisItem):
    name_count = 0  # 0 for an axis of numbers
    widest_name = 0.0

    def resizeEvent(self, ev: Any = None) -> None:
        if self.name_count and self.orientation == "bottom":
            room = min(self.widest_name, LONGEST_UPRIGHT) if self._upright() else 18
            if self.fixedHeight != (height := room + (28 if self.labelText else 6)):
                self.setHeight(height)
        super().resizeEvent(ev)

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [text.replace("-", "−") for text in super().tickStrings(values, scale, spacing)]

    def drawPicture(self, p: QPainter, axisSpec: Any, tickSpecs: Any, textSpecs: Any) -> None:
        if not self.name_count or (self.orientation == "bottom" and not self._upright()):
            super().drawPicture(p, axisSpec, tickSpecs, textSpecs)
            return
        super().drawPicture(p, axisSpec, tickSpecs, [])
        font, pitch = QFont(self.style["tickFont"]), max(self._pitch(), 0.1)
        font.setPixelSize(max(min(font.pixelSize(), int(pitch)), SMALLEST_PIXELS))
        p.setFont(font)
        p.setPen(self.textPen())
        for area, flags, text in textSpecs[:: ceil(SMALLEST_PIXELS / pitch)]:
            if self.orientation != "bottom":
                p.drawText(area, int(flags), text)
                continue
            shown = QFontMetricsF(font).elidedText(
                text, Qt.TextElideMode.ElideRight, LONGEST_UPRIGHT
            )
            p.save()
            p.translate(area.center().x(), area.top())
            p.rotate(-90)
            p.drawText(QRectF(-LONGEST_UPRIGHT, -10, LONGEST_UPRIGHT, 20), _ALIGN, shown)
            p.restore()

    def _pitch(self) -> float:
        size = self.size()
        return (size.width() if self.orientation == "bottom" else size.height()) / self.name_count

    def _upright(self) -> bool:
        return self.widest_name + 3 > self._pitch()
