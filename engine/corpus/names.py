"""File names as text."""

import unicodedata
from pathlib import Path


def readable(name: str) -> str:
    """The same text for a name whether macOS or another system wrote it."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def name_in(root: Path, path: Path) -> str:
    """How findings name a file."""
    return readable(path.relative_to(root).as_posix())


def path_named(root: Path, name: str) -> Path:
    """The way back from `name_in`, or as far towards it as still exists."""
    path = root
    for part in Path(name).parts:
        if (path / part).exists():
            path /= part
        elif path.is_dir():
            path = next((each for each in path.iterdir() if readable(each.name) == part), path)
    return path
