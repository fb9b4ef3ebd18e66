"""What a reader of the results should know about the data, in plain words."""

from collections.abc import Iterator

import numpy as np

from engine.corpus.model import SYNTHETIC_WARNING
from engine.dataset.model import Contrast

WORST_BALANCE = 5  # ratio of rows
FEW_SPEAKERS = 6
FEW_TOKENS = 60


def warnings_about(contrast: Contrast) -> Iterator[str]:
    """Yield a sentence or two for each weakness of a contrast that has its folds."""
    if contrast.settings.shuffle_labels:
        yield "The classes were shuffled among the tokens, as a control: nothing should be found."
    if contrast.source.synthetic:
        yield SYNTHETIC_WARNING
    if left_out := len({problem.file for problem in contrast.source.problems}):
        yield f"{left_out} of the corpus's files could not be used, and are left out."
    speakers = len(set(contrast.tokens.speakers))
    if speakers < FEW_SPEAKERS:
        yield (
            f"There {'is only one speaker' if speakers == 1 else f'are only {speakers} speakers'}. "
            "What is found may not hold for others, and the intervals do not allow for that."
        )
    yield from (each.message for each in contrast.confounds)
    if contrast.unit == "frame":  # classes of tokens always weigh equally
        yield from _balance(contrast)
    for index in range(len(contrast.classes)):
        yield from _about_class(contrast, index)


def _balance(contrast: Contrast) -> Iterator[str]:
    counts = np.bincount(contrast.row_classes, minlength=len(contrast.classes))
    if counts.max() > WORST_BALANCE * counts.min():
        most, least = contrast.class_titles[counts.argmax()], contrast.class_titles[counts.argmin()]
        yield (
            f"The classes are far out of balance: {most} has {counts.max() / counts.min():.0f} "
            f"times as many frames as {least}. Read balanced accuracy, not plain accuracy."
        )


def _about_class(contrast: Contrast, index: int) -> Iterator[str]:
    tokens, name = contrast.tokens, contrast.class_titles[index]
    rows = np.flatnonzero(tokens.classes == index)
    if len(rows) < FEW_TOKENS:
        yield f"{name} has only {len(rows)} tokens, so its figures are rough."
    if not any((contrast.row_classes[fold.test] == index).any() for fold in contrast.folds):
        yield f"The test set has no {name}, so the figures say nothing about it. Use folds."
