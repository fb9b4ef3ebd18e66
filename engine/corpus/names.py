"""File names as text."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path


def readable(name: str) -> str:
    """The same text for a name whether macOS or another system wrote it, and always valid."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def name_in(root: Path, path: Path) -> str:
    """How findings name a file: from the corpus folder, or in full if it lies elsewhere."""
    return readable((path.relative_to(root) if path.is_relative_to(root) else path).as_posix())


def path_named(root: Path, name: str) -> Path:
    """The way back from `name_in`, or as far towards it as still exists."""
    path = root
    for part in Path(name).parts:
        with suppress(OSError):
            if (path / part).exists():
                path /= part
            elif path.is_dir():
                path = next((each for each in path.iterdir() if readable(each.name) == part), path)
    return path


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, also False for a path that is too long or may not be read."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, also False for a path that is too long or may not be read."""
    return os.path.isdir(path)  # noqa: PTH112
