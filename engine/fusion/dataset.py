"""Choose the speech for training, validation and testing, and measure its frames."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.corpus.model import Corpus, Recording
from engine.corpus.splits import make_splits
from engine.errors import PhonoscopeError
from engine.features.extraction import analysis_rate, measure_recordings
from engine.features.frames import FRAMES_PER_SECOND
from engine.fusion import segments as cutting
from engine.fusion.decoder import NOTHING
from engine.fusion.phones import number_labels
from engine.fusion.request import FusionRequest
from engine.fusion.result import Material, PhoneSet, Piece
from engine.progress import Progress, silent

MOST_FRAMES = {"validation": 20_000, "test": 120_000}
FEWEST_TRAINING_TOKENS = 150
FEWEST_TOKENS, FEWEST_FRAMES = 3, 10  # of a phone, in training
SCANT_SECONDS, SCANT_VALIDATION_TOKENS = 120, 200
OTHERS_TO_CONTRAST = 2  # in training frames


@dataclass(frozen=True, eq=False)
class Frames:
    """The frames of one set, piece after piece."""

    x: Floats
    y: Ints  # NOTHING where the phone map leaves the label out
    edges: Ints  # piece i has the frames from edges[i] to edges[i + 1]
    references: tuple[Ints, ...]


@dataclass(frozen=True, eq=False)
class Speech:
    material: Material
    sets: dict[str, Frames]


def gather_speech(corpus: Corpus, settings: FusionRequest, progress: Progress = silent) -> Speech:
    names, of_label = number_labels(corpus, settings)
    recordings = {each.key: each for each in corpus.recordings}
    sets, split, notes = _choose_pieces(corpus, settings, progress)
    tokens, available = np.zeros((2, len(names)), np.intp)
    for piece in sets["train"]:
        progress(0, "Counting the phones")
        spoken, lengths = cutting.phones_in(recordings[piece.key], piece, of_label)
        tokens += _count(spoken, len(names))
        available += _count(np.repeat(spoken, lengths), len(names))
    if tokens.sum() < FEWEST_TRAINING_TOKENS:
        raise PhonoscopeError(
            f"There is too little speech to train phone classifiers: the training set holds "
            f"{tokens.sum()} phones and needs at least {FEWEST_TRAINING_TOKENS}. Add recordings: "
            "useful results take five minutes of labelled speech or more."
        )
    unscored = len(names) - 1 if settings.fusion.scope == "contrast" else NOTHING
    shares = _training_shares(available, settings.fusion.training_frames, unscored)
    measured, scaling = _measure(corpus, settings, sets, shares, of_label, progress)
    frames = _count(np.concatenate([measured[each][1] for each in sets["train"]]), len(names))
    learnt = np.flatnonzero((tokens >= FEWEST_TOKENS) & (frames >= FEWEST_FRAMES))
    phones = PhoneSet(names, of_label, learnt, (frames + 1) / (frames + 1).sum(), unscored)
    joined = {
        name: Frames(
            np.concatenate([cutting.as_inputs(measured[p][0], scaling[p.speaker]) for p in own]),
            np.concatenate([measured[piece][1] for piece in own]),
            np.cumsum([0, *(len(measured[piece][1]) for piece in own)]),
            tuple(cutting.reference_string(recordings[p.key], p, phones) for p in own),
        )
        for name, own in sets.items()
    }
    _require_phones(phones, joined)
    notes += _size_notes(available, frames, shares[0] < 1, joined["validation"])
    notes += _unlearnt_notes(phones, tokens)
    material = Material(
        settings=settings.fusion,
        condition=settings.condition,
        seed=settings.seed,
        phones=phones,
        sets=sets,
        rate=analysis_rate(corpus, settings.condition),
        scaling=scaling,
        split=split,
        notes=tuple(notes),
        corpus_name=corpus.root.resolve().name,
        synthetic=corpus.synthetic,
    )
    return Speech(material, joined)


def _count(phones: Ints, count: int) -> Ints:
    return np.bincount(phones[phones != NOTHING], minlength=count)


def _choose_pieces(
    corpus: Corpus, settings: FusionRequest, progress: Progress
) -> tuple[dict[str, tuple[Piece, ...]], str, list[str]]:
    """The three sets, the split in words, and notes."""
    test_set, size_of, given, notes = settings.test_set, {}, [], []
    for recording in corpus.recordings:
        progress(0, "Dividing the recordings")
        if not (test_set == "core" and recording.subset == "test"):
            own = dict(cutting.cut(recording))
            size_of.update(own)
            given += [recording.subset in ("test", "core")] * len(own)
    pieces, sizes = list(size_of), np.array(list(size_of.values()))
    (split,) = make_splits(
        [each.speaker for each in pieces],
        seed=settings.seed,
        given_test=None if test_set == "random" else given,
    )
    if corpus.problems:
        notes.append(f"Files that could not be read were left out: {len(corpus.problems):,}.")
    if long := {each.key for each in pieces if each.start > 0}:
        notes.append(
            f"Recordings with over 40 s of labels ({len(long):,} of them) were cut between phones "
            "into pieces of about 20 s. Each piece counts as a recording."
        )
    rows = {"train": split.train, "validation": split.validation, "test": split.test}
    random = np.random.default_rng(settings.seed)
    for name, most in MOST_FRAMES.items():
        order = random.permutation(rows[name])
        rows[name] = np.sort(order[np.cumsum(sizes[order]) <= most])
        if len(rows[name]) < len(order):
            notes.append(
                f"The {name} set is a random {len(rows[name]):,} of its {len(order):,} recordings, "
                f"to stay within {most:,} frames."
            )
    sets = {name: tuple(pieces[row] for row in own) for name, own in rows.items()}
    return sets, split.describe(), notes


def _training_shares(available: Ints, wanted: int, unscored: int) -> Floats:
    """The share of each phone's frames to train on, and last, of frames that are left out."""
    shares = np.ones(len(available))
    if unscored != NOTHING:
        # Left whole, the other phones would outweigh the contrast and swallow its short tokens.
        others = int(available[unscored])
        shares[unscored] = min(1, OTHERS_TO_CONTRAST * (available.sum() - others) / max(others, 1))
    return np.r_[shares * min(1, wanted / max(float(shares @ available), 1)), 0]


def _measure(
    corpus: Corpus,
    settings: FusionRequest,
    sets: dict[str, tuple[Piece, ...]],
    shares: Floats,
    of_label: dict[str, int],
    progress: Progress,
) -> tuple[dict[Piece, tuple[Floats, Ints]], dict[str, Floats]]:
    """Each piece's unscaled windows and phones, and each speaker's mean and spread."""
    wanted = defaultdict(list)
    for name, own in sets.items():
        for piece in own:
            wanted[piece.key].append((piece, shares if name == "train" else np.ones(len(shares))))
    random = np.random.default_rng(settings.seed)
    result, moments = {}, defaultdict[str, Floats](lambda: np.zeros(1))
    for recording, measured in measure_recordings(
        corpus, corpus.recordings, settings.condition, seed=settings.seed, progress=progress
    ):
        speech = measured.mfcc[measured.speech_frames(recording)].astype(np.float64)
        powers = np.array([(speech**power).sum(axis=0) for power in range(3)])
        moments[recording.speaker] = moments[recording.speaker] + powers
        phones = _token_phones(recording, of_label)
        for piece, kept in wanted[recording.key]:
            frames, tokens = cutting.labelled_frames(
                recording, measured.times, piece.start, piece.end
            )
            rows = _evenly_spaced(kept[phones[tokens]], random)
            result[piece] = cutting.windows(measured.mfcc, frames[rows]), phones[tokens[rows]]
    return result, {speaker: _mean_and_spread(*own) for speaker, own in moments.items()}


def _token_phones(recording: Recording, of_label: dict[str, int]) -> Ints:
    return np.array([of_label[label] for label in recording.phones.labels], np.intp)


def _evenly_spaced(shares: Floats, random: np.random.Generator) -> Ints:
    """Neighbouring frames are nearly alike, so even spacing loses less than a random draw."""
    marks = np.floor(np.r_[0, np.cumsum(shares)] + random.random())
    return np.flatnonzero(np.diff(marks))


def _mean_and_spread(count: Floats, sums: Floats, squares: Floats) -> Floats:
    mean = sums / np.maximum(count, 1)
    return np.array([mean, np.sqrt(np.maximum(squares / np.maximum(count, 1) - mean**2, 1e-12))])


def _require_phones(phones: PhoneSet, sets: dict[str, Frames]) -> None:
    if len(phones.learnt) < 2:
        raise PhonoscopeError(
            f"There is too little speech: at least two phones or classes need {FEWEST_TOKENS} "
            f"tokens and {FEWEST_FRAMES} frames each in the training set. Add recordings."
        )
    for name in MOST_FRAMES:
        known = np.isin(sets[name].y, phones.learnt).any()
        if not known or not any(len(each) for each in sets[name].references):
            raise PhonoscopeError(
                f"The {name} set holds none of the phones that can be learnt from the training "
                "set. Add recordings, or try another seed."
            )


def _unlearnt_notes(phones: PhoneSet, tokens: Ints) -> list[str]:
    notes = []
    unlearnt = np.setdiff1d(np.arange(len(tokens)), phones.learnt)
    for cause, own in (
        ("Missing from the training speech", unlearnt[tokens[unlearnt] == 0]),
        ("Too rare to learn", unlearnt[tokens[unlearnt] > 0]),
    ):
        if len(own):
            listed = ", ".join(f"“{phones.names[phone]}”" for phone in own)
            notes.append(f"{cause}: {listed}. Their tokens count as errors for every system.")
    return notes


def _size_notes(available: Ints, used: Ints, capped: bool, validation: Frames) -> list[str]:
    notes = []
    if capped:
        notes.append(
            f"Training used {used.sum():,} of the {available.sum():,} training frames, evenly "
            "spaced. More frames take longer, and usually score higher."
        )
    if (seconds := available.sum() / FRAMES_PER_SECOND) < SCANT_SECONDS:
        notes.append(
            f"Only {seconds:.0f} s of speech was left for training, so scores will be low."
        )
    if (count := sum(map(len, validation.references))) < SCANT_VALIDATION_TOKENS:
        notes.append(f"The weights were chosen on only {count} tokens, so largely by chance.")
    return notes
