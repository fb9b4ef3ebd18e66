"""Copies of the corpus's label files as TextGrids, with the user's corrections made."""

from pathlib import Path

from engine.corpus.model import Corpus, Intervals, Recording
from engine.dataset.edits import Edits, token_key
from engine.errors import PhonoscopeError
from engine.files import write_text
from engine.progress import Progress, silent
from engine.report.auditing.summary import RELABELLED, decision
from engine.report.label_copies import LabelCopy, label_groups


def write_corrected(corpus: Corpus, edits: Edits, folder: Path, progress: Progress = silent) -> int:
    """Write a TextGrid for each label file, at its own path below `folder`. Returns how many."""
    groups = label_groups(corpus)
    for done, (path, group) in enumerate(groups.items()):
        progress(done / len(groups), f"Writing TextGrid {done + 1:,} of {len(groups):,}")
        write_text(folder / path, corrected_text(group, edits))
    return len(groups)


def corrected_text(group: list[Recording], edits: Edits) -> str:
    """One TextGrid. If any token was heard, the tier `checked` says what became of it."""
    copy = LabelCopy(group)
    for recording in group:
        phones = recording.phones
        said = [edits.correction(token_key(recording.key, start)) for start in phones.starts]
        rows = [row for row, each in enumerate(said) if decision(each)]
        labels = {float(phones.starts[row]): said[row].label for row in rows if said[row].label}
        if labels and copy.relabel(recording, labels) < len(labels):
            raise PhonoscopeError(
                f"{recording.label_path.name} no longer has a phone that you relabelled. Read the "
                "folder again on the Corpus page, and then export."
            )
        if rows:
            notes = tuple(
                f"was {phones.labels[row]}"
                if decision(said[row]) == RELABELLED
                else decision(said[row])
                for row in rows
            )
            copy.add_tier(
                recording, "checked", Intervals(phones.starts[rows], phones.ends[rows], notes)
            )
    return copy.text()
