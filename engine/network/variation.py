"""Frames a little unlike the training frames, on which to ask a network for its answers."""

import numpy as np

from engine.arrays import Floats
from engine.network.full_network import SHIFT


def varied_frames(values: Floats, count: int) -> Floats:
    """Real frames, each shifted by part of another's distance from the mean.

    A simple model that imitates a network on these follows it better on unheard speakers than
    one that saw the training frames alone. The shifts keep the features' correlations.
    """
    random = np.random.default_rng(0)
    bases = np.resize(random.permutation(len(values)), count)
    others = random.integers(len(values), size=count)
    known = np.nan_to_num(values)  # an undefined value stays so, and shifts nothing
    means = known.mean(axis=0) / np.maximum(np.isfinite(values).mean(axis=0), 1e-9).astype("f4")
    return values[bases] + SHIFT * np.nan_to_num(values[others] - means)
