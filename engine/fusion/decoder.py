"""Viterbi decoding with a minimum duration and an insertion penalty, and no language model."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints

SHORTEST_PHONE = 3  # frames
NOTHING = -1


@dataclass(frozen=True, eq=False)
class Paths:
    """Best paths side by side, as segments × paths. A short path is padded at its start."""

    phones: Ints  # NOTHING in the padding
    starts: Ints
    ends: Ints  # one past the last frame


def decode(scores: Floats, penalties: Floats) -> Paths:
    """Cut the frames into phones so that the sum of scores, less a penalty a phone, is highest.

    `scores` holds log probabilities as frames × paths × phones; a constant added to a frame
    changes nothing. With one entry on the middle axis, all the `penalties` share the scores.
    """
    frames, count = len(scores), len(penalties)
    shortest = min(SHORTEST_PHONE, frames)
    totals = np.zeros((frames + 1, *scores.shape[1:]))
    np.cumsum(scores, axis=0, out=totals[1:])
    # A phone from s to t scores totals[t] − totals[s], so each phone need only remember the
    # start s that makes best[s] − totals[s] highest.
    opening = np.full((count, scores.shape[2]), -np.inf)
    opened_at = np.zeros(opening.shape, np.intp)
    best = np.full((frames + 1, count), -np.inf)
    best[0] = 0
    last_phone = np.full(best.shape, NOTHING)
    last_start = np.zeros(best.shape, np.intp)
    row_starts = np.arange(count) * scores.shape[2]
    for end in range(shortest, frames + 1):
        start = end - shortest
        candidate = best[start, :, None] - totals[start]
        np.putmask(opened_at, candidate > opening, start)
        np.maximum(opening, candidate, out=opening)
        closing = opening + totals[end]
        last_phone[end] = closing.argmax(axis=1)
        winners = row_starts + last_phone[end]
        best[end] = closing.take(winners) - penalties
        last_start[end] = opened_at.take(winners)
    return trace_back(last_phone, last_start)


def trace_back(last_phone: Ints, last_start: Ints) -> Paths:
    """Follow each path from the last boundary to the first. Both are boundaries × paths."""
    paths = np.arange(last_phone.shape[1])
    end = np.full(len(paths), len(last_phone) - 1)
    segments = []
    while end.any():
        start = last_start[end, paths]
        segments.append((last_phone[end, paths], start, end))
        end = start
    return Paths(*np.array(segments[::-1]).transpose(1, 0, 2))


def scored_strings(phones: Ints, unscored: int = NOTHING) -> tuple[Ints, Ints]:
    """Merge repeats and drop `unscored`. Returns the strings, padded at the end, and lengths."""
    keep = (phones != NOTHING) & (phones != unscored)
    keep[1:] &= phones[1:] != phones[:-1]
    lengths = keep.sum(axis=0)
    strings = np.full((lengths.max(), phones.shape[1]), NOTHING, np.int16)
    strings[np.cumsum(keep, axis=0)[keep] - 1, np.nonzero(keep)[1]] = phones[keep]
    return strings, lengths


def scored_string(phones: Ints, unscored: int = NOTHING) -> Ints:
    """One string of phones, with repeats merged and `unscored` dropped."""
    return scored_strings(phones.reshape(-1, 1), unscored)[0][:, 0]
