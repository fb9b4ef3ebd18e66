"""How a folder is read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CorpusSettings:
    tier: str | None = None  # None finds the phone tier where that is plain
    exclude: tuple[str, ...] = ()  # globs on file names
