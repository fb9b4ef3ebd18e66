"""The search's screen: decode many mixes at once, among the segments that a few mixes chose.

Nearly all of a recording's frames × phones never lie on any best path. A lattice keeps the two
or three phones a frame that do, so a trial fuses a twentieth of the values and compares a few
segments at each boundary.
"""

import numpy as np

from engine.arrays import Floats, Ints
from engine.fusion.decoder import NOTHING, Paths, trace_back


class Lattice:
    """The segments of some paths through one recording, and every way to chain them."""

    def __init__(self, found: list[Paths]) -> None:
        from scipy.sparse import csr_array

        segments = np.concatenate(
            [np.stack([each.ends, each.starts, each.phones], -1).reshape(-1, 3) for each in found]
        )
        ends, starts, self._phones = np.unique(segments[segments[:, 2] != NOTHING], axis=0).T
        self._boundaries: Ints = np.union1d(starts, ends)
        self._origins = np.searchsorted(self._boundaries, np.asarray(starts))
        self._first_ending: Ints = ends.searchsorted(self._boundaries, side="right")

        offsets = np.r_[0, np.cumsum(ends - starts)]
        owners = np.repeat(np.arange(len(ends)), ends - starts)
        frames = starts[owners] + np.arange(offsets[-1]) - offsets[owners]
        width = self._phones.max() + 1
        cells, members = np.unique(frames * width + self._phones[owners], return_inverse=True)
        self.cell_frames, self.cell_phones = np.divmod(cells, width)
        self._sums = csr_array((np.ones(len(members), np.float32), members, offsets))

    def decode(self, cell_scores: Floats, penalties: Floats) -> Paths:
        """As the full decoder, from log probabilities as cells × paths."""
        scores = self._sums @ cell_scores
        scores -= penalties.astype(scores.dtype)
        best = np.zeros((len(self._boundaries), len(penalties)), scores.dtype)
        chosen = np.zeros(best.shape, np.intp)
        for boundary in range(1, len(best)):
            first, last = self._first_ending[boundary - 1 : boundary + 1]
            candidates = best[self._origins[first:last]] + scores[first:last]
            candidates.max(axis=0, out=best[boundary])
            # Several times faster than argmax across rows.
            numbers = np.arange(first, last, dtype=np.int32)[:, None]
            chosen[boundary] = ((candidates == best[boundary]) * numbers).max(axis=0)
        last_phone, last_start = self._phones[chosen], self._origins[chosen]
        last_phone[0], last_start[0] = NOTHING, 0
        paths = trace_back(last_phone, last_start)
        return Paths(paths.phones, self._boundaries[paths.starts], self._boundaries[paths.ends])
