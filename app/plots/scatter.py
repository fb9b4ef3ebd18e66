"""Tokens in the plane of two measures: the vowel plot, and any other pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from app.plots.token_points import TokenPoints, faded, padded
from engine.arrays import Floats, Ints
from engine.effects.overlap import ellipse

ELLIPSE_SHARE = 0.68
LONGEST_LABEL = 12  # letters; a longer name goes in the legend


@dataclass(frozen=True, eq=False)
class Scatter:
    x: Floats  # one for each token; NaN is left out
    y: Floats
    classes: Ints
    class_names: Sequence[str]
    x_label: str
    y_label: str
    vowel_plot: bool = False  # both axes run backward, from the top right
    x_thresholds: Sequence[float] = ()  # drawn as dashed lines
    y_thresholds: Sequence[float] = ()
    boundary: tuple[float, float, float] | None = None  # a, b and c of the line ax + by = c
    title: str = ""
    show_tokens: bool = True

    @property
    def places(self) -> Floats:
        """Tokens × 2."""
        return np.column_stack([self.x, self.y]).astype(float)


class ScatterPlot(TokenPoints[Scatter]):
    """Each class has its name at its mean, and an ellipse that holds 68% of a normal cloud."""

    print_size = (480, 420)

    def draw(self, data: Scatter) -> None:
        axes = self.add_axes(data.x_label, data.y_label, data.title)
        places = data.places
        known = np.isfinite(places).all(axis=1)
        shown = places if data.show_tokens else np.full_like(places, np.nan)
        self.add_points(axes, shown, data.classes)
        labelled = max(map(len, data.class_names), default=0) <= LONGEST_LABEL
        extents = [shown[known]]
        for index, name in enumerate(data.class_names):
            own = places[known & (data.classes == index)]
            if len(own):
                extents.append(self._add_class(axes, own, index, name if labelled else ""))
        if not labelled:
            colours = map(self.colours.of_class, range(len(data.class_names)))
            self.add_legend(axes, list(zip(data.class_names, colours, strict=True)))
        self._add_lines(axes, data)
        for side in ("top", "right"):
            axes.showAxis(side)
            axes.getAxis(side).setStyle(showValues=False, tickLength=0)
        axes.invertX(data.vowel_plot)
        axes.invertY(data.vowel_plot)
        across, up = np.concatenate(extents).T
        axes.setRange(
            xRange=padded(np.append(across, data.x_thresholds)),
            yRange=padded(np.append(up, data.y_thresholds)),
            padding=0,
        )

    def _add_class(self, axes: pg.PlotItem, places: Floats, index: int, name: str) -> Floats:
        """Draw a class's ellipse and name, and give the places that they reach."""
        colour, centre = self.colours.of_class(index), places.mean(axis=0)
        outline = ellipse(places, ELLIPSE_SHARE)
        if outline is not None:
            pen = self.pen(colour, 1.6, dashed=index // len(self.colours.classes) % 2 == 1)
            fill = faded(colour, 0.08)
            axes.addItem(pg.PlotCurveItem(*outline.T, pen=pen, fillLevel="enclosed", brush=fill))
        if name:
            label = self.add_text(axes, f"\N{THIN SPACE}{name}\N{THIN SPACE}", *centre)
            font = self.text_font(bold=True)
            font.setPixelSize(16 if len(name) <= 4 else 13)
            label.setFont(font)
            label.textItem.document().setDocumentMargin(0)
            label.fill = pg.mkBrush(faded(self.colours.background, 0.85))
            label.border = self.pen(colour, 1.2)
            label.setZValue(50)
        return centre[None] if outline is None else outline

    def _add_lines(self, axes: pg.PlotItem, data: Scatter) -> None:
        pen = self.pen(self.colours.text, 1.5, dashed=True)
        for thresholds, angle in ((data.x_thresholds, 90), (data.y_thresholds, 0)):
            for threshold in thresholds:
                axes.addItem(pg.InfiniteLine(threshold, angle=angle, pen=pen))
        if data.boundary:
            a, b, c = data.boundary
            ends = np.array(padded(data.x if b else data.y, 0.5))
            line = (ends, (c - a * ends) / b) if b else (np.full(2, c / a), ends)
            axes.addItem(pg.PlotCurveItem(*line, pen=pen), ignoreBounds=True)
