"""Voice quality: H1–H2 and cepstral peak prominence."""

import numpy as np

from engine.arrays import Floats
from engine.features.frames import Stretch

RATE = 8000
WINDOW_SECONDS = 0.05
SIZE = 1024  # of the transform: bins of 7.8 Hz
HARMONIC_REACH = 0.1  # a harmonic is sought this share of its frequency to either side
SHORTEST_QUEFRENCY = 0.001  # seconds: below it the cepstrum shows the vocal tract


def phonation_at(
    stretch: Stretch, times: Floats, f0: Floats, pitch_range: tuple[float, float], lowest: float
) -> tuple[Floats, Floats]:
    """H1–H2 and cepstral peak prominence in dB at `times` in seconds, of a stretch at `RATE`.

    H1–H2 is NaN where `f0` is, or lies below the `lowest` frequency that was recorded.
    """
    frames = stretch.windows(times, WINDOW_SECONDS)
    width = frames.shape[1]
    padded = np.zeros((len(frames), SIZE), np.float32)
    frames -= frames.mean(axis=1, keepdims=True)
    np.multiply(frames, np.hanning(width).astype(np.float32), out=padded[:, :width])
    levels = 20 * np.log10(np.abs(np.fft.rfft(padded, norm="forward")) + np.float32(1e-12))
    known = f0 > lowest
    first, second = (_harmonic(levels, number * np.where(known, f0, 100)) for number in (1, 2))
    return np.where(known, first - second, np.nan), _prominence(levels, *pitch_range)


def _harmonic(levels: Floats, hertz: Floats) -> Floats:
    near = np.outer(hertz * SIZE / RATE, 1 + HARMONIC_REACH * np.linspace(-1, 1, 13))
    return np.take_along_axis(levels, np.round(near).astype(int), axis=1).max(axis=1)


def _prominence(levels: Floats, floor: float, ceiling: float) -> Floats:
    first, last = round(SHORTEST_QUEFRENCY * RATE), round(WINDOW_SECONDS * RATE * 2 / 3)
    cepstrum = np.fft.irfft(levels.astype(np.complex64))[:, first:last]
    cepstrum = 20 * np.log10(np.abs(cepstrum) + np.float32(1e-6))
    low = max(0, int(RATE / ceiling) - first)
    peaks = low + cepstrum[:, low : max(low, int(RATE / floor) - first) + 2].argmax(axis=1)
    centred = np.arange(last - first, dtype=np.float32) - (last - first - 1) / 2
    line = cepstrum.mean(axis=1) + cepstrum @ centred / np.sum(centred**2) * centred[peaks]
    return cepstrum[np.arange(len(peaks)), peaks] - line
