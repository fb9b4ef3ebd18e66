"""HTK's label files and master label files, with HTS's labels in context."""

import re
from functools import lru_cache
from itertools import islice

from engine.corpus.labels.lines import Line, bad_line, numbered_lines, timed_rows
from engine.corpus.labels.model import Annotation, Row, check_count, make_tier, quoted
from engine.corpus.labels.text import decode
from engine.corpus.labels.times import (
    HTK_PER_SECOND,
    Timebase,
    parse_time,
    typical_duration,
    units_per_second,
)
from engine.errors import PhonoscopeError

MLF_START = "#!MLF!#"
SHORTEST_HTK_PHONE = 20_000  # 2 ms; counted in samples, that would be far too long for a phone
IN_CONTEXT = re.compile(r"[^-+]++-([^-+]++)\+.+")  # the triphone a-b+c, or HTS's z^a-b+c=d...
AT_WORD_EDGE = re.compile(r"(?:[^-+]++-)?([^-+]++)(?:\+[^-+]++)?")  # a-b, or b+c
STATE = re.compile(r"(.+)\[(\d{1,2})\]")
# A quotation mark that is never closed is part of the name, as SAMPA's mark of stress is.
# Debian 12's Python, 3.11.2, misreads a lookahead within a possessive group.
FIELD = re.compile(r"""(["'])((?<=")(?:\\.|[^"\\])++|(?<=')(?:\\.|[^'\\])++)\1(?!\S)|\S+""")
# HTK escapes nothing else, so the backslash of X-SAMPA's r\ or r\` stays.
ESCAPE = re.compile(rb"""\\(?:([0-3][0-7]{2})|(["'\\]))""")


def read_lab(text: str, audio: Timebase | None) -> Annotation:
    """The labels of a file with a start, an end and a name on each line."""
    rows = timed_rows(numbered_lines(text))
    if typical_duration(rows) >= SHORTEST_HTK_PHONE:
        return _annotation(rows)
    units = units_per_second(rows, audio, "Write the times in seconds, or in HTK's 100 ns.")
    return Annotation((make_tier(None, _without_context(rows), per_second=units),))


def read_mlf(text: str) -> tuple[Annotation, ...]:
    """An annotation for each recording that a master label file names."""
    annotations, name, body = list[Annotation](), None, list[Line]()
    for line in numbered_lines(text):
        words = line[1].strip()
        if words == MLF_START:
            continue
        if name is None:
            if not re.fullmatch(r""""[^"]+"|'[^']+'|\S+""", words):
                raise bad_line(line, "the name of a recording in quotation marks")
            unquoted = words[1:-1] if words[0] == words[-1] == "'" else words.strip('"')
            name, body = re.sub(r"\.\w+$", "", _unescaped(unquoted)[0]), []
        elif words == ".":
            check_count(len(annotations) + 1, "recordings")
            rows, body = timed_rows(body) if body else [], []
            annotations.append(_annotation(rows, name) if rows else Annotation((), name))
            name = None
        else:
            body.append(line)
    if name is not None:
        raise PhonoscopeError(
            f"It ends early, within the labels of {quoted(name)}, so it is incomplete. "
            "Copy it again."
        )
    return tuple(annotations)


def _annotation(rows: list[Row], recording: str = "") -> Annotation:
    """After the phone may come a score, and the word that begins there."""
    phones: list[Row] = []
    words: list[Row] = []
    has_states = all(re.match(r"s\d\b", row[2]) for row in rows[:3])
    is_unicode = True
    for start, end, text in rows:
        fields = list(islice(FIELD.finditer(text, 0, 2000), 8))
        kept = fields[:1] + [each for each in fields[1:] if _is_name(each[0], has_states)]
        names = [_unescaped(each[2] or each[0]) for each in kept] or [("", True)]
        is_unicode &= all(each for _, each in names)
        labels = [label for label, _ in names]
        if has_states and re.fullmatch(r"s\d", labels[0]) and (len(labels) > 1 or phones):
            labels = labels[1:]  # HVite -f puts the state first, and the phone on its first state
        _begin_or_extend(phones, start, end, labels[:1])
        _begin_or_extend(words, start, end, labels[1:2])
    rows.clear()  # the largest files leave no room for a third copy
    tiers = [make_tier(None, _without_context(phones), per_second=HTK_PER_SECOND)]
    if words:
        tiers.append(make_tier("words", words, per_second=HTK_PER_SECOND))
    return Annotation(tuple(tiers), recording, is_unicode=is_unicode)


def _is_name(field: str, has_states: bool) -> bool:
    """Other numbers are scores, but after a state a digit is one of SAMPA's phones."""
    return parse_time(field) is None or (has_states and len(field) == 1)


def _begin_or_extend(rows: list[Row], start: float, end: float, names: list[str]) -> None:
    if names:
        rows.append((start, end, names[0]))
    elif rows:
        rows[-1] = rows[-1][0], end, rows[-1][2]


@lru_cache(maxsize=4096)
def _unescaped(name: str) -> tuple[str, bool]:
    """The name, and whether the bytes that its octal escapes stand for were Unicode."""
    if "\\" not in name:
        return name, True
    data = ESCAPE.sub(lambda code: code[2] or bytes([int(code[1], 8)]), name.encode())
    return (data.decode(), True) if data.isascii() else decode(data)


def _without_context(rows: list[Row]) -> list[Row]:
    """Reduce triphones and full-context labels to their phone, and join a phone's states."""
    has_context = sum(IN_CONTEXT.fullmatch(row[2]) is not None for row in rows) * 5 > len(rows)
    has_states = all(STATE.fullmatch(row[2]) for row in rows)
    if not (has_context or has_states):
        return rows
    phones: list[Row] = []
    previous = None
    for start, end, label in rows:
        if has_states and (state := STATE.fullmatch(label)):
            label = state[1]
            continues = previous and previous[1] == label and int(previous[2]) < int(state[2])
            previous = state
            if continues:
                _begin_or_extend(phones, start, end, [])
                continue
        if has_context and (core := IN_CONTEXT.fullmatch(label) or AT_WORD_EDGE.fullmatch(label)):
            label = core[1]
        phones.append((start, end, label))
    return phones
