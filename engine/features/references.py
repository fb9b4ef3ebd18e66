"""Each speaker's own mean and spread of every feature, against which tokens are normalised."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.features.passages import Passage
from engine.features.token_catalogue import PHONATION, TRACKED, Measure

OF_VOWELS = (*TRACKED, *(each.name for each in PHONATION))


@dataclass(frozen=True, eq=False)
class References:
    """Speakers × measures, in the measures' units, and NaN where a speaker has no value.

    All places of a feature share its statistics at the middle of the speaker's vowels (f0,
    formants, H1–H2, CPP) or phones (the rest), whichever tokens were asked for.
    """

    mean: Floats
    sd: Floats
    mean_log: Floats  # natural; only of the values above zero


class ReferenceSums:
    """Gathers `References` a passage at a time."""

    def __init__(self, speakers: int, measures: Sequence[Measure]) -> None:
        names = [each.name for each in measures]
        self._sources = [
            names.index(each.name if each.place.kind == "token" else f"{each.feature.name}_50")
            for each in measures
        ]
        self._of_vowels = np.array([each.feature.name in OF_VOWELS for each in measures])
        # Over vowels and over all speech: the count, sum, squares, count above zero, and logs.
        self._sums = np.zeros((2, 5, speakers, len(measures)))

    def add(self, speaker: int, passage: Passage, values: Floats) -> None:
        """Take in a passage's tokens × measures."""
        for sums, rows in zip(self._sums, (passage.is_vowel, passage.is_speech), strict=True):
            own = values[rows].astype(float)
            known, positive = ~np.isnan(own), own > 0
            own[~known] = 0
            terms = (known, own, own**2, positive, np.log(np.where(positive, own, 1)))
            sums[:, speaker] += [each.sum(axis=0) for each in terms]

    def references(self) -> References:
        """The statistics of all that was added."""
        vowels, speech = self._sums[..., self._sources]
        count, total, squares, positive, logs = np.where(
            self._of_vowels & (vowels[0] > 0), vowels, speech
        )
        mean = total / np.where(count > 0, count, np.nan)
        variance = np.maximum(squares - total * mean, 0) / np.where(count > 1, count - 1, np.nan)
        return References(mean, np.sqrt(variance), logs / np.where(positive > 0, positive, np.nan))
