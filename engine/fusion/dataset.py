"""Choose the speech for training, validation and testing, and measure its frames."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.corpus.model import Corpus
from engine.corpus.splits import make_splits
from engine.dataset.scaling import Moments
from engine.errors import PhonoscopeError
from engine.features.extraction import analysis_rate, measure_blocks
from engine.features.frames import FRAMES_PER_SECOND
from engine.fusion import segments
from engine.fusion.decoder import NOTHING
from engine.fusion.hearing import inputs_of_pieces
from engine.fusion.phones import number_phones
from engine.fusion.request import FusionRequest
from engine.fusion.result import Material, PhoneSet, Piece
from engine.fusion.views import feature_table, views_of
from engine.progress import Progress, part, silent

MOST_FRAMES = {"validation": 20_000, "test": 120_000}
FEWEST_TRAINING_TOKENS = 150
FEWEST_TOKENS, FEWEST_FRAMES = 3, 10  # of a phone, in training
SCANT_SECONDS = 120
OTHERS_TO_CONTRAST = 2  # in training frames


@dataclass(frozen=True, eq=False)
class Examples:
    """The frames of one set that classifiers learn from or are calibrated on."""

    inputs: dict[str, Floats]  # frames × inputs, for each view
    labels: Ints  # NOTHING where the phone map leaves the label out
    pieces: Ints  # each frame's place among the pieces of its set
    sizes: Ints  # each piece's number of frames, before any were thinned out

    def of_pieces(self, wanted: Bools) -> "Examples":
        """Only the frames of the pieces that are marked."""
        rows = wanted[self.pieces]
        inputs = {view: each[rows] for view, each in self.inputs.items()}
        return Examples(inputs, self.labels[rows], self.pieces[rows], self.sizes)


@dataclass(frozen=True, eq=False)
class Speech:
    material: Material
    training: Examples
    validation: Examples


def gather_speech(corpus: Corpus, request: FusionRequest, progress: Progress = silent) -> Speech:
    """The split of `corpus`, with the training and validation frames in every view."""
    settings = request.fusion.effective
    phones, notes, speakers = number_phones(corpus, request)
    recordings, count = {each.key: each for each in corpus.recordings}, len(phones.names)
    sets, split, about_pieces = _choose_pieces(corpus, request, phones, speakers, progress)
    tokens, available = np.zeros((2, count), np.intp)
    for piece in sets["train"]:
        progress(0, "Counting the phones")
        spoken, lengths = segments.phones_in(recordings[piece.key], piece, phones)
        tokens += _count(spoken, count)
        available += _count(np.repeat(spoken, lengths), count)
    if tokens.sum() < FEWEST_TRAINING_TOKENS:
        raise PhonoscopeError(
            f"There is too little speech to train phone classifiers: the training set holds "
            f"{tokens.sum()} phones and needs at least {FEWEST_TRAINING_TOKENS}. Add recordings: "
            "useful results take five minutes of labelled speech or more."
        )
    material = Material(
        settings=settings,
        condition=request.condition,
        seed=request.seed,
        phones=phones,
        sets=sets,
        rate=analysis_rate(corpus, request.condition),
        scaling=_speaker_scaling(corpus, request, part(progress, 0, 0.7)),
        split=split,
        notes=(),
        corpus_name=corpus.root.resolve().name,
        synthetic=corpus.synthetic,
    )
    shares = _training_shares(available, settings.training_frames, phones.unscored)
    training = _examples(corpus, material, "train", shares, part(progress, 0.7, 0.95))
    validation = _examples(
        corpus, material, "validation", np.ones(count + 1), part(progress, 0.95, 1)
    )
    frames = _count(training.labels, count)
    learnt = np.flatnonzero((tokens >= FEWEST_TOKENS) & (frames >= FEWEST_FRAMES))
    phones = replace(phones, learnt=learnt, priors=(frames + 1) / (frames + 1).sum())
    _require_phones(corpus, phones, sets)
    notes += about_pieces + _size_notes(available, frames, shares[0] < 1)
    notes += _unlearnt_notes(phones, tokens)
    return Speech(replace(material, phones=phones, notes=tuple(notes)), training, validation)


def _count(phones: Ints, count: int) -> Ints:
    return np.bincount(phones[phones != NOTHING], minlength=count)


def _choose_pieces(
    corpus: Corpus,
    request: FusionRequest,
    phones: PhoneSet,
    speakers: Collection[str],
    progress: Progress,
) -> tuple[dict[str, tuple[Piece, ...]], str, list[str]]:
    """The three sets, the split in words, and notes."""
    test_set, size_of, given, notes = request.test_set, {}, [], []
    for recording in corpus.recordings:
        progress(0, "Dividing the recordings")
        if recording.speaker in speakers and not (
            test_set == "core" and recording.subset == "test"
        ):
            own = dict(segments.cut(recording))
            if recording.key in phones.exceptions:
                own = {
                    piece: size
                    for piece, size in own.items()
                    if segments.has_frames(recording, piece, phones)
                }
            size_of.update(own)
            given += [recording.subset in ("test", "core")] * len(own)
    pieces, sizes = list(size_of), np.array(list(size_of.values()))
    (split,) = make_splits(
        [each.speaker for each in pieces],
        seed=request.seed,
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
    random = np.random.default_rng(request.seed)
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


def _speaker_scaling(
    corpus: Corpus, request: FusionRequest, progress: Progress
) -> dict[str, Floats]:
    """For each speaker, the mean and the spread of each feature, over all of their speech."""
    moments, mixed = defaultdict[str, Moments](Moments), request.fusion.views == "mixed"
    for block in measure_blocks(
        corpus, corpus.recordings, request.condition, seed=request.seed, progress=progress
    ):
        table = feature_table(block.measured, request.condition, mixed)
        moments[block.recording.speaker].add(table[block.speech_rows()])
    return {speaker: own.mean_and_spread() for speaker, own in moments.items()}


def _examples(
    corpus: Corpus, material: Material, name: str, shares: Floats, progress: Progress
) -> Examples:
    """The set's frames, of which each phone keeps its share."""
    recordings, phase_of = {each.key: each for each in corpus.recordings}, _phases(corpus, material)
    frames_of, labels, sizes = {}, [], []
    for piece in material.sets[name]:
        progress(0, "Choosing the frames")
        frames, phones = segments.frames_in(recordings[piece.key], piece, material.phones)
        # Neighbouring frames are nearly alike, so even spacing loses less than a random draw.
        marks = np.floor(np.r_[0, np.cumsum(shares[phones])] + phase_of[piece])
        rows = np.flatnonzero(np.diff(marks))
        frames_of[piece] = frames[rows]
        labels.append(phones[rows])
        sizes.append(len(frames))
    views = set(views_of(material.settings))
    found = [own for _, own in inputs_of_pieces(corpus, material, frames_of, views, progress)]
    return Examples(
        {view: np.concatenate([own.pop(view) for own in found]) for view in views if found},
        np.concatenate(labels),
        np.repeat(np.arange(len(labels)), list(map(len, labels))),
        np.array(sizes),
    )


def _phases(corpus: Corpus, material: Material) -> dict[Piece, float]:
    """Where the even spacing of each piece's frames begins, from 0 to 1."""
    place = {each.key: index for index, each in enumerate(corpus.recordings)}
    pieces = [piece for own in material.sets.values() for piece in own]
    pieces.sort(key=lambda piece: place[piece.key])
    return dict(zip(pieces, np.random.default_rng(material.seed).random(len(pieces)), strict=True))


def _require_phones(corpus: Corpus, phones: PhoneSet, sets: dict[str, tuple[Piece, ...]]) -> None:
    if len(phones.learnt) < 2:
        raise PhonoscopeError(
            f"There is too little speech: at least two phones or classes need {FEWEST_TOKENS} "
            f"tokens and {FEWEST_FRAMES} frames each in the training set. Add recordings."
        )
    recordings = {each.key: each for each in corpus.recordings}
    for name in MOST_FRAMES:
        found = [segments.phones_in(recordings[each.key], each, phones) for each in sets[name]]
        spoken, lengths = np.concatenate(found, axis=1)
        known = np.isin(spoken[lengths > 0], phones.learnt).any()
        if not known or np.isin(spoken, (NOTHING, phones.unscored)).all():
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


def _size_notes(available: Ints, used: Ints, capped: bool) -> list[str]:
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
    return notes
