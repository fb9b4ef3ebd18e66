"""Cut recordings into pieces of bounded length, and line their frames up with their labels."""

import math

import numpy as np

from engine.arrays import Floats, Ints
from engine.corpus.model import Recording
from engine.features.frames import FRAMES_PER_SECOND, frame_count, frame_times
from engine.fusion.decoder import NOTHING, scored_string
from engine.fusion.result import PhoneSet, Piece

LONGEST_WHOLE = 40 * FRAMES_PER_SECOND
PIECE_FRAMES = 20 * FRAMES_PER_SECOND
CONTEXT = np.array([-8, -5, -2, 0, 2, 5, 8])  # the frames that a classifier sees, from its own


def cut(recording: Recording) -> list[tuple[Piece, int]]:
    """Each piece with its number of labelled frames. A long recording is cut between phones."""
    times = frame_times(frame_count(recording.audio.seconds))
    frames, tokens = labelled_frames(recording, times)
    if not len(frames):
        return []
    parts = math.ceil(len(frames) / PIECE_FRAMES) if len(frames) > LONGEST_WHOLE else 1
    even = np.arange(1, parts) * len(frames) // parts
    token_starts = np.searchsorted(tokens, tokens[even])
    # Only a label that lasts over two seconds, which is no phone, is ever divided.
    between = even - token_starts <= 2 * FRAMES_PER_SECOND
    cuts = np.where(between, token_starts, even)
    cut_times = np.where(between, recording.phones.starts[tokens[even]], times[frames[even]])
    edges = [0.0, *cut_times.tolist(), recording.audio.seconds]
    return [
        (Piece(recording.key, recording.speaker, edges[index], edges[index + 1]), size)
        for index, size in enumerate(np.diff([0, *cuts, len(frames)]).tolist())
    ]


def labelled_frames(
    recording: Recording, times: Floats, start: float = 0.0, end: float = np.inf
) -> tuple[Ints, Ints]:
    """The frames from `start` to `end` whose centres lie in a label, and the token of each."""
    frames = np.arange(*np.searchsorted(times, [start, end]))
    tokens = np.searchsorted(recording.phones.starts, times[frames], "right") - 1
    inside = times[frames] < np.r_[recording.phones.ends, -np.inf][tokens]
    return frames[inside], tokens[inside]


def phones_in(recording: Recording, piece: Piece, of_label: dict[str, int]) -> tuple[Ints, Ints]:
    """The phone of each token in the piece, and its number of frames, which can be 0."""
    spoken = recording.phones
    own = np.flatnonzero((spoken.ends > piece.start) & (spoken.starts < piece.end))
    edges = np.clip([spoken.starts[own], spoken.ends[own]], piece.start, piece.end)
    first, stop = np.ceil(edges * FRAMES_PER_SECOND - 0.5).astype(np.intp)
    return np.array([of_label.get(spoken.labels[i], NOTHING) for i in own], np.intp), stop - first


def reference_string(recording: Recording, piece: Piece, phones: PhoneSet) -> Ints:
    spoken, _ = phones_in(recording, piece, phones.of_label)
    return scored_string(spoken[spoken != NOTHING], phones.unscored)


def windows(mfcc: Floats, frames: Ints) -> Floats:
    """frames × context × coefficients; the first and last frames stand in past the ends."""
    return mfcc[np.clip(frames[:, None] + CONTEXT, 0, len(mfcc) - 1)]


def as_inputs(unscaled: Floats, scaling: Floats) -> Floats:
    """Windows scaled by a speaker's mean and spread, as frames × inputs."""
    scaled = ((unscaled - scaling[0]) / scaling[1]).astype(np.float32)
    return scaled.reshape(len(scaled), math.prod(scaled.shape[1:]))
