"""Find the tokens of each class in the labels."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.corpus.model import Corpus, Intervals, Recording
from engine.dataset.classes import known_labels
from engine.dataset.model import Tokens
from engine.dataset.presets import Classes
from engine.dataset.settings import ContrastSettings
from engine.errors import PhonoscopeError

WIDEST_GAP = 0.005  # seconds between phones that still count as neighbours


def select_tokens(corpus: Corpus, classes: Classes, settings: ContrastSettings) -> Tokens:
    """The tokens that pass the filters, in the order of the recordings."""
    if unknown := set(settings.speakers) - set(corpus.speakers):
        raise PhonoscopeError(
            f"The speaker “{min(unknown)}” is not in the corpus. "
            f"Its speakers include {', '.join(corpus.speakers[:12])}."
        )
    before = known_labels(settings.preceded_by, corpus.phone_counts)
    after = known_labels(settings.followed_by, corpus.phone_counts)
    class_of = {label: index for index, labels in enumerate(classes) for label in labels}
    rows = [
        row
        for recording in corpus.recordings
        if not settings.speakers or recording.speaker in settings.speakers
        for row in _rows(recording, class_of)
        if (not before or row["before"] in before)
        and (not after or row["after"] in after)
        and _lasts(row["ends"] - row["starts"], settings)
    ]
    columns: dict[str, Any] = {
        field.name: tuple(row[field.name] for row in rows) for field in fields(Tokens)
    }
    for name, kind in (("starts", float), ("ends", float), ("classes", int)):
        columns[name] = np.array(columns[name], kind)
    return Tokens(**columns)


def take(tokens: Tokens, rows: Ints) -> Tokens:
    def pick(column: Any) -> Any:
        return tuple(column[row] for row in rows) if isinstance(column, tuple) else column[rows]

    return Tokens(**{field.name: pick(getattr(tokens, field.name)) for field in fields(Tokens)})


def rows_by_recording(tokens: Tokens) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, key in enumerate(tokens.recordings):
        rows.setdefault(key, []).append(row)
    return rows


def _rows(recording: Recording, class_of: dict[str, int]) -> Iterator[dict[str, Any]]:
    phones = recording.phones
    for index, label in enumerate(phones.labels):
        if label in class_of:
            start, end = phones.starts[index], phones.ends[index]
            joins_before = index > 0 and start - phones.ends[index - 1] <= WIDEST_GAP
            joins_after = index + 1 < len(phones) and phones.starts[index + 1] - end <= WIDEST_GAP
            yield {
                "recordings": recording.key,
                "speakers": recording.speaker,
                "labels": label,
                "words": _label_at(recording.words, (start + end) / 2),
                "before": phones.labels[index - 1] if joins_before else "",
                "after": phones.labels[index + 1] if joins_after else "",
                "starts": start,
                "ends": end,
                "classes": class_of[label],
            }


def _label_at(intervals: Intervals, time: float) -> str:
    index = int(np.searchsorted(intervals.starts, time, "right")) - 1
    return intervals.labels[index] if index >= 0 and time < intervals.ends[index] else ""


def _lasts(seconds: float, settings: ContrastSettings) -> bool:
    # Rounded, or 0.17 − 0.12 would fall outside a limit of exactly 50 ms.
    milliseconds = round(1000 * seconds, 6)
    longest = settings.longest_ms
    return settings.shortest_ms <= milliseconds and (longest is None or milliseconds <= longest)
