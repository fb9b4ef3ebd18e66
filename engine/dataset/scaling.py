"""Scaling by speaker. No label enters it."""

from typing import Literal

import numpy as np

from engine.arrays import Floats

# "speaker mean": in the feature's unit, less that mean. "speaker z": in the speaker's SDs from it.
Scaling = Literal["none", "speaker mean", "speaker z"]


class Moments:
    """One speaker's running mean and spread, so that their frames need not be held at once."""

    def __init__(self) -> None:
        self._count, self._sums, self._squares = 0, np.zeros(1), np.zeros(1)

    def add(self, frames: Floats) -> None:
        """Take in frames × features."""
        self._count += len(frames)
        self._sums = self._sums + frames.sum(axis=0, dtype=np.float64)
        self._squares = self._squares + np.einsum("ij,ij->j", frames, frames, dtype=np.float64)

    def mean_and_spread(self) -> Floats:
        """2 × features, in the features' own units."""
        mean = self._sums / max(self._count, 1)
        variance = np.maximum(self._squares / max(self._count, 1) - mean**2, 1e-12)
        return np.array([mean, np.sqrt(variance)])


def scaled(
    values: Floats, mean_and_spread: Floats, how: Scaling | np.ndarray = "speaker z"
) -> Floats:
    """`values`, with features on the last axis, scaled one way or in a way for each feature."""
    mean, spread = mean_and_spread
    return (values - np.where(how == "none", 0, mean)) / np.where(how == "speaker z", spread, 1)
