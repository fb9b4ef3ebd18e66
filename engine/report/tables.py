"""A table for export: named columns, each with its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    meaning: str
    values: np.ndarray  # numbers, or objects that are all str

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object


Table = list[Column]


def text_column(name: str, meaning: str, values: Sequence[str] | np.ndarray) -> Column:
    """A column in which every value is a string."""
    return Column(name, meaning, np.array([str(value) for value in values], object))
