"""Tables of labels, as spreadsheets, Praat, ELAN, R and aligners save them."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from engine.corpus.labels.model import Annotation, NoLabels, Row, Tier, make_tier, quoted
from engine.corpus.labels.times import (
    TIMIT_RATE,
    Timebase,
    parse_time,
    typical_duration,
    units_per_second,
)
from engine.errors import PhonoscopeError

DELIMITERS = "\t;,|"
ROWS_ABOVE_HEADER = 50
PHONE = "phone|phoneme|phon|segment|seg"
# For each role, the headings that fill it, the surest first. Filler words are taken out before.
HEADINGS = {
    "start": "start|begin|beginning|onset|tmin|xmin|from|t1|beg|tstart|anfang|beginn|début|inicio",
    "end": "end|stop|offset|tmax|xmax|to|t2|finish|tend|ende|fin",
    "duration": "duration|dur|length|dauer|durée",
    "label": f"{PHONE}|phones|phonemes|segments|label|labels|text|annotation|symbol|ipa|value",
    "word": "word|words",
    "tier": "tier|type",
    "speaker": "speaker|participant|talker|subject|spk",
    "file": "file|filename|recording|audio|wav|utterance|utt",
}
FILLER = re.compile(
    r"time|name|id|in|label|s|ss|secs?|seconds?|ms|msecs?|milliseconds?|samples?|hh|mm"
)
NO_HEADER = (
    "It has no row that names a start, an end and a label column, so it gives no times. "
    "Head the columns “start”, “end” and “label”."
)


@dataclass
class Header:
    cells: list[str]
    columns: dict[str, int] = field(default_factory=dict)  # by role

    def get(self, row: list[str], role: str) -> str:
        column = self.columns.get(role, len(row))
        return row[column] if column < len(row) else ""


def table_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise PhonoscopeError(
            f"The table cannot be read at line {reader.line_num}: {error}. Save it again as CSV."
        ) from error


def read_table(text: str, audio: Timebase | None) -> tuple[Annotation, ...]:
    header, body = _find_header(text)
    start_of, end_of = (_time_reader(header, role, audio) for role in ("start", "end"))
    duration_of = _time_reader(header, "duration", audio)
    # By file, then by tier and speaker.
    groups: dict[str, dict[tuple[str | None, str], list[Row]]] = defaultdict(dict)
    for line, row in body:
        if _is_filler(row, header):
            continue
        start = start_of(line, row)
        end = end_of(line, row) if "end" in header.columns else start + duration_of(line, row)
        for name, label in _labels(line, row, header):
            tiers = groups[header.get(row, "file")]
            own = tiers.setdefault((name, header.get(row, "speaker")), [])
            own.append((start, round(end, 9), label))
    return tuple(
        Annotation(_tiers(tiers, header, audio if len(groups) == 1 else None), recording=file)
        for file, tiers in groups.items()
    )


def _find_header(text: str) -> tuple[Header, Iterator[tuple[int, list[str]]]]:
    for delimiter in DELIMITERS:
        rows = table_rows(text, delimiter)
        for _, cells in islice(rows, ROWS_ABOVE_HEADER):
            header = Header(cells, _roles(cells))
            if "start" in header.columns and header.columns.keys() & {"end", "duration"}:
                return header, rows
    for delimiter in DELIMITERS:
        _, cells = next(table_rows(text, delimiter), (0, []))
        times = [i for i, cell in enumerate(cells) if parse_time(cell) is not None]
        if len(cells) == 3 and times in ([0, 1], [1, 2]):
            columns = {"start": times[0], "end": times[1], "label": 2 if times[0] == 0 else 0}
            return Header([""] * 3, columns), table_rows(text, delimiter)
    raise NoLabels(NO_HEADER)


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())


def _roles(cells: list[str]) -> dict[str, int]:
    names = []
    for cell in cells:
        words = [re.sub(r"(?<=.)time$", "", word) for word in _words(cell)]
        names.append(" ".join(words[:1] + [w for w in words[1:] if not FILLER.fullmatch(w)]))
    columns = {}
    for role, headings in HEADINGS.items():
        # Beside word_start, it is phone_start that we want.
        prefixes = [f"{each} " for each in PHONE.split("|")] + ["", "time ", "t "]
        wanted = (prefix + heading for prefix in prefixes for heading in headings.split("|"))
        if (found := next((name for name in wanted if name in names), None)) is not None:
            columns[role] = names.index(found)
    return columns


def _stated_unit(header: Header, role: str, audio: Timebase | None) -> float | None:
    words = set(_words(header.get(header.cells, role)))
    if words & {"s", "ss", "sec", "secs", "second", "seconds"}:  # ELAN writes "ss.msec"
        return 1
    if words & {"ms", "msec", "msecs", "millisecond", "milliseconds"}:
        return 1000
    if words & {"sample", "samples"}:
        return audio.sample_rate if audio else TIMIT_RATE
    return None


def _time_reader(
    header: Header, role: str, audio: Timebase | None
) -> Callable[[int, list[str]], float]:
    units = _stated_unit(header, role, audio) or _stated_unit(header, "start", audio) or 1

    def read(line: int, row: list[str]) -> float:
        cell = header.get(row, role)
        time = parse_time(cell)
        if time is None:
            raise PhonoscopeError(
                f"On line {line}, the {role} is {quoted(cell)}, which is not a time. "
                "Write a plain number there."
            )
        if units > 1 and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
            raise PhonoscopeError(
                f"On line {line}, the comma in the {role} {quoted(cell)} could mark decimals or "
                "thousands. Save the times with no thousands separator and a decimal point."
            )
        return time if ":" in cell else time / units

    return read


def _is_filler(row: list[str], header: Header) -> bool:
    """A repeated header, a comment, a total or a footnote."""
    first = next(cell for cell in row if cell)
    if row == header.cells or re.fullmatch(r"(?i)(grand )?(total|sum|mean|average):?", first):
        return parse_time(header.get(row, "start")) is None or first == row[0]
    return sum(map(bool, row)) == 1 and parse_time(first) is None and len(first) > 5


def _labels(line: int, row: list[str], header: Header) -> list[tuple[str | None, str]]:
    """The row's label for each tier. With no label column, every other column is a tier."""
    if any(row[len(header.cells) :]):
        raise PhonoscopeError(
            f"Line {line} has more cells than the header. Put labels and numbers that hold the "
            "table's separator in quotation marks."
        )
    if "label" not in header.columns:
        taken = {column for role, column in header.columns.items() if role != "word"}
        pairs = enumerate(zip(header.cells, row, strict=False))
        return [pair for i, pair in pairs if i not in taken and parse_time(pair[1]) is None]
    label = header.get(row, "label")
    if re.search(r"\n.*\d", label):
        raise PhonoscopeError(
            f"A quotation mark opens a label that runs on to line {line}. "
            'Write a label such as "a as """a", as spreadsheets do.'
        )
    if "tier" in header.columns and _words(header.get(header.cells, "tier")) != ["type"]:
        return [(header.get(row, "tier"), label)]
    if header.get(row, "tier") in ("phones", "words"):  # the Montreal Forced Aligner's "Type"
        return [(header.get(row, "tier"), label)]
    return [(None, label), ("words", header.get(row, "word"))]


def _tiers(
    rows: dict[tuple[str | None, str], list[Row]], header: Header, audio: Timebase | None
) -> tuple[Tier, ...]:
    units: float = 1
    fullest = max(rows.values(), key=len, default=[])
    if _stated_unit(header, "start", audio) is None:
        advice = "Name it in the heading, as in “start (ms)”, or give the times in seconds."
        units = units_per_second(fullest, audio, advice)
    if 0 < typical_duration(fullest) < 0.001:
        raise PhonoscopeError(
            "Its labels typically last less than a millisecond. Check the unit in its headings, "
            "and that its times have no thousands separator."
        )
    return tuple(
        make_tier(name, own, per_second=units, speaker=speaker)
        for (name, speaker), own in rows.items()
        if name is None or any(label for *_, label in own)
    )
