"""Praat TextGrids: long, short, chronological and binary.

The text forms are one stream of numbers, strings and flags, in which all else is comment. The
binary form holds the same values in the same order, so one parser reads both.
"""

import re
import struct
from typing import Protocol

from engine.corpus.labels.model import (
    MOST_INTERVALS,
    MOST_TIERS,
    Annotation,
    Row,
    check_count,
    make_tier,
    quoted,
)
from engine.errors import PhonoscopeError

BINARY_START = b"ooBinaryFile"
CHRONOLOGICAL = "Praat chronological TextGrid text file"
CUT_OFF = "The TextGrid ends early, so it is incomplete. Copy or save it again."
TOKEN = re.compile(
    r"""
      "(?P<text>(?:[^"]++|"")*+)(?:"|(?P<unclosed>\Z))
    | (?P<number>[-+]?(?:\d++[.,]?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?![^\s!"])
    | <(?P<flag>exists|absent)>
    | ![^\n]*+ | \[[^\]\n"\[]*+\] | [^\s"!=\[<]++
    """,
    re.VERBOSE,
)


class Values(Protocol):
    def kind(self) -> str: ...
    def text(self) -> str: ...
    def number(self) -> float: ...
    def count(self) -> float: ...
    def exists(self) -> bool: ...


class TextValues:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = (token for token in TOKEN.finditer(text) if token.lastgroup)
        self.ahead = next(self._tokens, None)

    def text(self) -> str:
        return self._take("text").replace('""', '"')

    def number(self) -> float:
        return float(self._take("number").replace(",", "."))

    def exists(self) -> bool:
        return self._take("flag") == "exists"

    kind = text
    count = number

    def misplaced(self) -> PhonoscopeError:
        if self.ahead is None or self.ahead.lastgroup == "unclosed":
            return PhonoscopeError(CUT_OFF)
        line = self._text.count("\n", 0, self.ahead.start()) + 1
        return PhonoscopeError(
            f"The TextGrid is damaged: {quoted(self.ahead[0])} is out of place on line {line}. "
            "Look there for a missing value, a stray quotation mark or a wrong count of intervals."
        )

    def _take(self, kind: str) -> str:
        token = self.ahead
        if token is None or token.lastgroup != kind:
            raise self.misplaced()
        self.ahead = next(self._tokens, None)
        return token[kind]


class BinaryValues:
    def __init__(self, data: bytes) -> None:
        self._data, self._position = data, len(BINARY_START)

    def kind(self) -> str:
        return self._take(self._take(1)[0]).decode("latin-1")

    def text(self) -> str:
        length = int.from_bytes(self._take(2))
        if length != 0xFFFF:
            return self._take(length).decode("latin-1")
        # The length counts characters, and one outside the basic plane takes two UTF-16 units.
        units = bytearray()
        for _ in range(int.from_bytes(self._take(2))):
            units += self._take(2)
            if 0xD8 <= units[-2] <= 0xDB:
                units += self._take(2)
        return units.decode("utf-16-be", errors="replace")

    def number(self) -> float:
        return struct.unpack(">d", self._take(8))[0]

    def count(self) -> float:
        return int.from_bytes(self._take(4))

    def exists(self) -> bool:
        return self._take(1) != b"\0"

    def _take(self, size: int) -> bytes:
        self._position += size
        if self._position > len(self._data):
            raise PhonoscopeError(CUT_OFF)
        return self._data[self._position - size : self._position]


def is_praat_text(text: str) -> bool:
    """Whether it begins as one of Praat's text files does."""
    return '"ooTextFile' in text[:1000] or CHRONOLOGICAL in text[:1000]


def read_binary_textgrid(data: bytes) -> Annotation:
    """The tiers of a binary TextGrid."""
    return _read_tier_by_tier(BinaryValues(data))


def read_textgrid(text: str) -> Annotation:
    """The tiers of a long, short or chronological TextGrid."""
    if not is_praat_text(text):
        raise PhonoscopeError(
            "It does not begin as a Praat TextGrid does. Save it again from Praat as a text file."
        )
    values = TextValues(text)
    if values.text() == CHRONOLOGICAL:
        return _read_chronological(values)
    annotation = _read_tier_by_tier(values)
    if values.ahead:  # a count that is too low would otherwise lose labels in silence
        raise values.misplaced()
    return annotation


def _read_tier_by_tier(values: Values) -> Annotation:
    kind = values.kind()
    if kind.split()[:1] != ["TextGrid"]:
        raise PhonoscopeError(
            f"It holds a Praat {quoted(kind)} object, not a TextGrid. "
            "Select the TextGrid alone in Praat and save it again."
        )
    span = values.number(), values.number()
    tiers, total = [], 0
    for _ in range(_count(values, MOST_TIERS, "tiers") if values.exists() else 0):
        name, is_points = _tier_heading(values)
        count = _count(values, MOST_INTERVALS, "intervals")
        check_count(total := total + count, "intervals")
        rows = [_row(values, is_points) for _ in range(count)]
        tiers.append(make_tier(name, rows, is_points=is_points))
    return Annotation(tuple(tiers), span=span)


def _read_chronological(values: TextValues) -> Annotation:
    span = values.number(), values.number()
    headings = [_tier_heading(values) for _ in range(_count(values, MOST_TIERS, "tiers"))]
    rows: list[list[Row]] = [[] for _ in headings]
    total = 0
    while values.ahead:
        check_count(total := total + 1, "intervals")
        number = values.number()
        if not 1 <= number <= len(headings):
            raise values.misplaced()
        rows[int(number) - 1].append(_row(values, headings[int(number) - 1][1]))
    # This form has no counts, but Praat writes blank intervals too, so some tier reaches the end.
    ends = [
        own[-1][1] if own else span[0]
        for (_, points), own in zip(headings, rows, strict=True)
        if not points
    ]
    if max(ends, default=span[1]) < span[1] - 0.001:
        raise PhonoscopeError(CUT_OFF)
    tiers = (
        make_tier(name, own, is_points=is_points)
        for (name, is_points), own in zip(headings, rows, strict=True)
    )
    return Annotation(tuple(tiers), span=span)


def _tier_heading(values: Values) -> tuple[str, bool]:
    kind, name = values.kind(), values.text()
    if kind not in ("IntervalTier", "TextTier", "PointTier"):
        raise PhonoscopeError(
            f"The TextGrid is damaged: {quoted(kind)} is no kind of tier. Save it again from Praat."
        )
    values.number(), values.number()  # the tier's own span
    return name, kind != "IntervalTier"


def _row(values: Values, is_point: bool) -> Row:
    start = values.number()
    return start, start if is_point else values.number(), values.text()


def _count(values: Values, most: int, things: str) -> int:
    count = values.count()
    if not 0 <= count <= most:
        raise PhonoscopeError(
            f"The TextGrid claims {count:,.0f} {things}, and the limit is {most:,}. "
            "It is probably damaged: save it again from Praat."
        )
    return int(count)
