"""The Application stage: a saved analysis's rules on a new corpus, with no training."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.compare.comparison import describe_speech
from engine.compare.compatibility import Vocabulary, notes_on_meaning
from engine.compare.labels import contrast_for
from engine.compare.result import Application, AppliedRule
from engine.compare.transfer import decide, encode, score, trial_at_home, unheard
from engine.corpus.model import Corpus
from engine.dataset.accuracy import measure_accuracy, share
from engine.dataset.contrast import gather_unsplit
from engine.dataset.frame_rows import frame_dataset
from engine.dataset.model import Contrast
from engine.dataset.query import ClassSpec
from engine.errors import PhonoscopeError
from engine.features.settings import ConditionSettings
from engine.plural import counted
from engine.progress import Progress, part, silent
from engine.rules.model import NONE
from engine.rules.predictions import vote_among
from engine.rules.result import Analysis

MOST_FRAMES = 300_000  # past this, whole tokens are drawn at random, to bound memory


def apply_analysis(
    analysis: Analysis,
    home: Mapping[str, int],
    corpus: Corpus,
    *,
    fold: int = 0,
    classes: tuple[ClassSpec, ...] = (),
    condition: ConditionSettings | None = None,
    progress: Progress = silent,
) -> Application:
    """`home` counts the labels of the analysis's own corpus, which tells its alphabet.

    `classes` and `condition` are the analysis's own unless given. The new labels only pick the
    frames and score the answers: each new speaker is centred without them.
    """
    if fold not in range(len(analysis.folds)):
        raise PhonoscopeError(
            f"There is no fold {fold + 1}: the analysis has {counted(len(analysis.folds), 'fold')}."
        )
    contrast = _gather(analysis, home, corpus, classes, condition, part(progress, 0, 0.7))
    dataset = frame_dataset(corpus, contrast, analysis.dataset.features, part(progress, 0.7, 1))
    variables, values = dataset.variables, dataset.x
    there, frames = Vocabulary.of(contrast, variables), np.arange(len(values))
    x, known = encode(analysis, fold, there, values)
    deciding, said = decide(analysis.folds[fold].rules, x, known)
    network, tokens = analysis.folds[fold].explained, contrast.token_of_row
    token_classes = vote_among(tokens, said, said != NONE)
    return Application(
        origin=describe_speech(analysis) + f", fold {fold + 1}" * (len(analysis.folds) > 1),
        speech=f"{contrast.title} in {contrast.source.name}, {contrast.condition.describe()}",
        classes=contrast.class_names,
        at_home=trial_at_home(analysis, range(fold, fold + 1)),
        trial=score(contrast, frames, said),
        network=None
        if network.w1[~known].any()
        else measure_accuracy(contrast, frames, network.predict(x)),
        rules=_applied_rules(analysis, fold, deciding, said == contrast.row_classes),
        speakers={
            name: score(contrast, own, said[own])
            for name in contrast.speakers_of(frames)
            for own in [np.flatnonzero(contrast.row_speakers == name)]
        },
        tokens=contrast.tokens,
        token_classes=token_classes,
        token_rules=vote_among(tokens, deciding, said == token_classes[tokens]),
        notes=tuple(_notes(analysis, fold, corpus, contrast, there)),
    )


def _gather(
    analysis: Analysis,
    home: Mapping[str, int],
    corpus: Corpus,
    classes: tuple[ClassSpec, ...],
    condition: ConditionSettings | None,
    progress: Progress,
) -> Contrast:
    own = analysis.contrast
    if classes and len(classes) != len(own.classes):
        raise PhonoscopeError(
            f"The analysis has {len(own.classes)} classes, {own.title}. Give as many, in order."
        )
    wanted = replace(
        own.settings,
        classes=() if classes else own.classes,
        max_frames=MOST_FRAMES,
        shuffle_labels=False,
    )
    moved = contrast_for(corpus, wanted, home)
    return gather_unsplit(
        corpus,
        replace(moved, classes=classes or moved.classes),
        condition or own.condition,
        seed=own.seed,
        highest_rate=own.rate,
        progress=progress,
    )


def _applied_rules(
    analysis: Analysis, fold: int, deciding: Ints, right: np.ndarray
) -> tuple[AppliedRule, ...]:
    return tuple(
        AppliedRule("", target, int(np.sum(deciding == n)), share(right[deciding == n]))
        for n, target in enumerate(analysis.folds[fold].rules.targets)
    )


def _notes(
    analysis: Analysis, fold: int, corpus: Corpus, contrast: Contrast, there: Vocabulary
) -> list[str]:
    own = analysis.contrast
    here = Vocabulary.of(own, analysis.networks.variables)
    notes = notes_on_meaning(here, there, ("in the analysis", "in the new speech"))
    if not analysis.found_something:
        notes.insert(0, "These rules did no better than guessing on their own corpus.")
    if not unheard(own, fold, contrast).all():
        notes.append(
            "Some speakers or recordings have the names of ones that the rules were made from. "
            "If they are the same, these figures flatter the rules."
        )
    if corpus.synthetic:
        notes.append("The new corpus is synthetic speech with model-made labels.")
    notes += [each.message for each in corpus.warnings if not each.file]
    left_out = [f"Left out: {each.file}: {each.message}" for each in corpus.problems]
    return [*notes, *contrast.warnings, *left_out]
