"""Turn measurements into the binary inputs that rules are made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Input:
    """On when `low` ≤ the variable's value < `high`."""

    variable: int
    low: float
    high: float
    suffix: str  # follows the variable's name; empty where it has just this one input


@dataclass(frozen=True, eq=False)
class Quantizer:
    """Cuts on the variables, sorted by variable and then by value.

    With `one_hot` each bin between cuts is an input, and exactly one bin of a variable is on.
    Otherwise each cut is an input, on at or above it. An undefined value (NaN) counts as below
    every cut, or above every cut for the variables in `undefined_high`.
    """

    variables: Ints
    cuts: Floats
    one_hot: bool
    undefined_high: tuple[int, ...] = ()

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        inputs = []
        for variable in np.unique(self.variables).tolist():
            cuts = self.cuts[self.variables == variable].tolist()
            if self.one_hot:
                bins = zip([-np.inf, *cuts], [*cuts, np.inf], strict=True)
                inputs += [Input(variable, *ends, f"_bin{n}") for n, ends in enumerate(bins, 1)]
            else:
                inputs += [
                    Input(variable, cut, np.inf, f"_cut{n}" if len(cuts) > 1 else "")
                    for n, cut in enumerate(cuts, 1)
                ]
        return tuple(inputs)

    @cached_property
    def inputs_of(self) -> dict[int, list[int]]:
        """For each variable, the indexes of its inputs."""
        indexes: dict[int, list[int]] = {}
        for index, each in enumerate(self.inputs):
            indexes.setdefault(each.variable, []).append(index)
        return indexes

    def encode(self, values: Floats, only: Iterable[int] | None = None) -> Bools:
        """Rows × inputs, from rows × variables. With `only`, the others are left off."""
        if only is None and not self.one_hot:
            return self.passes(values)
        encoded = np.zeros((len(self.inputs), len(values)), bool)
        for index in range(len(self.inputs)) if only is None else only:
            each = self.inputs[index]
            column = values[:, each.variable].astype(np.float64)
            encoded[index] = (column >= each.low) & (column < each.high)
            if each.variable in self.undefined_high:
                encoded[index] |= np.isnan(column)
        return np.ascontiguousarray(encoded.T)

    @cached_property
    def cuts_passed(self) -> Bools:
        """Cuts × inputs: `encode(values) @ cuts_passed.T` tells which cuts each row passes."""
        if not self.one_hot:
            return np.eye(len(self.cuts), dtype=bool)
        variables = np.array([each.variable for each in self.inputs])
        lows = np.array([each.low for each in self.inputs])
        return (self.variables[:, None] == variables) & (self.cuts[:, None] <= lows)

    def passes(self, values: Floats) -> Bools:
        """Rows × cuts: whether the value is at or above the cut."""
        columns = values.take(self.variables, axis=1)
        passes = columns >= self.cuts
        if self.undefined_high:
            passes |= np.isnan(columns) & np.isin(self.variables, self.undefined_high)
        return passes
