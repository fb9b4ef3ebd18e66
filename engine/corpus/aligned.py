"""Know a folder of labels that Phonoscope's aligner wrote, by the marker at its top."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from engine.corpus.labels.text import read_text
from engine.corpus.model import ALIGNER_MARKER
from engine.errors import PhonoscopeError


def audio_folder(labels: Path) -> Path | None:
    """The folder of audio that the marker in `labels` names; None if it names none."""
    name = _marker_line(labels, "audio")
    return Path(os.path.normpath(labels.resolve() / name)) if name else None


def alignment_method(marked: Iterable[Path], label_paths: Iterable[Path]) -> str | None:
    """The marker's sentence on how the labels were made; None if none lies in a `marked` folder."""
    above = {
        parent
        for folder in {path.parent for path in label_paths}
        for parent in (folder, *folder.parents)
    }
    return next((_marker_line(folder, "method") for folder in marked if folder in above), None)


def _marker_line(folder: Path, key: str) -> str:
    with suppress(PhonoscopeError):
        for line in read_text(folder / ALIGNER_MARKER)[:100_000].split("\n"):
            if line.startswith(f"{key}:"):
                return line.removeprefix(f"{key}:").strip().replace("\0", "")
    return ""
