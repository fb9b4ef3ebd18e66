"""How two classes differ in each measure, and whether chance could explain it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.effects.cells import (
    LEVEL,
    Cells,
    cells_of,
    known_mean,
    known_variance,
    margin,
    ratio,
)

# "paired": each speaker's own difference is one observation. "groups": the classes have different
# speakers, and each speaker's mean is one. "tokens": one or two speakers have both classes.
Design = Literal["paired", "groups", "tokens"]

ALPHA = 1 - LEVEL
FEWEST_PAIRED = 3  # speakers. With two, the interval over them is 25 standard errors wide.
FEWEST_TOKENS = 3  # of each class, for a test
LEAST_DEFINED = 0.5  # of each class's tokens. The rest of a patchier measure are no fair sample.


@dataclass(frozen=True, eq=False)
class Differences:
    """The first class less the second. Each array ends in an axis of measures."""

    design: Design
    compared: Bools  # for each speaker, whether they are part of the comparison
    means: Floats  # 2 × measures, with speakers weighted equally
    interval: Floats  # 2 × measures: 95%, for one measure alone. NaN with too little to go on
    deviation: Floats  # of a token about its class's mean: within its speaker, but for groups
    speakers: Ints  # 2 × measures: those with a value
    agreeing: Ints  # speakers whose own difference has the sign of the mean; 0 for groups
    p: Floats  # NaN where the measure was not tested
    adjusted: Floats  # p, allowing for the number of measures tested
    found: Bools
    general: Bools  # found with speakers as the unit, and so not of these speakers alone

    @property
    def difference(self) -> Floats:
        """The first class's mean less the second's, in each measure's unit."""
        return np.asarray(self.means[0] - self.means[1])

    @property
    def size(self) -> Floats:
        """The difference in standard deviations of a token: Cohen's d."""
        return ratio(self.difference, self.deviation)

    @property
    def tested(self) -> int:
        """The number of measures that were tested."""
        return int(np.isfinite(self.p).sum())


@dataclass(frozen=True, eq=False)
class _Test:
    margin: Floats
    p: Floats


def choose_design(speakers: Ints, classes: Ints) -> tuple[Design, Bools]:
    """How classes 0 and 1 are compared, and for each speaker whether they take part."""
    has = np.zeros((int(speakers.max(initial=-1)) + 1, 2), bool)
    has[speakers, classes] = True
    both = has.all(axis=1)
    if 2 * both.sum() < has.sum(axis=0).min():
        return "groups", has.any(axis=1)
    return "paired" if both.sum() >= FEWEST_PAIRED else "tokens", both


def compare_classes(
    values: Floats, speakers: Ints, classes: Ints, expected: Bools | None = None
) -> Differences:
    """The differences between classes 0 and 1 in `values` (tokens × measures, NaN if undefined).

    `expected` marks measures, named before the data were seen, that share half of the 5% risk of
    a false finding.
    """
    design, compared = choose_design(speakers, classes)
    cells = cells_of(values, speakers, classes, 2)
    if design != "groups":
        cells = _with_both(cells)
    means, present = known_mean(cells.means), (cells.counts > 0).sum(axis=0)
    difference = means[0] - means[1]
    own = cells.means[:, 0] - cells.means[:, 1]
    agreeing = (own * difference > 0).sum(axis=0)
    within, defined = cells.within, cells.counts.sum(axis=0)
    overall = ratio(cells.class_squares.sum(axis=0), defined.sum(axis=0) - 2)
    totals = np.bincount(classes[compared[speakers]], minlength=2)[:, None]
    testable = (defined >= np.maximum(LEAST_DEFINED * totals, FEWEST_TOKENS)).all(axis=0)

    def adjusted(p: Floats) -> Floats:
        return adjust(np.where(testable, p, np.nan), expected)

    if design == "groups":
        test = _between_speakers(cells, difference)
        general = found = adjusted(test.p) < ALPHA
        agreeing = np.zeros_like(agreeing)
    else:
        test = tokens = _over_tokens(cells, difference, within)
        # A handful of speakers cannot outlast a hundred measures, however plain the difference.
        # It is still a finding about them, if their tokens show it and none of them dissents.
        found = (adjusted(tokens.p) < ALPHA) & (agreeing == present[0])
        general = np.zeros_like(found)
        if design == "paired":
            test = _over_speakers(own, difference)
            found &= test.p < ALPHA
            # Speakers who agree more closely than their tokens allow do so by luck.
            general = adjusted(np.maximum(test.p, np.nan_to_num(tokens.p))) < ALPHA
    return Differences(
        design,
        compared,
        means,
        np.stack([difference - test.margin, difference + test.margin]),
        np.sqrt(overall if design == "groups" else np.where(within > 0, within, overall)),
        present,
        agreeing,
        np.where(testable, test.p, np.nan),
        adjusted(test.p),
        found | general,
        general,
    )


def adjust(p: Floats, expected: Bools | None = None) -> Floats:
    """Holm's adjusted p values, with NaN for NaN. The `expected` and the rest get half each."""
    tested = np.isfinite(p)
    families = [tested] if expected is None else [tested & expected, tested & ~expected]
    families = [each for each in families if each.any()]
    adjusted = np.full(len(p), np.nan)
    for family in families:
        order = np.flatnonzero(family)[np.argsort(p[family])]
        steps = p[order] * np.arange(len(order), 0, -1) * len(families)
        adjusted[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return adjusted


def _with_both(cells: Cells) -> Cells:
    """The cells, emptied for each measure where the speaker lacks it in either class."""
    both = (cells.counts > 0).all(axis=1, keepdims=True)
    return Cells(cells.counts * both, np.where(both, cells.means, np.nan), cells.squares * both)


def _over_speakers(own: Floats, difference: Floats) -> _Test:
    count = np.isfinite(own).sum(axis=0)
    return _t_test(difference, ratio(known_variance(own), count), count - 1)


def _between_speakers(cells: Cells, difference: Floats) -> _Test:
    count, variances = (cells.counts > 0).sum(axis=0), known_variance(cells.means)
    freedom = count.sum(axis=0) - 2
    pooled = ratio((variances * (count - 1)).sum(axis=0), freedom)
    student = _t_test(difference, pooled * ratio(np.ones(1), count).sum(axis=0), freedom)
    return _welch(difference, ratio(variances, count), count - 1, student)


def _over_tokens(cells: Cells, difference: Floats, within: Floats) -> _Test:
    """The test of the mean difference in these very speakers, whose tokens are the sample."""
    used, freedom = cells.counts > 0, cells.freedom.sum(axis=(0, 1))
    weights = np.nan_to_num(ratio(used, cells.counts * used[:, 0].sum(axis=0) ** 2))
    student = _t_test(difference, within * weights.sum(axis=(0, 1)), freedom)
    alone = cells.counts < 2  # a lone token borrows the variance of the others
    parts = weights * np.where(alone, within, cells.variances)
    shape = (2 * len(parts), len(difference))
    freedoms = np.where(alone, freedom, cells.freedom)
    test = _welch(difference, parts.reshape(shape), freedoms.reshape(shape), student)
    enough = (cells.counts.sum(axis=0) >= FEWEST_TOKENS).all(axis=0)
    return _Test(np.where(enough, test.margin, np.nan), test.p)


def _welch(difference: Floats, parts: Floats, freedoms: Ints, student: _Test) -> _Test:
    """Welch's interval, with the larger of his p and Student's.

    On skewed measures each test alone finds too much: Welch's when a small class happens to be
    tight, and Student's when it holds an outlier.
    """
    variance = parts.sum(axis=0)
    test = _t_test(difference, variance, ratio(variance**2, ratio(parts**2, freedoms).sum(axis=0)))
    return _Test(test.margin, np.maximum(test.p, student.p))


def _t_test(difference: Floats, variance: Floats, freedom: np.ndarray) -> _Test:
    from scipy.special import stdtr

    error = np.sqrt(variance)
    p = 2 * stdtr(np.where(freedom > 0, freedom, np.nan), -np.abs(ratio(difference, error)))
    return _Test(margin(error, freedom), p)
