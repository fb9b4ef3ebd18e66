"""What a label file holds, whatever its format."""

import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.corpus.model import Intervals
from engine.errors import PhonoscopeError

Row = tuple[float, float, str]  # start, end, label

MOST_INTERVALS = 5_000_000
MOST_TIERS = 1_000


class NoLabels(PhonoscopeError):
    """The file is sound, but is a transcript or a table of something else."""


class NotAligned(NoLabels):
    """There are transcripts or stretches of talk, but no phones with times."""


@dataclass(frozen=True, eq=False)
class Tier:
    name: str | None  # None where the format has no tiers
    intervals: Intervals
    is_points: bool = False  # then starts and ends are the same
    speaker: str = ""  # where the file itself says whose tier it is
    note: str = ""  # something that the user should know about how it was read


@dataclass(frozen=True, eq=False)
class Annotation:
    """The labels of one recording."""

    tiers: tuple[Tier, ...]
    recording: str = ""  # the name that the file gives to the audio, if any
    span: tuple[float, float] | None = None  # the time that it claims to cover
    channel: int | None = None


def clean_label(text: str) -> str:
    """Interned, since a corpus repeats a few dozen labels a million times."""
    return sys.intern(unicodedata.normalize("NFC", text.strip()))


def make_tier(
    name: str | None,
    rows: Sequence[Row],
    *,
    per_second: float = 1,
    is_points: bool = False,
    speaker: str = "",
    note: str = "",
) -> Tier:
    """Sort the rows and leave out those with no label or no duration."""
    labelled = [(start, end, label) for start, end, text in rows if (label := clean_label(text))]
    labelled.sort(key=lambda row: row[:2])
    times = np.array([row[:2] for row in labelled], dtype=float).reshape(-1, 2) / per_second
    if not (np.abs(times) < 1e15).all():
        raise PhonoscopeError("It holds a time that is not a real number. Save it again.")
    durations = times[:, 1] - times[:, 0]
    if (backwards := np.flatnonzero(durations < -1e-6)).size:
        start, end = times[backwards[0]]
        raise PhonoscopeError(
            f"The label {quoted(labelled[backwards[0]][2])} starts at {start:g} s but ends "
            f"earlier, at {end:g} s. Correct its times."
        )
    kept = np.flatnonzero(is_points | (durations > 0))
    intervals = Intervals(times[kept, 0], times[kept, 1], tuple(labelled[i][2] for i in kept))
    return Tier(name and clean_label(name), intervals, is_points, clean_label(speaker), note)


def quoted(text: str) -> str:
    """A user's text, short enough and on one line for a message."""
    line = "".join(letter if letter.isprintable() else " " for letter in text[:40])
    return f"“{line}{'…' if len(text) > 40 else ''}”"


def listed(names: Sequence[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest
