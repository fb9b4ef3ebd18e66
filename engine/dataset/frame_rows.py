"""The network's view of a frame: its features and its neighbours', scaled for the speaker."""

from collections import defaultdict

import numpy as np

from engine.arrays import Floats
from engine.corpus.model import Corpus
from engine.dataset.model import Contrast
from engine.features.catalogue import DURATION, Feature, describe_features
from engine.features.extraction import measure_recordings
from engine.features.settings import FeatureSettings
from engine.network.result import Scaling, Variable
from engine.progress import Progress, silent

WINDOW_FRAMES = 5
OFFSETS = np.arange(WINDOW_FRAMES) - WINDOW_FRAMES // 2


class _Moments:
    """A running mean and spread, so that no speaker's frames need be held at once."""

    def __init__(self) -> None:
        self.count, self.sums, self.squares = 0, np.zeros(1), np.zeros(1)

    def add(self, frames: Floats) -> None:
        self.count += len(frames)
        self.sums = self.sums + frames.sum(axis=0, dtype=np.float64)
        self.squares = self.squares + np.einsum("ij,ij->j", frames, frames, dtype=np.float64)

    def scale(self, windows: Floats, scalings: np.ndarray) -> Floats:
        """`scalings` has one entry for each feature."""
        mean = self.sums / max(self.count, 1)
        spread = np.sqrt(np.maximum(self.squares / max(self.count, 1) - mean**2, 1e-12))
        centred = windows - np.where(scalings == "none", 0, mean)
        return centred / np.where(scalings == "speaker z", spread, 1)


def gather_windows(
    corpus: Corpus, contrast: Contrast, features: FeatureSettings, progress: Progress = silent
) -> tuple[tuple[Variable, ...], Floats]:
    """The variables, and their values as frames × variables. No label enters the scaling."""
    variables = describe_variables(contrast, features)
    tokens, frames = contrast.tokens, contrast.frames
    width = sum(each.frame == 1 for each in variables)
    windows = np.empty((len(frames.tokens), WINDOW_FRAMES, width), np.float32)
    rows_of = defaultdict(list)
    for row, token in enumerate(frames.tokens.tolist()):
        rows_of[tokens.recordings[token]].append(row)
    moments = {speaker: _Moments() for speaker in tokens.speakers}
    for recording, measured in measure_recordings(
        corpus,
        [each for each in corpus.recordings if each.speaker in moments],
        contrast.settings.condition,
        seed=contrast.settings.seed,
        rate=contrast.rate,
        pitch_and_formants=features.kind == "cues" and features.pitch_and_formants,
        progress=progress,
    ):
        table = measured.mfcc if features.kind == "mfcc" else measured.cues
        moments[recording.speaker].add(table[measured.speech_frames(recording)])
        rows = rows_of[recording.key]
        centres = np.searchsorted(measured.times, frames.times[rows])
        windows[rows] = table[np.clip(centres[:, None] + OFFSETS, 0, len(table) - 1)]
    scalings = np.array([each.scaling for each in variables[:width]])
    for speaker, own in moments.items():
        spoken = contrast.frame_speakers == speaker
        windows[spoken] = own.scale(windows[spoken], scalings)
    values = windows.reshape(len(windows), -1)
    if variables[-1].frame == 0:
        durations = 1000 * (tokens.ends - tokens.starts)[frames.tokens]
        values = np.column_stack([values, durations.round(3).astype(np.float32)])
    return variables, values


def describe_variables(contrast: Contrast, features: FeatureSettings) -> tuple[Variable, ...]:
    described = describe_features(
        features.kind,
        contrast.rate,
        contrast.settings.condition,
        pitch_and_formants=features.pitch_and_formants,
    )
    cues = features.kind == "cues"
    variables = [
        Variable(f"F{frame}{'_' * cues}{feature.name}", frame, feature, _scaling(feature, features))
        for frame in range(1, WINDOW_FRAMES + 1)
        for feature in described
    ]
    if cues and features.duration:
        variables.append(Variable(DURATION.name, 0, DURATION, "none"))
    return tuple(variables)


def _scaling(feature: Feature, features: FeatureSettings) -> Scaling:
    if not features.per_speaker:
        return "none"
    if features.kind == "mfcc":
        return "speaker z"
    # Cues keep their units, so that a threshold is one number in dB or Hz for everyone. Skewness
    # and kurtosis have none, and a few wild frames set their mean: centred, they name the speaker.
    return "speaker mean" if feature.unit else "none"
