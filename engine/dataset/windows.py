"""A frame with its neighbours."""

import numpy as np

from engine.arrays import Floats, Ints


def windows(table: Floats, centres: Ints, offsets: Ints) -> Floats:
    """Centres × offsets × features, from frames × features. Past an end, its frame repeats."""
    return table[np.clip(centres[:, None] + offsets, 0, len(table) - 1)]
