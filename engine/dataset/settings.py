"""Which tokens are compared, and how they are split."""

from dataclasses import dataclass
from typing import Literal

from engine.choices import check_choices, check_range
from engine.errors import PhonoscopeError

MOST_CLASSES = 20


@dataclass(frozen=True)
class ContrastSettings:
    classes: tuple[tuple[str, ...], ...] = ()  # empty means /f v/ against /s z/
    preceded_by: tuple[str, ...] = ()  # an empty filter lets everything through
    followed_by: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    shortest_ms: float = 0.0
    longest_ms: float | None = None
    max_frames: int = 40_000  # past this, whole tokens are drawn at random
    shuffle_labels: bool = False  # a control: nothing should be found

    def __post_init__(self) -> None:
        check_range("The number of classes", len(self.classes), 0, MOST_CLASSES)
        check_range("The shortest duration in ms", self.shortest_ms, 0, 60_000)
        check_range("The number of frames", self.max_frames, 1_000, 1_000_000)
        if self.longest_ms is not None and not self.longest_ms >= self.shortest_ms:
            raise PhonoscopeError("The longest duration must not be below the shortest.")


@dataclass(frozen=True)
class SplitSettings:
    folds: int = 1  # with more than one, every speaker is a test speaker once
    # "test" and "core" are TIMIT's own test set and core test set; they make one split.
    test_set: Literal["random", "test", "core"] = "random"

    def __post_init__(self) -> None:
        check_choices(self)
        check_range("The number of folds", self.folds, 1, 100)
