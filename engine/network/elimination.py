"""Weight elimination: drop each weight in turn, and put it back if accuracy suffers.

The result is that of a whole forward pass for each weight. But one weight touches one hidden
unit, on only the frames where its input is on, so only that much is computed again.
"""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.network.mlp import Network, sigmoid
from engine.progress import Progress, silent


class Eliminator:
    """Prunes a copy of `network`, judged on the binary inputs `x` with the classes `y`."""

    def __init__(self, network: Network, x: Bools, y: Ints) -> None:
        self.network = network = network.in_double_precision()
        self._rows = [np.flatnonzero(column) for column in x.T]
        self._sums = np.ascontiguousarray((x @ network.w1 + network.b1).T)  # hidden × frames
        self._hidden = sigmoid(self._sums)
        # A frame is right while its true class leads each rival.
        count = len(network.b2)
        self._truth, self._rivals = y, (y + np.arange(1, count)[:, None]) % count
        self._margins = self._lead(self._hidden.T @ network.w2 + network.b2)  # rivals × frames
        self._right = self._margins.min(axis=0) > 0
        self.correct = self.correct_at_start = int(np.count_nonzero(self._right))
        self._pull = [self._lead_of(weights) for weights in network.w2]

    def run(self, allowance: float, progress: Progress = silent) -> Iterator[int]:
        """Prune until a pass removes nothing, yielding the count of weights left as they go.

        `allowance` is how many frames fewer than the unpruned network may be right.
        """
        left = self.network.weight_count
        for number in range(1, left + 2):
            before, weights = left, self._smallest_first()
            for place, (layer, source, target) in enumerate(weights):
                if place % 256 == 0:
                    share = 1 - 0.3 ** (number - 1 + place / len(weights))
                    progress(share, f"Pruning: {left:,} weights left")
                least = self.correct_at_start - allowance
                drop = self._drop_input_weight if layer == 0 else self._drop_output_weight
                if drop(source, target, least):
                    left -= 1
                    yield left
            if left == before:
                return

    def _smallest_first(self) -> list[list[int]]:
        layers = (self.network.w1, self.network.w2)
        places = [np.insert(np.argwhere(w), 0, layer, axis=1) for layer, w in enumerate(layers)]
        sizes = np.concatenate([np.abs(w[w != 0]) for w in layers])
        return np.concatenate(places)[np.argsort(sizes, kind="stable")].tolist()

    def _drop_input_weight(self, source: int, unit: int, least: float) -> bool:
        rows = self._rows[source]
        sums = self._sums[unit].take(rows) - self.network.w1[source, unit]
        hidden = sigmoid(sums)
        margins = self._pull[unit].take(rows, axis=1)
        margins *= hidden - self._hidden[unit].take(rows)
        margins += self._margins.take(rows, axis=1)
        right = (margins[0] if len(margins) == 1 else margins.min(axis=0)) > 0
        change = np.count_nonzero(right) - np.count_nonzero(self._right.take(rows))
        if self.correct + change < least:
            return False
        self.network.w1[source, unit] = 0
        self._sums[unit][rows], self._hidden[unit][rows], self._right[rows] = sums, hidden, right
        for stored, new in zip(self._margins, margins, strict=True):
            stored[rows] = new
        self.correct += int(change)
        return True

    def _drop_output_weight(self, unit: int, output: int, least: float) -> bool:
        weights = self.network.w2[unit].copy()
        weights[output] = 0
        pull = self._lead_of(weights)
        margins = self._margins + (pull - self._pull[unit]) * self._hidden[unit]
        right = margins.min(axis=0) > 0
        if np.count_nonzero(right) < least:
            return False
        self.network.w2[unit], self._pull[unit] = weights, pull
        self._margins, self._right, self.correct = margins, right, int(np.count_nonzero(right))
        return True

    def _lead(self, logits: Floats) -> Floats:
        frames = np.arange(len(logits))
        return logits[frames, self._truth] - logits[frames, self._rivals]

    def _lead_of(self, weights: Floats) -> Floats:
        """How much a fully active unit with these output weights adds to each margin."""
        return weights[self._truth] - weights[self._rivals]
