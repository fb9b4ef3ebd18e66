"""The Application stage: a saved analysis's rules on a new corpus, with no training."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.arrays import Ints
from engine.compare.comparison import describe_speech
from engine.compare.compatibility import Vocabulary, notes_on_meaning
from engine.compare.labels import settings_for
from engine.compare.result import Application, AppliedRule
from engine.compare.transfer import decide, encode, score, trial_at_home, unheard
from engine.corpus.model import Corpus
from engine.corpus.scan import open_corpus
from engine.corpus.settings import CorpusSettings
from engine.dataset.accuracy import measure_accuracy, share
from engine.dataset.contrast import gather_frames
from engine.dataset.frame_rows import gather_windows
from engine.dataset.model import Contrast
from engine.dataset.settings import ContrastSettings
from engine.errors import PhonoscopeError
from engine.features.extraction import analysis_rate
from engine.features.settings import ConditionSettings
from engine.progress import Progress, part, silent
from engine.project.stages import Project, Stage
from engine.report.rules.summary import counted
from engine.report.rules.wording import Wording
from engine.rules.model import NONE
from engine.rules.predictions import vote_among
from engine.rules.result import Analysis

MOST_FRAMES = 300_000  # past this, whole tokens are drawn at random, to bound memory


def run_application(project: Project, progress: Progress = silent) -> Application:
    choice = project.settings.application
    if not choice.folder:
        raise PhonoscopeError("Choose the corpus to apply the rules to first.")
    corpus = open_corpus(Path(choice.folder), CorpusSettings(choice.tier), part(progress, 0, 0.2))
    analysis, home = project.result(Stage.RULES), project.result(Stage.CORPUS).phone_counts
    return apply_analysis(
        analysis, home, corpus, fold=choice.fold - 1, progress=part(progress, 0.2, 1)
    )


def apply_analysis(
    analysis: Analysis,
    home: Mapping[str, int],
    corpus: Corpus,
    *,
    fold: int = 0,
    classes: tuple[tuple[str, ...], ...] = (),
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
    features = analysis.settings.features
    variables, values = gather_windows(corpus, contrast, features, part(progress, 0.7, 1))
    there, frames = Vocabulary.of(contrast, variables), np.arange(len(values))
    x, known = encode(analysis, fold, there, values)
    deciding, said = decide(analysis.folds[fold].rules, x, known)
    network, tokens = analysis.folds[fold].explained, contrast.frames.tokens
    token_classes = vote_among(tokens, said, said != NONE)
    return Application(
        origin=describe_speech(analysis) + f", fold {fold + 1}" * (len(analysis.folds) > 1),
        speech=f"{contrast.title} in {corpus.root.name}, {contrast.settings.condition.describe()}",
        classes=contrast.class_names,
        at_home=trial_at_home(analysis, range(fold, fold + 1)),
        trial=score(contrast, frames, said),
        network=None
        if network.w1[~known].any()
        else measure_accuracy(contrast, frames, network.predict(x)),
        rules=_applied_rules(analysis, fold, deciding, said == contrast.frame_classes),
        speakers={
            name: score(contrast, own, said[own])
            for name in contrast.speakers_of(frames)
            for own in [np.flatnonzero(contrast.frame_speakers == name)]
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
    classes: tuple[tuple[str, ...], ...],
    condition: ConditionSettings | None,
    progress: Progress,
) -> Contrast:
    own = analysis.contrast
    if classes and len(classes) != len(own.classes):
        raise PhonoscopeError(
            f"The analysis has {len(own.classes)} classes, {own.title}. Give as many, in order."
        )
    wanted: ContrastSettings = replace(
        own.settings.contrast,
        classes=() if classes else own.classes,
        max_frames=MOST_FRAMES,
        shuffle_labels=False,
    )
    settings = settings_for(corpus, replace(analysis.settings, contrast=wanted), home)
    settings = replace(
        settings,
        condition=condition or settings.condition,
        contrast=replace(settings.contrast, classes=classes or settings.contrast.classes),
    )
    return gather_frames(
        corpus, settings, progress, min(own.rate, analysis_rate(corpus, settings.condition))
    )


def _applied_rules(
    analysis: Analysis, fold: int, deciding: Ints, right: np.ndarray
) -> tuple[AppliedRule, ...]:
    rules, wording = analysis.folds[fold].rules, Wording(analysis.networks, fold)
    sentences = [wording.sentence(rule) for rule in rules.rules]
    if rules.otherwise is not None:
        sentences.append(f"otherwise → {wording.outcome(rules.otherwise)}")
    return tuple(
        AppliedRule(sentence, target, int(np.sum(deciding == n)), share(right[deciding == n]))
        for n, (sentence, target) in enumerate(zip(sentences, rules.targets, strict=True))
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
    notes += [
        f"No token of /{name}/ passes the filters."
        for index, name in enumerate(contrast.class_names)
        if index not in contrast.tokens.classes
    ]
    if corpus.synthetic:
        notes.append("The new corpus is synthetic speech with model-made labels.")
    notes += [each.message for each in corpus.warnings if not each.file]
    left_out = [f"Left out: {each.file}: {each.message}" for each in corpus.problems]
    return [*notes, *contrast.warnings, *left_out]
