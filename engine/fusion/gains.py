"""How much one system gains on another, with a paired bootstrap interval."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.dataset.accuracy import FEWEST_CLUSTERS, draw_clusters
from engine.fusion.decoder import NOTHING
from engine.fusion.result import FusionResult, System


@dataclass(frozen=True)
class Gain:
    """A difference in test accuracy, with its 95% interval where the data allow one."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def could_be_chance(self) -> bool:
        return self.low is None or self.high is None or self.low <= 0 <= self.high

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return points(self.value)
        return f"{points(self.value)} ({points(self.low)} to {points(self.high)})"


def points(share: float) -> str:
    """A difference between shares as signed points, such as "+1.7"."""
    return f"{100 * share:+.1f}".replace("-", "−") if share else "0.0"


class Bootstrap:
    """Resamples the test speakers or, where those are few, the test recordings."""

    def __init__(self, result: FusionResult) -> None:
        speakers = [piece.speaker for piece in result.material.sets["test"]]
        by_speaker = len(set(speakers)) >= FEWEST_CLUSTERS
        self.unit = "speakers" if by_speaker else "recordings"
        self._cluster_of = (
            np.unique(speakers, return_inverse=True)[1] if by_speaker else np.arange(len(speakers))
        )
        self.count = int(self._cluster_of.max()) + 1
        self._draws = draw_clusters(self.count, result.material.seed)

    def gain(self, system: System, over: System) -> Gain:
        """What `system` gains on `over`, in test accuracy."""
        phones, errors = self.tally(system)
        return paired_gain(self.tally(over)[1] - errors, phones, self._draws)

    def tally(self, system: System) -> tuple[Ints, Ints]:
        """Each cluster's reference phones, and its errors."""
        pieces, wanted, heard = system.alignment.T
        clusters = self._cluster_of[pieces]
        return (
            np.bincount(clusters[wanted != NOTHING], minlength=self.count),
            np.bincount(clusters[wanted != heard], minlength=self.count),
        )


def paired_gain(saved: Ints, phones: Ints, draws: Floats) -> Gain:
    """The gain, from the errors that each cluster saved and the phones that it holds."""
    value = float(saved.sum() / phones.sum())
    if np.count_nonzero(phones) < FEWEST_CLUSTERS:
        return Gain(value)
    totals = draws @ phones
    low, high = np.quantile((draws @ saved)[totals > 0] / totals[totals > 0], [0.025, 0.975])
    return Gain(value, min(float(low), value), max(float(high), value))
