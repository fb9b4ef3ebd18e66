"""Align a folder and write the result, without replacing any file that is the user's."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.corpus.labels.model import listed
from engine.corpus.model import ALIGNER_MARKER
from engine.errors import PhonoscopeError
from engine.files import replacing, write_text
from engine.fusion.aligning.assignments import find_pairs, textgrid_name
from engine.fusion.aligning.job import align_pairs
from engine.fusion.aligning.result import Alignment
from engine.fusion.aligning.settings import AlignSettings
from engine.progress import Progress, part, silent
from engine.report.aligning import files, wording
from engine.report.textgrid import textgrid_text

WRITTEN = re.compile(r"^wrote: ([0-9a-f]{16}) (.+)$", re.MULTILINE)


def run_alignment(
    folder: Path, settings: AlignSettings, seed: int = 0, progress: Progress = silent
) -> Alignment:
    """Write a TextGrid for each recording in `folder`, and return what came of it.

    Nothing is written until all is aligned, so that Cancel leaves the output folder as it was.
    """
    out = settings.out_folder(folder)
    pairs = find_pairs(folder, settings, part(progress, 0, 0))
    targets = [textgrid_name(each) for each in pairs if each.transcripts]
    _check_free(out, [*targets, files.REPORT, files.RESULTS, files.RECORDINGS])
    alignment = align_pairs(folder, pairs, settings, seed, part(progress, 0, 0.98))
    contents = files.report_files(alignment)
    for each in alignment.aligned:
        progress(0.98, "Writing the TextGrids")
        tiers = list(alignment.tiers[each.textgrid])
        contents[each.textgrid] = textgrid_text(tiers, (0, each.seconds)).encode()
    _write(contents, out, _heading(alignment, folder, out))
    return replace(alignment, tiers={})


def _write(contents: dict[str, bytes], out: Path, heading: str) -> None:
    """The marker lists what was written, which is how a later run knows what it may replace."""
    ours = _unchanged(out)
    if files.UNKNOWN_WORDS not in ours and (out / files.UNKNOWN_WORDS).exists():
        contents.pop(files.UNKNOWN_WORDS, None)  # the user has filled it in
    _check_free(out, contents)
    new = [(name, _digest(data)) for name, data in contents.items()]

    def mark(written: Iterable[tuple[str, str]]) -> None:
        lines = "".join(f"wrote: {digest} {name}\n" for name, digest in written)
        write_text(out / ALIGNER_MARKER, heading + lines)

    mark([*ours.items(), *new])  # both, in case the writing is cut short
    for name, data in contents.items():
        with replacing(out / name) as stream:
            stream.write(data)
    for name in ours.keys() - contents.keys():
        with suppress(OSError):
            (out / name).unlink()
    mark(new)


def _heading(alignment: Alignment, folder: Path, out: Path) -> str:
    audio, out = folder.resolve(), out.resolve()
    if out.is_relative_to(audio.parent):  # named from there, so that the two can move together
        audio = Path(os.path.relpath(audio, out))
    return f"audio: {audio.as_posix()}\nmethod: {wording.method(alignment)}\n"


def _check_free(out: Path, names: Iterable[str]) -> None:
    ours = _unchanged(out)
    if taken := [name for name in names if name not in ours and os.path.lexists(out / name)]:
        raise PhonoscopeError(
            f"Aligning into {out} would replace {listed(taken, 3)}, which Phonoscope did not "
            "write, or which you have edited since. Choose another folder for the TextGrids."
        )


def _unchanged(out: Path) -> dict[str, str]:
    """The digest of each file that is still as an earlier run wrote it."""
    found = {}
    with suppress(OSError):
        marker = (out / ALIGNER_MARKER).read_text(encoding="utf-8", errors="replace")
        for digest, name in WRITTEN.findall(marker):
            with suppress(OSError, ValueError):
                path = (out / name).resolve()
                if path.is_relative_to(out.resolve()) and _digest(path.read_bytes()) == digest:
                    found[name] = digest
    return found


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
