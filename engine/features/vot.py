"""Find a stop's burst and the onset of its voicing."""

import numpy as np

from engine.arrays import Bools, Floats
from engine.features.frames import Stretch
from engine.features.pitch_track import PitchTrack


def find_marks(
    stretch: Stretch,
    pitch: PitchTrack,
    starts: Floats,
    ends: Floats,
    limits: Floats,
    after_pause: Bools,
) -> Floats:
    """Stops × 2: the burst and the onset of voicing in seconds, NaN where there is none."""
    marks = np.full((len(starts), 2), np.nan)
    for row, (start, end, limit) in enumerate(zip(starts, ends, limits, strict=True)):
        times = np.arange(max(start, end - 0.25) - 0.01, min(limit, end + 0.05) + 0.01, 0.001)
        frames = stretch.windows(times, 0.006)
        power = np.abs(np.fft.rfft(frames * np.hanning(frames.shape[1]))) ** 2 + 1e-12
        hertz = np.fft.rfftfreq(frames.shape[1], 1 / stretch.rate)
        high, low = (
            10 * np.log10(power[:, band].sum(axis=1)) for band in (hertz > 2000, hertz < 1000)
        )
        rises = [np.convolve(each, np.repeat([1, -1], 8) / 8, "valid") for each in (high, low)]
        if len(times) > 20:
            burst, voice = np.unravel_index(
                np.triu(rises[0][:, None] + rises[1], 4).argmax(), (len(rises[0]),) * 2
            )
            marks[row] = times[burst + 8], times[voice + 8]
    return marks
