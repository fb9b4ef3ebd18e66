"""The tokens and frames of a contrast, and how they are split."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.corpus.model import Finding
from engine.project.settings import Settings


@dataclass(frozen=True, eq=False)
class Tokens:
    """A table with one row for each token."""

    recordings: tuple[str, ...]  # keys into the corpus
    speakers: tuple[str, ...]
    labels: tuple[str, ...]
    words: tuple[str, ...]  # empty where there is no word tier
    before: tuple[str, ...]  # the neighbouring phones; empty at an edge or a gap
    after: tuple[str, ...]
    starts: Floats
    ends: Floats
    classes: Ints

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True, eq=False)
class Frames:
    """One row for each frame whose centre lies in a token, in the order of the tokens."""

    tokens: Ints
    times: Floats  # of the centre, in seconds
    cues: Floats  # frames × cues, in their own units, not centred on the speaker
    spectra: Floats  # frames × bands, in dB


@dataclass(frozen=True, eq=False)
class Fold:
    """Indexes of frames."""

    train: Ints
    validation: Ints
    test: Ints


@dataclass(frozen=True)
class Source:
    """What a result keeps of its corpus, so that it can be described without it."""

    name: str
    recordings: int
    speakers: int
    seconds: float
    synthetic: bool
    problems: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class Contrast:
    settings: Settings
    source: Source
    classes: tuple[tuple[str, ...], ...]
    rate: int  # Hz, at which the audio was analysed
    tokens: Tokens
    frames: Frames
    stretches: Ints  # for each token, its recording, or its part of a long one
    folds: tuple[Fold, ...]
    split_note: str
    warnings: tuple[str, ...]

    @property
    def class_names(self) -> tuple[str, ...]:
        """Such as "f v". They are shown between slashes."""
        return tuple(" ".join(labels) for labels in self.classes)

    @property
    def title(self) -> str:
        return " against ".join(f"/{name}/" for name in self.class_names)

    @cached_property
    def frame_classes(self) -> Ints:
        return self.tokens.classes[self.frames.tokens]

    @cached_property
    def frame_speakers(self) -> np.ndarray:
        return np.array(self.tokens.speakers)[self.frames.tokens]

    def speakers_of(self, frames: Ints) -> list[str]:
        return np.unique(self.frame_speakers[frames]).tolist()

    def mean_spectrum(self, frames: np.ndarray) -> Floats:
        """The mean in dB of some frames, given by index or by mask."""
        return self.frames.spectra[frames].mean(axis=0, dtype=np.float64)
