"""The table of tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints

# The columns that every table has, each with the field that holds it.
FIXED_COLUMNS = {
    "recording": "recordings",
    "speaker": "speakers",
    "word": "words",
    "before": "before",
    "phone": "labels",
    "after": "after",
}


@dataclass(frozen=True, eq=False)
class Tokens:
    """A table with one row for each token, in the order of the recordings."""

    recordings: tuple[str, ...]  # keys into the corpus
    speakers: tuple[str, ...]
    labels: tuple[str, ...]
    words: tuple[str, ...]  # empty where there is no word tier
    before: tuple[str, ...]  # the neighbouring phones; empty at an edge or a gap
    after: tuple[str, ...]
    starts: Floats  # seconds into the audio
    ends: Floats
    classes: Ints
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)  # all others, by name

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def column_names(self) -> tuple[str, ...]:
        """Every column that a query can read."""
        return (*FIXED_COLUMNS, *self.columns)

    def column(self, name: str) -> tuple[str, ...]:
        """One value for each token, from one of `column_names`."""
        return getattr(self, FIXED_COLUMNS[name]) if name in FIXED_COLUMNS else self.columns[name]


def take(tokens: Tokens, rows: Ints | Sequence[int]) -> Tokens:
    """The table of just those rows."""
    wanted = np.asarray(rows, int)
    places = wanted.tolist()

    def pick(column: Any) -> Any:
        if isinstance(column, dict):
            return {name: pick(each) for name, each in column.items()}
        return tuple(column[row] for row in places) if isinstance(column, tuple) else column[wanted]

    return Tokens(**{each.name: pick(getattr(tokens, each.name)) for each in fields(Tokens)})


def rows_by_recording(tokens: Tokens) -> dict[str, list[int]]:
    """The rows of each recording that has any, by its key."""
    rows: dict[str, list[int]] = {}
    for row, key in enumerate(tokens.recordings):
        rows.setdefault(key, []).append(row)
    return rows
