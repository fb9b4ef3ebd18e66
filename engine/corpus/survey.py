"""Read each audio file once, to learn what the corpus check needs, and remember the answers."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.corpus.audio import Sound, open_sound
from engine.corpus.bandwidth import MeanSpectrum
from engine.corpus.containers import CUT_OFF, check_whole
from engine.corpus.model import AudioFile
from engine.corpus.trimming import trim_folder
from engine.errors import PhonoscopeError
from engine.files import write_text
from engine.folders import cache_folder
from engine.progress import Progress, silent

METHOD_VERSION = 2  # raise it when a survey would come out differently
SURVEY_CACHE_BYTES = 200_000_000
SAMPLE_RATES = (4_000, 768_000)
MOST_CHANNELS = 32
LONGEST_HOURS = 24
UNKNOWN_LENGTH = 2**62
STEP_SECONDS = 0.25  # of `Survey.louder`
CLEARLY_LOUDER = 4  # in power: 6 dB
FULL_SCALE = 0.979  # μ-law reaches no higher


@dataclass(frozen=True)
class Survey:
    sample_rate: int
    frames: int
    digest: str
    peaks: list[float]  # for each channel, like the next two
    clipped_shares: list[float]
    bandwidths: list[float]
    # With several channels, a letter for each step: A, or the channel that is clearly louder.
    louder: str

    @property
    def channels(self) -> int:
        return len(self.peaks)

    @property
    def seconds(self) -> float:
        return self.frames / self.sample_rate

    def audio_file(self, path: Path, channel: int) -> AudioFile:
        form = self.sample_rate, self.channels, self.seconds
        return AudioFile(path, *form, channel, self.digest, self.bandwidths[channel])


class Surveyor:
    """Surveys a folder's audio, from any thread, and skips files that have not changed."""

    def __init__(self, root: Path) -> None:
        name = hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:32]
        self._root = root
        self._store = cache_folder() / "surveys" / f"{name}-{METHOD_VERSION}.json"
        self._known: dict[str, tuple[list[int], Survey]] = {}
        self._changed = False
        with suppress(OSError, ValueError, TypeError):
            stored = json.loads(self._store.read_bytes())
            self._known = {file: (stamp, Survey(*values)) for file, stamp, values in stored}

    def survey(self, file: Path, progress: Progress = silent) -> Survey:
        try:
            status = (self._root / file).stat()
        except OSError as error:
            raise PhonoscopeError(f"It cannot be opened: {error.strerror}.") from error
        # A copy can keep an old modification time, but not an old change time.
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        known = self._known.get(str(file))
        if known is None or known[0] != stamp:
            known = self._known[str(file)] = stamp, survey_audio(self._root / file, progress)
            self._changed = True
        return known[1]

    def save(self) -> None:
        if self._changed:
            rows = [(file, stamp, astuple(each)) for file, (stamp, each) in self._known.items()]
            with suppress(PhonoscopeError):  # a full disk only costs time
                write_text(self._store, json.dumps(rows))
            trim_folder(self._store.parent, SURVEY_CACHE_BYTES)


def survey_audio(path: Path, progress: Progress = silent) -> Survey:
    check_whole(path)
    with open_sound(path) as sound:
        _check_limits(sound, sound.frames if sound.frames < UNKNOWN_LENGTH else 0)
        tally = _Tally(sound)
        for block in sound.read_blocks():
            tally.add(block)
            _check_limits(sound, tally.frames)
            progress(tally.frames / sound.frames, f"Checking {path.name}")
        # An MP3 without a Xing header only has an estimate of its length.
        if sound.format != "MP3" and tally.frames < sound.frames < UNKNOWN_LENGTH:
            raise PhonoscopeError(CUT_OFF)
        if not tally.frames:
            raise PhonoscopeError("The recording is empty: it has a header but no samples.")
        if sound.is_lossy:  # decoders differ in the last bit, from one machine to the next
            with path.open("rb") as stream:
                return tally.survey(hashlib.file_digest(stream, "sha256").hexdigest())
        return tally.survey(tally.digest.hexdigest())


def _check_limits(sound: Sound, frames: int) -> None:
    lowest, highest = SAMPLE_RATES
    if not lowest <= sound.samplerate <= highest:
        raise PhonoscopeError(
            f"Its sample rate is {sound.samplerate:,} Hz, and must be from {lowest:,} to "
            f"{highest:,} Hz."
        )
    if sound.channels > MOST_CHANNELS:
        raise PhonoscopeError(
            f"It has {sound.channels} channels, and the limit is {MOST_CHANNELS}. "
            "Save the one with the speech by itself."
        )
    if frames > LONGEST_HOURS * 3600 * sound.samplerate:
        raise PhonoscopeError(f"It is longer than the limit of {LONGEST_HOURS} hours. Split it.")


class _Tally:
    def __init__(self, sound: Sound) -> None:
        self.rate, channels = sound.samplerate, sound.channels
        self.frames = 0
        # Of the samples, so that a copy in another lossless format is known as the same.
        self.digest = hashlib.sha256(f"{self.rate} {channels}".encode())
        self._spectra = [MeanSpectrum(self.rate) for _ in range(channels)]
        self._peaks, self._clipped = np.zeros(channels), np.zeros(channels)
        self._louder: list[str] = []
        self._unstepped = np.empty((channels, 0), np.float32)

    def add(self, block: Floats) -> None:
        self.frames += len(block)
        self.digest.update(block.data)
        samples = np.ascontiguousarray(block.T)
        size = np.abs(samples)
        peaks = size.max(axis=1)
        if not (peaks < 1e10).all():
            raise PhonoscopeError("The audio is damaged: some samples are not numbers.")
        self._peaks = np.maximum(self._peaks, peaks)
        if peaks.max() >= FULL_SCALE:
            # Clipping flattens a peak. One that was only normalised touches the top once.
            flat = (size[:, 1:] >= FULL_SCALE) & (samples[:, 1:] == samples[:, :-1])
            self._clipped += flat.sum(axis=1)
        for spectrum, channel in zip(self._spectra, samples, strict=True):
            spectrum.add(channel)
        if len(samples) > 1:
            self._add_steps(np.hstack([self._unstepped, samples]))

    def _add_steps(self, samples: Floats) -> None:
        step = round(STEP_SECONDS * self.rate)
        count = samples.shape[1] // step
        self._unstepped = samples[:, count * step :]
        power = samples[:, : count * step].reshape(len(samples), count, step).var(axis=2)
        power[0] *= CLEARLY_LOUDER
        self._louder += [chr(ord("A") + channel) for channel in power.argmax(axis=0)]

    def survey(self, digest: str) -> Survey:
        return Survey(
            self.rate,
            self.frames,
            digest[:32],
            self._peaks.tolist(),
            (self._clipped / self.frames).tolist(),
            [spectrum.bandwidth() for spectrum in self._spectra],
            "".join(self._louder),
        )
