"""Attach a table of facts about the speakers: sex, dialect, or any other column."""

from collections.abc import Sequence
from pathlib import Path

from engine.corpus.labels.model import clean_label, listed, quoted
from engine.corpus.labels.table import DELIMITERS, table_rows
from engine.corpus.labels.text import read_text
from engine.corpus.model import Finding, Recording
from engine.corpus.timit import speaker_facts
from engine.errors import PhonoscopeError

Table = dict[str, dict[str, str]]
USUAL_NAMES = ("speakers.csv", "speakers.tsv")
MOST_COLUMNS = 200


def attach_table(
    root: Path, name: str | None, recordings: Sequence[Recording]
) -> tuple[Table, list[Finding]]:
    """A table that cannot be read is a warning: the speech is as good without it."""
    table = {each.speaker: facts for each in recordings if (facts := speaker_facts(each.key))}
    name = name or next((each for each in USUAL_NAMES if (root / each).is_file()), None)
    if name is None:
        return table, []
    speakers = sorted({each.speaker for each in recordings})
    try:
        attached = read_speaker_table(root / name, speakers)
    except PhonoscopeError as error:
        return table, [Finding(name, f"The table of speakers is not used. {error}")]
    missing = [each for each in speakers if each not in attached]
    return attached, [Finding(name, f"It has no row for {listed(missing)}.")] if missing else []


def read_speaker_table(path: Path, speakers: Sequence[str]) -> Table:
    """The speakers' names show which column is the key, and so which separator is meant."""
    text, exact = read_text(path), {each: each for each in speakers}
    known = {_loosely(each): each for each in speakers}
    best: tuple[int, int, int, list[list[str]]] = 0, 0, 0, []
    for delimiter in DELIMITERS:
        rows = [[clean_label(cell) for cell in row] for _, row in table_rows(text, delimiter)]
        width = min(max(map(len, rows), default=0), MOST_COLUMNS)
        rows = [(row + [""] * width)[:width] for row in rows]
        for column in range(width if width > 1 else 0):
            matches = len({_loosely(row[column]) for row in rows} & known.keys())
            best = max(best, (matches, width, -column, rows), key=lambda each: each[:3])
    matches, _, key, rows = best[0], best[1], -best[2], best[3]
    if not matches:
        raise PhonoscopeError(
            f"It needs a column with the speakers' names, such as {listed(speakers, 3)}, and one "
            "more. Save it as CSV."
        )
    first = next(i for i, row in enumerate(rows) if _loosely(row[key]) in known)
    if not first:
        raise PhonoscopeError("It needs a first row that names the columns.")
    header = max(rows[:first], key=lambda row: sum(map(bool, row)))  # a title has fewer cells
    table: Table = {}
    for row in rows[first:]:
        if speaker := exact.get(row[key]) or known.get(_loosely(row[key])):
            facts = {name: row[i] for i, name in enumerate(header) if name and i != key}
            if table.setdefault(speaker, facts) != facts:
                raise PhonoscopeError(f"It has two rows for {quoted(speaker)} that differ.")
    return table


def _loosely(name: str) -> str:
    """Spreadsheets turn 007 into 7."""
    return name.casefold().lstrip("0") or name
