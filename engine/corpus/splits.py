"""Divide speech into training, validation and test sets, by speaker wherever there are enough."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Ints
from engine.errors import PhonoscopeError

TEST_SHARE = 0.25
VALIDATION_SHARE = 0.16
FEWEST_TO_TEST_BY_SPEAKER = 3
FEWEST_TO_VALIDATE_BY_SPEAKER = 5


@dataclass(frozen=True, eq=False)
class Split:
    """Three sets of indexes into the units: recordings, or stretches of long ones."""

    train: Ints
    validation: Ints
    test: Ints
    test_by_speaker: bool
    validation_by_speaker: bool

    def describe(self) -> str:
        if not self.test_by_speaker:
            return (
                "With fewer than three speakers, all three sets were split by recording, or by "
                "stretches of long ones: the test figures do not show how other speakers fare."
            )
        if not self.validation_by_speaker:
            return (
                "The test speakers were held out. With fewer than five speakers left, "
                "validation used held-out recordings of the training speakers."
            )
        return "Training, validation and test sets hold different speakers."


def make_splits(
    speakers: Sequence[str],
    *,
    folds: int = 1,
    seed: int = 0,
    given_test: Sequence[bool] | None = None,
) -> tuple[Split, ...]:
    """Split units whose speakers are `speakers`. With `folds`, every unit is tested once.

    `given_test` marks a test set that the corpus prescribes, such as TIMIT's own.
    """
    owners = np.array(speakers)
    random = np.random.default_rng(seed)
    by_speaker = len(set(speakers)) >= FEWEST_TO_TEST_BY_SPEAKER
    if len(owners) < 3:
        raise PhonoscopeError(
            "Training, validation and testing need at least three recordings, "
            f"and there are only {len(owners)}. Add recordings."
        )
    if given_test is not None:
        test = np.array(given_test)
        if not test.any() or test.all():
            raise PhonoscopeError(
                "The corpus's own split needs recordings in both its TRAIN and its TEST folder. "
                "Let Phonoscope choose the test speakers instead."
            )
        tests, by_speaker = [test], not set(owners[test]) & set(owners[~test])
    else:
        tests = _test_sets(owners, folds, by_speaker, random)
    return tuple(with_validation(owners, test, by_speaker, random) for test in tests)


def with_validation(
    speakers: np.ndarray, test: Bools, test_by_speaker: bool, random: np.random.Generator
) -> Split:
    """Draw a validation set from the units that are not in `test`."""
    rest = np.flatnonzero(~test)
    if len(rest) < 2:
        raise PhonoscopeError(
            "Too few recordings are left beside the test set to both train and validate. "
            "Add recordings, or use more folds."
        )
    names = np.unique(speakers[rest])
    by_speaker = len(names) >= FEWEST_TO_VALIDATE_BY_SPEAKER
    if by_speaker:
        chosen = random.permutation(names)[: _share_of(len(names), VALIDATION_SHARE)]
        validation = rest[np.isin(speakers[rest], chosen)]
    else:
        order = _spread_over_speakers(speakers[rest], random)
        validation = np.sort(rest[order[: _share_of(len(rest), VALIDATION_SHARE)]])
    train = np.setdiff1d(rest, validation)
    return Split(train, validation, np.flatnonzero(test), test_by_speaker, by_speaker)


def _test_sets(
    speakers: np.ndarray, folds: int, by_speaker: bool, random: np.random.Generator
) -> list[Bools]:
    if by_speaker:
        groups, order = speakers, random.permutation(np.unique(speakers))
    else:
        groups, order = np.arange(len(speakers)), _spread_over_speakers(speakers, random)
    if folds > len(order):
        raise PhonoscopeError(
            f"{folds} folds need at least {folds} {'speakers' if by_speaker else 'recordings'}, "
            f"and there are {len(order)}. Use fewer folds."
        )
    if folds == 1:
        return [np.isin(groups, order[: _share_of(len(order), TEST_SHARE)])]
    return [np.isin(groups, chosen) for chosen in np.array_split(order, folds)]


def _spread_over_speakers(speakers: np.ndarray, random: np.random.Generator) -> Ints:
    """A random order in which any stretch holds each speaker in proportion."""
    position = np.empty(len(speakers))
    for name in np.unique(speakers):
        own = np.flatnonzero(speakers == name)
        position[own] = (random.permutation(len(own)) + random.uniform(0.4, 0.6)) / len(own)
    return np.argsort(position)


def _share_of(count: int, share: float) -> int:
    return max(1, round(count * share))
