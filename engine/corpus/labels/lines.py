"""Formats with a label on each line: TIMIT, HTK and HTS, xwaves and Buckeye, and Audacity."""

import re
from collections.abc import Iterable, Iterator

from engine.corpus.labels.model import Annotation, NoLabels, Row, Tier, make_tier, quoted
from engine.corpus.labels.times import (
    HTK_PER_SECOND,
    Timebase,
    parse_time,
    samples_per_second,
    typical_duration,
    units_per_second,
)
from engine.errors import PhonoscopeError

Line = tuple[int, str]  # its number in the file, and its text

MLF_START = "#!MLF!#"
SHORTEST_HTK_PHONE = 20_000  # 2 ms; counted in samples, that would be far too long for a phone
IN_CONTEXT = re.compile(r"[^-+]+-([^-+]+)\+.+")  # the triphone a-b+c, or HTS's z^a-b+c=d...
AT_WORD_EDGE = re.compile(r"(?:[^-+]+-)?([^-+]+)(?:\+[^-+]+)?")  # a-b, or b+c
STATE = re.compile(r"(.+)\[(\d{1,2})\]")
XWAVES_HEADER_END = re.compile(r"^#[ \t]*$", re.MULTILINE)
NO_TIMES = "It has no start and end times: it is a transcript that has not been aligned."


def numbered_lines(text: str, first: int = 1) -> Iterator[Line]:
    for number, line in enumerate(text.split("\n"), first):
        if line.strip() and not line.lstrip().startswith(("# ", ";;")):
            yield number, line


def bad_line(line: Line, expected: str) -> PhonoscopeError:
    return PhonoscopeError(
        f"Line {line[0]} reads {quoted(line[1].strip())}, but should hold {expected}. "
        "The file is damaged or cut off: correct that line."
    )


def read_timit(text: str, audio: Timebase | None) -> Annotation:
    lines = list(numbered_lines(text))
    rows = _timed_rows(lines)
    if not rows[-1][2]:
        raise bad_line(lines[-1], "a start, an end and a label")
    if typical_duration(rows) < 5:  # some tools write seconds
        return Annotation((make_tier(None, rows),))
    rate, note = samples_per_second(rows, audio), ""
    if audio and rate != audio.sample_rate:
        note = (
            f"Its sample numbers were counted at {rate:,} Hz, at which they fit the audio, "
            f"although that is sampled at {audio.sample_rate:,} Hz."
        )
    span = 0.0, max(row[1] for row in rows) / rate
    return Annotation((make_tier(None, rows, per_second=rate, note=note),), span=span)


def read_lab(text: str, audio: Timebase | None) -> Annotation:
    lines = list(numbered_lines(text))
    rows = _timed_rows(lines)
    if typical_duration(rows) >= SHORTEST_HTK_PHONE:
        return Annotation(_htk_tiers(rows))
    units = units_per_second(rows, audio, "Write the times in seconds, or in HTK's 100 ns.")
    return Annotation((make_tier(None, _without_context(rows), per_second=units),))


def read_mlf(text: str) -> tuple[Annotation, ...]:
    annotations, name, body = [], None, list[Line]()
    for line in numbered_lines(text):
        words = line[1].strip()
        if words == MLF_START:
            continue
        if name is None:
            if not re.fullmatch(r'"[^"]+"|\S+', words):
                raise bad_line(line, "the name of a recording in quotation marks")
            name, body = words.strip('"'), []
        elif words == ".":
            tiers = _htk_tiers(_timed_rows(body)) if body else ()
            annotations.append(Annotation(tiers, recording=re.sub(r"\.\w+$", "", name)))
            name = None
        else:
            body.append(line)
    if name is not None:
        raise PhonoscopeError(
            f"It ends early, within the labels of {quoted(name)}, so it is incomplete. "
            "Copy it again."
        )
    return tuple(annotations)


def is_xwaves(text: str) -> bool:
    """It begins with a header, which ends in a line that holds only #."""
    return XWAVES_HEADER_END.search(text, 0, 5000) is not None and not _starts_with_times(text)


def read_xwaves(text: str) -> Annotation:
    """Each line gives an end, a colour and a label, which starts where the one before ended."""
    header, body = XWAVES_HEADER_END.split(text, maxsplit=1)
    declared = re.search(r"^separator\s+(\S)", header, re.MULTILINE)
    separator = declared[1] if declared else " ; "
    rows, start = [], 0.0
    for line in numbered_lines(body, header.count("\n") + 1):
        fields = line[1].split(maxsplit=2)
        end = parse_time(fields[0])
        if end is None or len(fields) < 2 or parse_time(fields[1]) is None:
            raise bad_line(line, "a time, a colour number and a label")
        rows.append((start, end, "".join(fields[2:]).split(separator)[0]))
        start = end
    return Annotation((make_tier(None, rows),))


def is_audacity(text: str) -> bool:
    """Tabs tell Audacity's labels from TIMIT's transcripts, which also begin with two numbers."""
    lines = [line for _, line in numbered_lines(text[:5000])]
    return _starts_with_times(text) and (
        "\t" in lines[0] or (len(lines) > 1 and len(lines[0].split()) <= 3)
    )


def read_audacity(text: str, audio: Timebase | None) -> Annotation:
    # A line that begins with a backslash gives the frequencies of the label above it.
    rows = _timed_rows(line for line in numbered_lines(text) if not line[1].startswith("\\"))
    units = units_per_second(rows, audio, "Write the times in seconds.")
    whole = make_tier(None, rows, per_second=units)
    if not whole.intervals and any(label for *_, label in rows):
        return Annotation((make_tier(None, rows, per_second=units, is_points=True),))
    # Audacity exports its label tracks one after another, so time starts again with each.
    restarts = [i for i in range(1, len(rows)) if rows[i][0] < rows[i - 1][0]]
    overlap = (whole.intervals.starts[1:] < whole.intervals.ends[:-1] - 0.001).any()
    if not overlap or not 0 < len(restarts) < 10:
        return Annotation((whole,))
    tracks = [rows[a:b] for a, b in zip([0, *restarts], [*restarts, len(rows)], strict=True)]
    return Annotation(
        tuple(make_tier(f"track {n}", own, per_second=units) for n, own in enumerate(tracks, 1))
    )


def _starts_with_times(text: str) -> bool:
    return any(_timed_row(line) for _, line in list(numbered_lines(text[:5000]))[:1])


def _timed_row(line: str) -> Row | None:
    fields = line.split(maxsplit=2)
    if len(fields) < 2:
        return None
    start, end = parse_time(fields[0]), parse_time(fields[1])
    return None if start is None or end is None else (start, end, "".join(fields[2:]).strip())


def _timed_rows(lines: Iterable[Line]) -> list[Row]:
    rows, first_bad = [], None
    for line in lines:
        if line[1].strip() == "///":  # HTK: the alternatives to the best transcription follow
            break
        if row := _timed_row(line[1]):
            rows.append(row)
        else:
            first_bad = first_bad or line
    if not rows:
        raise NoLabels(NO_TIMES)
    if first_bad:
        raise bad_line(first_bad, "a start, an end and a label")
    return rows


def _htk_tiers(rows: list[Row]) -> tuple[Tier, ...]:
    """After the phone may come a score, and the word that begins there."""
    phones: list[Row] = []
    words: list[Row] = []
    for start, end, text in rows:
        first, *others = text.split() or [""]
        names = [_unquote(first), *(_unquote(o) for o in others if parse_time(o) is None)]
        if re.fullmatch(r"s\d", first) and (len(names) > 1 or phones) and _has_states(rows):
            names = names[1:]  # HVite -f puts the state first, and the phone on its first state
        _begin_or_extend(phones, start, end, names[:1])
        _begin_or_extend(words, start, end, names[1:2])
    tier = make_tier(None, _without_context(phones), per_second=HTK_PER_SECOND)
    if not words:
        return (tier,)
    return tier, make_tier("words", words, per_second=HTK_PER_SECOND)


def _has_states(rows: list[Row]) -> bool:
    return all(re.match(r"s\d\b", row[2]) for row in rows[:3])


def _begin_or_extend(rows: list[Row], start: float, end: float, names: list[str]) -> None:
    if names:
        rows.append((start, end, names[0]))
    elif rows:
        rows[-1] = rows[-1][0], end, rows[-1][2]


def _unquote(name: str) -> str:
    """HTK may quote a name, and writes bytes outside ASCII as octal escapes."""
    if len(name) > 2 and name[0] == name[-1] and name[0] in "\"'":
        name = name[1:-1]
    octal = re.compile(rb"\\([0-3][0-7]{2})")
    return octal.sub(lambda code: bytes([int(code[1], 8)]), name.encode()).decode(errors="replace")


def _without_context(rows: list[Row]) -> list[Row]:
    """Reduce triphones and full-context labels to their phone, and join a phone's states."""
    has_context = sum(IN_CONTEXT.fullmatch(row[2]) is not None for row in rows) * 5 > len(rows)
    has_states = all(STATE.fullmatch(row[2]) for row in rows)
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
