"""The Contrast stage: find the tokens, measure their frames, and split them into folds."""

from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.corpus.model import Corpus
from engine.corpus.splits import Split, make_splits
from engine.dataset.classes import FEWEST_TOKENS, resolve_classes
from engine.dataset.model import Contrast, Fold, Frames, Source, Tokens
from engine.dataset.presets import Classes
from engine.dataset.settings import ContrastSettings
from engine.dataset.tokens import rows_by_recording, select_tokens, take
from engine.dataset.warnings import warnings_about
from engine.errors import PhonoscopeError
from engine.features.extraction import analysis_rate, measure_recordings
from engine.features.frames import FRAMES_PER_SECOND, frame_count, frame_times
from engine.progress import Progress, silent
from engine.project.settings import Settings

STRETCH_SECONDS = 30  # a long recording is split, and resampled, in parts of about this length
FEWEST_TRAINING_TOKENS = 5
KEPT_OF_RARE_CLASS = 100  # tokens, when a large corpus is sampled


def gather_contrast(corpus: Corpus, settings: Settings, progress: Progress = silent) -> Contrast:
    """A contrast that is fit to train on. Whatever can be refused is, before audio is read."""
    classes, tokens, notes = _choose_tokens(corpus, settings)
    _require_enough(corpus, classes, tokens, settings.contrast)
    stretches = _stretches(corpus, tokens)
    splits = _split(corpus, tokens, stretches, settings)
    for split in splits:
        _require_training_tokens(classes, tokens.classes[np.isin(stretches, split.train)])
    contrast = _measure(corpus, settings, classes, tokens, progress, None)
    contrast = replace(
        contrast,
        folds=tuple(fold_of(contrast, split) for split in splits),
        split_note=" ".join(dict.fromkeys(split.describe() for split in splits)),
    )
    about_corpus = [each.message for each in corpus.warnings if not each.file]
    return replace(contrast, warnings=(*warnings_about(contrast), *about_corpus, *notes))


def gather_frames(
    corpus: Corpus, settings: Settings, progress: Progress = silent, rate: int | None = None
) -> Contrast:
    """A contrast with no folds, of any size: speech to apply saved rules to."""
    classes, tokens, notes = _choose_tokens(corpus, settings)
    if not len(tokens):
        raise PhonoscopeError("No token of these classes passes the filters. Loosen them.")
    return replace(_measure(corpus, settings, classes, tokens, progress, rate), warnings=notes)


def fold_of(contrast: Contrast, split: Split) -> Fold:
    stretch_of_frame = contrast.stretches[contrast.frames.tokens]
    sets = (split.train, split.validation, split.test)
    return Fold(*(np.flatnonzero(np.isin(stretch_of_frame, each)) for each in sets))


def _choose_tokens(corpus: Corpus, settings: Settings) -> tuple[Classes, Tokens, tuple[str, ...]]:
    classes = resolve_classes(corpus, settings.contrast)
    if settings.split.test_set == "core":
        others = tuple(each for each in corpus.recordings if each.subset != "test")
        corpus = replace(corpus, recordings=others)
    tokens = select_tokens(corpus, classes, settings.contrast)
    firsts, ends = _frame_spans(corpus, tokens)
    tokens, lengths = take(tokens, np.flatnonzero(ends > firsts)), (ends - firsts)[ends > firsts]
    random, notes = np.random.default_rng(settings.seed), []
    if lengths.sum() > settings.contrast.max_frames:
        order = random.permutation(len(tokens))
        kept = [order[np.cumsum(lengths[order]) <= settings.contrast.max_frames]]
        kept += [
            order[tokens.classes[order] == c][:KEPT_OF_RARE_CLASS] for c in range(len(classes))
        ]
        tokens = take(tokens, np.unique(np.concatenate(kept)))
        notes.append(
            f"A random sample of {len(tokens):,} of the {len(order):,} tokens was analysed, "
            f"to keep to about {settings.contrast.max_frames:,} frames."
        )
    if settings.contrast.shuffle_labels:
        tokens = replace(tokens, classes=random.permutation(tokens.classes))
    return classes, tokens, tuple(notes)


def _frame_spans(corpus: Corpus, tokens: Tokens) -> tuple[Ints, Ints]:
    """For each token, its first frame and the one after its last."""
    seconds = {each.key: each.audio.seconds for each in corpus.recordings}
    firsts, ends = np.zeros((2, len(tokens)), int)
    for key, rows in rows_by_recording(tokens).items():
        # The nudge settles a boundary that lies on a frame's centre, whatever its rounding.
        times = frame_times(frame_count(seconds[key])) + 1e-6 / FRAMES_PER_SECOND
        firsts[rows] = np.searchsorted(times, tokens.starts[rows])
        ends[rows] = np.searchsorted(times, tokens.ends[rows])
    return firsts, ends


def _require_enough(
    corpus: Corpus, classes: Classes, tokens: Tokens, settings: ContrastSettings
) -> None:
    counts = np.bincount(tokens.classes, minlength=len(classes))
    if counts.min() >= FEWEST_TOKENS:
        return
    scarce = " and ".join(
        f"/{' '.join(labels)}/ has {count}"
        for labels, count in zip(classes, counts, strict=True)
        if count < FEWEST_TOKENS
    )
    advice = "Add recordings, put more phones in the class, or loosen the filters."
    if counts.min() and settings == ContrastSettings(classes=settings.classes):
        minutes = sum(each.audio.seconds for each in corpus.recordings) / 60
        advice = (
            f"At this rate that takes about {minutes * FEWEST_TOKENS / counts.min():.1f} minutes "
            f"of such speech, and there are {minutes:.1f}. "
            "Add recordings, or put more phones in the class."
        )
    raise PhonoscopeError(
        f"There is too little speech to train on: each class needs at least {FEWEST_TOKENS} "
        f"tokens, but {scarce}. {advice}"
    )


def _require_training_tokens(classes: Classes, trained: Ints) -> None:
    counts = np.bincount(trained, minlength=len(classes))
    if counts.min() < FEWEST_TRAINING_TOKENS:
        raise PhonoscopeError(
            f"Only {counts.min()} tokens of /{' '.join(classes[counts.argmin()])}/ are left to "
            "train on, because nearly all come from speech that is held out. "
            "The class needs tokens from more speakers."
        )


def _stretches(corpus: Corpus, tokens: Tokens) -> Ints:
    seconds = {each.key: each.audio.seconds for each in corpus.recordings}
    stretches, count = np.zeros(len(tokens), int), 0
    for key, rows in rows_by_recording(tokens).items():
        parts = max(1, int(seconds[key] // STRETCH_SECONDS))
        within = np.clip(tokens.starts[rows] / seconds[key] * parts, 0, parts - 1).astype(int)
        stretches[rows], count = count + within, count + parts
    return np.unique(stretches, return_inverse=True)[1]


def _split(
    corpus: Corpus, tokens: Tokens, stretches: Ints, settings: Settings
) -> tuple[Split, ...]:
    firsts = np.unique(stretches, return_index=True)[1]
    given = None
    if settings.split.test_set != "random":
        subset = {each.key: each.subset for each in corpus.recordings}
        given = [subset[tokens.recordings[row]] in ("test", "core") for row in firsts]
    speakers = [tokens.speakers[row] for row in firsts]
    return make_splits(speakers, folds=settings.split.folds, seed=settings.seed, given_test=given)


def _measure(
    corpus: Corpus,
    settings: Settings,
    classes: Classes,
    tokens: Tokens,
    progress: Progress,
    rate: int | None,
) -> Contrast:
    rate = rate or analysis_rate(corpus, settings.condition)
    rows, (firsts, ends) = rows_by_recording(tokens), _frame_spans(corpus, tokens)
    wanted = [each for each in corpus.recordings if each.key in rows]
    times, cues, spectra = [], [], []
    for recording, measured in measure_recordings(
        corpus, wanted, settings.condition, seed=settings.seed, rate=rate, progress=progress
    ):
        chosen = np.concatenate([np.arange(firsts[row], ends[row]) for row in rows[recording.key]])
        times.append(measured.times[chosen])
        cues.append(measured.cues[chosen])
        spectra.append(measured.spectrum[chosen].astype(np.float16))
    frames = Frames(
        np.repeat(np.arange(len(tokens)), ends - firsts),
        *(np.concatenate(each) for each in (times, cues, spectra)),
    )
    stretches = _stretches(corpus, tokens)
    return Contrast(settings, _source(corpus), classes, rate, tokens, frames, stretches, (), "", ())


def _source(corpus: Corpus) -> Source:
    seconds = {each.audio.path: each.audio.seconds for each in corpus.recordings}
    return Source(
        name=corpus.root.name,
        recordings=len(corpus.recordings),
        speakers=len(corpus.speakers),
        seconds=sum(seconds.values()),
        synthetic=corpus.synthetic,
        problems=corpus.problems,
    )
