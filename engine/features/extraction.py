"""Measure recordings, a minute at a time, on all cores and through the cache."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Bools, Floats
from engine.corpus.model import AudioFile, Corpus, Recording
from engine.features.cache import Entry, FeatureCache
from engine.features.catalogue import describe_features
from engine.features.channels import passband
from engine.features.conditions import BLOCK_SECONDS, Listener, analysis_rate
from engine.features.cues import cues_and_spectrum
from engine.features.formants import formants
from engine.features.frames import (
    FRAMES_PER_SECOND,
    SILENT_POWER,
    Stretch,
    decibels,
    frame_count,
    frame_times,
)
from engine.features.mfcc import CEPSTRA, mfcc
from engine.features.periodicity import pitch
from engine.features.settings import ConditionSettings
from engine.progress import Progress, map_in_threads, one_blas_thread, silent

__all__ = ["Measurements", "analysis_rate", "measure_recordings"]

METHOD_VERSION = 5  # part of every cache key: raise it when any measurement changes
BLOCK_FRAMES = BLOCK_SECONDS * FRAMES_PER_SECOND
OVERLAP_FRAMES = 50  # measured twice, so that deltas and the f0 track run on across blocks


@dataclass(frozen=True, eq=False)
class Measurements:
    """One row a frame. `describe_features` names the columns."""

    times: Floats  # of the frames' centres, in seconds
    mfcc: Floats  # C1..C26
    cues: Floats  # in their own units
    spectrum: Floats  # 64 equal bands from 0 Hz to half the rate, in dB/Hz
    rate: int

    def speech_frames(self, recording: Recording) -> Bools:
        """The frames that count toward the speaker's mean and spread.

        That is all but digital silence; on audio shared with others, only the labelled ones.
        """
        own = np.ones(len(self.times), bool)
        if recording.shares_audio:
            phones = recording.phones
            begun = np.searchsorted(np.sort(phones.starts), self.times, "right")
            own = begun > np.searchsorted(np.sort(phones.ends), self.times, "right")
        audible = own & (self.mfcc[:, CEPSTRA] > decibels(np.array(2 * SILENT_POWER)))
        return audible if audible.any() else own


def measure_recordings(
    corpus: Corpus,
    recordings: Iterable[Recording],
    condition: ConditionSettings,
    *,
    seed: int,
    rate: int | None = None,
    pitch_and_formants: bool = False,
    progress: Progress = silent,
) -> Iterator[tuple[Recording, Measurements]]:
    """Yield each recording with its measurements, in order.

    `rate` is the corpus's `analysis_rate` unless another analysis must be matched.
    """
    recordings, rate = tuple(recordings), rate or analysis_rate(corpus, condition)
    blocks = [(each.audio, first) for each in recordings for first in _block_starts(each.audio)]
    done = 0

    def report(_: float, message: str) -> None:
        progress(done / len(blocks), message)

    listener, store = Listener(corpus, condition, seed, rate, report), FeatureCache()
    results = map_in_threads(
        lambda block: _measure_block(listener, store, *block, pitch_and_formants), blocks
    )
    with one_blas_thread():
        for number, recording in enumerate(recordings, 1):
            count = frame_count(recording.audio.seconds)
            whole: Entry = {}
            for first in _block_starts(recording.audio):
                report(0, f"Measuring recording {number:,} of {len(recordings):,}")
                for name, values in next(results).items():
                    if name not in whole:
                        whole[name] = np.empty((count, values.shape[1]), np.float32)
                    whole[name][first : first + BLOCK_FRAMES] = values
                done += 1
            yield recording, Measurements(frame_times(count), rate=rate, **whole)


def _block_starts(audio: AudioFile) -> range:
    return range(0, frame_count(audio.seconds), BLOCK_FRAMES)


def _measure_block(
    listener: Listener, store: FeatureCache, audio: AudioFile, first: int, with_tracks: bool
) -> Entry:
    start = max(0, first - OVERLAP_FRAMES)
    end = min(frame_count(audio.seconds), first + BLOCK_FRAMES + OVERLAP_FRAMES)
    wanted = slice(first - start, first - start + BLOCK_FRAMES)

    @cache
    def stretch() -> Stretch:
        step = listener.rate // FRAMES_PER_SECOND
        return Stretch.of(listener.samples(audio, start * step, end * step), listener.rate)

    key = (METHOD_VERSION, audio.digest, audio.channel, listener.identity, first)
    entry = store.get(key, lambda: _spectral_entry(stretch(), listener.condition, wanted))
    if with_tracks:
        tracks = store.get((*key, "tracks"), lambda: _tracks_entry(stretch(), wanted))
        entry["cues"] = np.hstack([entry["cues"], tracks["tracks"]])
    return entry


def _spectral_entry(stretch: Stretch, condition: ConditionSettings, wanted: slice) -> Entry:
    recorded = passband(stretch.rate, condition)
    cues, spectrum = cues_and_spectrum(stretch, recorded)
    columns = [cues[each.name] for each in describe_features("cues", stretch.rate, condition)]
    return {
        "mfcc": mfcc(stretch, recorded)[wanted],
        "cues": np.column_stack(columns)[wanted].astype(np.float32),
        "spectrum": spectrum[wanted].astype(np.float16),  # good to 0.03 dB, and only drawn
    }


def _tracks_entry(stretch: Stretch, wanted: slice) -> Entry:
    return {"tracks": np.column_stack([pitch(stretch), formants(stretch)])[wanted]}
