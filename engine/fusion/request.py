"""All that a fusion run reads beside the corpus."""

from dataclasses import dataclass, field
from typing import Literal

from engine.dataset.edits import Edits
from engine.dataset.settings import ContrastSettings
from engine.features.settings import ConditionSettings
from engine.fusion.settings import FusionSettings


@dataclass(frozen=True)
class FusionRequest:
    fusion: FusionSettings = field(default_factory=FusionSettings)
    condition: ConditionSettings = field(default_factory=ConditionSettings)
    contrast: ContrastSettings = field(default_factory=ContrastSettings)  # if that is the scope
    edits: Edits = field(default_factory=Edits)
    test_set: Literal["random", "test", "core"] = "random"
    seed: int = 0
