"""How well the networks learnt, and from what."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from app.plots.base import Plot
from app.plots.heat_map import Grid
from engine.arrays import Floats
from engine.dataset.accuracy import Accuracy, percent
from engine.dataset.model import Variable
from engine.network.training import LearningCurve

FRAME_TIMES = ("token", "−20", "−10", "0", "+10", "+20")


class AccuracyPlot(Plot[dict[str, Accuracy]]):
    """A dot and an interval for each named model, against always saying the commonest class."""

    print_size, lazy = (640, 260), True

    def draw(self, data: dict[str, Accuracy]) -> None:
        axes = self.add_axes("Accuracy on test frames (%)")
        majority, ink = 100 * next(iter(data.values())).majority, self.colours.accent
        reach = [majority]
        for place, accuracy in enumerate(data.values()):
            score = accuracy.frames
            if score.value is None:
                continue
            if score.low is not None and score.high is not None:
                reach += [100 * score.low, 100 * score.high]
                axes.plot(reach[-2:], [place, place], pen=self.pen(ink, 2))
            reach.append(100 * score.value)
            axes.addItem(pg.ScatterPlotItem(reach[-1:], [place], size=9, pen=None, brush=ink))
            self.add_text(axes, percent(score.value), reach[-1], place, anchor=(0.5, 1))
        guess = self.pen(self.colours.muted, dashed=True)
        axes.addItem(pg.InfiniteLine(majority, pen=guess))
        self.add_legend(
            axes,
            [
                (f"Guessing the commonest class: {majority:.1f}%", guess),
                ("95% interval", self.pen(ink, 2)),
            ],
        )
        self.name_ticks(axes.getAxis("left"), list(data))
        axes.invertY()
        span = (max(min(reach) - 3, 0), 101)
        axes.setRange(xRange=span, yRange=(-0.8, len(data) - 0.6), padding=0)


class LearningPlot(Plot[dict[str, LearningCurve]]):
    lazy = True

    def draw(self, data: dict[str, LearningCurve]) -> None:
        axes = self.add_axes("Passes through the training frames", "Accuracy (%)", grid=True)
        legend = []
        for number, (name, curve) in enumerate(data.items()):
            colour = (self.colours.accent, self.colours.text)[number]
            passes, best = np.arange(len(curve.training_accuracy)) + 1, curve.best_epoch
            for part, values, pen in (
                ("training", curve.training_accuracy, self.pen(colour, 1.2, dashed=True)),
                ("validation", curve.validation_accuracy, self.pen(colour, 2)),
            ):
                axes.plot(passes, 100 * values, pen=pen)
                legend.append((f"{name.capitalize()}, {part}", pen))
            kept = 100 * curve.validation_accuracy[best]
            axes.addItem(pg.ScatterPlotItem([best + 1], [kept], size=10, pen=None, brush=colour))
        self.add_legend(axes, [*legend, ("● The network that was kept", None)])


def confusion_grid(accuracy: Accuracy, names: Sequence[str], title: str) -> Grid:
    labels = [f"/{name}/" for name in names]
    totals = accuracy.confusion.sum(axis=1, keepdims=True)
    shares = accuracy.confusion / np.where(totals > 0, totals, np.nan)
    texts = [
        [
            "" if np.isnan(share) else f"{percent(share)}\n{count:,}"
            for share, count in zip(*row, strict=True)
        ]
        for row in zip(shares, accuracy.confusion, strict=True)
    ]
    return Grid(
        100 * shares,
        labels,
        labels,
        "The network says",
        "The label says",
        title,
        limits=(0, 100),
        texts=texts,
    )


def information_grid(variables: Sequence[Variable], bits: Floats, short_names: bool) -> Grid:
    """Features down the side and the window's frames along the foot."""
    features = list(dict.fromkeys(each.feature for each in variables))
    frames = sorted({each.frame for each in variables})
    values = np.full((len(features), len(frames)), np.nan)
    for variable, value in zip(variables, bits, strict=True):
        values[features.index(variable.feature), frames.index(variable.frame)] = value
    return Grid(
        values,
        [each.name if short_names else each.description for each in features],
        [FRAME_TIMES[frame] for frame in frames],
        "Time from the frame (ms)",
        scale_label="Information about the class (bits)",
    )
