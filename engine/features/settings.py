"""What is done to the audio, and which measurements the network gets."""

from dataclasses import dataclass
from typing import Literal

from engine.choices import check_choices, check_range


@dataclass(frozen=True)
class ConditionSettings:
    """An acoustic condition, made from the user's own recordings."""

    kind: Literal["clean", "telephone", "noise", "reverb"] = "clean"
    noise: Literal["white", "pink", "babble"] = "white"
    snr_db: float = 10.0
    rt60_seconds: float = 0.6

    def __post_init__(self) -> None:
        check_choices(self)
        check_range("The signal-to-noise ratio in dB", self.snr_db, -30, 80)
        check_range("The reverberation time RT60 in seconds", self.rt60_seconds, 0.05, 5)

    def describe(self) -> str:
        """Such as "speech in pink noise at 10 dB SNR". It names only the settings that act."""
        snr = f"{self.snr_db + 0.0:g}".replace("-", "−")
        return {
            "clean": "speech as recorded",
            "telephone": "telephone speech (300–3,400 Hz, 8 kHz, μ-law)",
            "noise": f"speech in {self.noise} noise at {snr} dB SNR",
            "reverb": f"reverberant speech (RT60 {self.rt60_seconds:g} s)",
        }[self.kind]


@dataclass(frozen=True)
class FeatureSettings:
    kind: Literal["mfcc", "cues"] = "cues"
    per_speaker: bool = True
    pitch_and_formants: bool = False  # cues only
    duration: bool = False  # cues only

    def __post_init__(self) -> None:
        check_choices(self)
