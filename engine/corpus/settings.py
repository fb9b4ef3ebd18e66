"""How a folder is read."""

from dataclasses import dataclass
from typing import Literal

from engine.choices import check_choices, check_range

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class CorpusSettings:
    tier: str | None = None  # None finds the phone tier where that is plain
    exclude: tuple[str, ...] = ()  # globs on file names or, with a slash, on paths in the corpus
    channel: int | None = None  # from 0; None takes the first, unless another is clearly louder
    # The nth folder, the nth part of the file name, its first n letters, or the whole file.
    speakers_from: Literal["auto", "folder", "name", "letters", "file"] = "auto"
    speaker_position: int = 1  # that n
    # The user's corrections, each a name as it was found and its new one. One name for two merges.
    speaker_names: Pairs = ()
    label_names: Pairs = ()
    recording_speakers: Pairs = ()  # a recording's key, and its speaker
    speaker_table: str | None = None  # a path, from the corpus folder; None finds speakers.csv

    def __post_init__(self) -> None:
        check_choices(self)
        check_range("The position of the speaker's name", self.speaker_position, 1, 99)
        if self.channel is not None:
            check_range("The channel, counted from 1,", self.channel + 1, 1, 32)
