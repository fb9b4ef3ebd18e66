"""Checks rules on the whole truth table. It imports nothing of the product."""

from itertools import product

import numpy as np


def every_input(w1, groups=None):
    """All settings of the inputs that matter. Of each of `groups`, exactly one input is on."""
    live = np.flatnonzero(np.any(w1, axis=1))
    if groups is None:
        choices = [[(), (index,)] for index in live]
    else:
        choices = [[(index,) for index in group] for group in groups if set(group) & set(live)]
    settings = list(product(*choices))
    x = np.zeros((len(settings), len(w1)))
    for row, setting in zip(x, settings, strict=True):
        row[[index for chosen in setting for index in chosen]] = 1
    return x


def holds(arrays, conditions, target, x):
    """Whether any row of `x` meets the conditions, and the network says `target` on all such."""
    meets = np.ones(len(x), bool)
    for index, value in conditions:
        meets &= x[:, index] == value
    hidden = 1 / (1 + np.exp(-(x[meets] @ arrays["w1"] + arrays["b1"])))
    said = np.argmax(hidden @ arrays["w2"] + arrays["b2"], axis=1)
    return bool(meets.any() and (said == target).all())
