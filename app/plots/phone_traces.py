"""One phone's probability over time: each classifier in grey, and their fusion in black."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from app.plots.signal_plot import Overlay, SignalPlot
from engine.arrays import Floats
from engine.features.frames import FRAMES_PER_SECOND

_STYLES = (
    Qt.PenStyle.SolidLine,
    Qt.PenStyle.DashLine,
    Qt.PenStyle.DotLine,
    Qt.PenStyle.DashDotLine,
)


@dataclass(eq=False)
class PhoneTraces:
    times: Floats
    singles: dict[str, Floats]  # by title
    title: str
    fused: Floats
    overlay: Overlay | None = None  # held here, or it would be collected

    def add_axis(self, plot: SignalPlot) -> None:
        """For the line over the spectrogram. It narrows every row, so all must be there."""
        plot.add_second_axis("Probability", 0, 1, plot.colours.of_class(1))

    def draw(self, plot: SignalPlot, axes: pg.PlotItem) -> None:
        """Fill `axes`, and repeat the fusion in colour over the spectrogram."""
        axes.setYRange(-0.03, 1.15, padding=0)
        axes.getAxis("left").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        # Lines break at unlabelled stretches, which were not classified.
        joined = np.r_[np.diff(self.times) < 1.5 / FRAMES_PER_SECOND, False]
        legend = []
        for index, (name, values) in enumerate(self.singles.items()):
            pen = plot.pen(plot.colours.muted, 1.3)
            pen.setStyle(_STYLES[index % len(_STYLES)])
            axes.plot(self.times, values, pen=pen, connect=joined)
            legend.append((name, pen))
        bold = plot.pen(plot.colours.text, 2)
        axes.plot(self.times, self.fused, pen=bold, connect=joined)
        coloured = plot.pen(plot.colours.of_class(1), 2)
        plot.add_legend(axes, [*legend, (self.title, bold), ("the same, right axis", coloured)])
        path = pg.arrayToQPath(self.times, self.fused, connect=joined)

        def paint(painter: QPainter, area: QRectF) -> None:
            start, end = plot.data.span if plot.data else (0, 1)
            stretch, rise = area.width() / (end - start), area.height() - 2
            to_pixels = QTransform(stretch, 0, 0, -rise, -start * stretch, rise + 1)
            painter.setClipRect(area)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(to_pixels.map(path), coloured)

        self.overlay = Overlay(plot.spectrogram.vb, paint)
