"""What is done to the audio, and which measurements the network gets."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ConditionSettings:
    """An acoustic condition, made from the user's own recordings."""

    kind: Literal["clean", "telephone", "noise", "reverb"] = "clean"
    noise: Literal["white", "pink", "babble"] = "white"
    snr_db: float = 10.0
    rt60_seconds: float = 0.6


@dataclass(frozen=True)
class FeatureSettings:
    kind: Literal["mfcc", "cues"] = "cues"
    per_speaker: bool = True
    pitch_and_formants: bool = False  # cues only
    duration: bool = False  # cues only
