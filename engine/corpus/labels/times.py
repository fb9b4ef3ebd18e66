"""Times as people write them, and the unit that they count in."""

import re
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from engine.corpus.labels.model import Row
from engine.errors import PhonoscopeError

TIMIT_RATE = 16_000
HTK_PER_SECOND = 10_000_000
NUMBER = re.compile(r"[-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d++)?")
CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):(\d\d?(?:[.,]\d*)?)")


class Timebase(NamedTuple):
    """The audio that a label file belongs to."""

    sample_rate: int
    seconds: float


def parse_time(text: str) -> float | None:
    """A number with a decimal point or comma, or a time such as 00:01:02.5."""
    if NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    if clock := CLOCK.fullmatch(text):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    return None


def typical_duration(rows: Sequence[Row]) -> float:
    """The median length of the rows that have one, in their own unit."""
    return median([end - start for start, end, _ in rows if end > start] or [0])


def units_per_second(rows: Sequence[Row], audio: Timebase | None, advice: str) -> float:
    """For times with no stated unit: seconds, or else the one unit in which they fit the audio."""
    typical = typical_duration(rows)
    last = max((row[1] for row in rows), default=0)
    if typical < 5 or (audio and last <= audio.seconds * 1.02):
        return 1
    if audio:
        for units in (100, 1000, audio.sample_rate, HTK_PER_SECOND):
            if 0.5 < last / units / audio.seconds < 1.02:
                return units
    raise PhonoscopeError(
        f"Its labels typically last {typical:g}, which cannot be seconds, "
        f"and the unit of its times is not clear. {advice}"
    )


def samples_per_second(rows: Sequence[Row], audio: Timebase | None) -> int:
    """The audio's own rate, unless it is TIMIT's audio resampled and its labels left alone."""
    if audio is None:
        return TIMIT_RATE
    last = max(row[1] for row in rows)
    own, timit = (abs(last / rate / audio.seconds - 1) for rate in (audio.sample_rate, TIMIT_RATE))
    return TIMIT_RATE if timit < 0.05 < own else audio.sample_rate
