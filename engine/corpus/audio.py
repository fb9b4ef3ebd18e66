"""Read audio files."""

import numpy as np
import soundfile

from engine.arrays import Floats
from engine.corpus.model import AudioFile


def read_samples(audio: AudioFile, start: float = 0, end: float | None = None) -> Floats:
    """The analysed channel from `start` to `end` in seconds, as float32 at the file's own rate."""
    first = max(0, round(start * audio.sample_rate))
    stop = None if end is None else max(first, round(end * audio.sample_rate))
    block, _ = soundfile.read(audio.path, start=first, stop=stop, dtype="float32", always_2d=True)
    return np.ascontiguousarray(block[:, audio.channel])
