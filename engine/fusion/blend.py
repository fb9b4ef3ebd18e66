"""Choose a uninorm on out-of-fold probabilities, for any job that gives rows a class.

Accuracy moves in steps, so that among a thousand mixes the best is mostly the luckiest. This
search scores a mix by the probability that it gives the right classes, which every row informs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.fusion.gains import Gain, draw_clusters, paired_gain
from engine.fusion.generators import GENERATORS, uninorm
from engine.fusion.mixes import FLOOR, RANGES, SMALLEST, Trials, softmax
from engine.progress import Progress, silent

FOLDS = 5  # of groups, to score a mix on rows that did not choose it
RIVALS = 6  # classes kept in each row while searching; the rest hold next to no probability
MOST_CELLS = 48_000  # rows × classes that the search looks at
FEWEST_TRIALS, MOST_TRIALS = 240, 1_000  # for each generator
CELLS_A_GENERATOR = 6_000_000  # cells × trials, which sets the trials between those limits
CELLS_AT_ONCE = 60_000  # more would fall out of the processor's cache
UNEVENNESS_COST = 4.0  # log-likelihood, over all rows, that a unit of unevenness must gain
# Each trial is scored at these powers, and a spline gives the fine steps between them.
POWERS, FINE_POWERS = np.geomspace(0.1, 6, 9), np.geomspace(0.1, 6, 200)


@dataclass(frozen=True, eq=False)
class Blend:
    """A chosen uninorm, the search that found it, and how it fares on rows that did not choose it.

    In `searches`, a trial's `accuracy` is the geometric mean of the probability that it gives
    the right class. All other scores are shares of rows that get the right class.
    """

    mix: Trials  # a single row
    sharpness: float  # the power that calibrates the fused values
    searches: tuple[Trials, ...]  # one for each generator
    predicted: Ints  # each row's class, by a mix that was chosen without the row's group
    accuracy: float  # of `predicted`
    single_accuracies: tuple[float, ...]
    mean_accuracy: float  # of the classifiers' plain mean
    over_single: Gain  # over the best of them on these very rows, the hardest to beat
    over_mean: Gain
    group_count: int
    row_noun: str  # plural, such as "tokens"
    group_noun: str  # plural, such as "speakers"

    @property
    def names(self) -> tuple[str, ...]:
        return self.mix.classifiers

    @property
    def best_single(self) -> str:
        return self.names[int(np.argmax(self.single_accuracies))]

    def fuse(self, probabilities: Floats | Sequence[Floats]) -> Floats:
        """Calibrated probabilities, rows × classes, from classifiers × rows × classes."""
        return softmax(self.sharpness * _fused_logs(self.mix, probabilities))


def choose_blend(
    probabilities: Floats | Sequence[Floats],
    labels: Ints,
    names: Sequence[str],
    groups: Sequence[str] | np.ndarray,
    *,
    row_noun: str = "tokens",
    group_noun: str = "speakers",
    seed: int = 0,
    progress: Progress = silent,
) -> Blend:
    """The best `Blend` of out-of-fold `probabilities`, classifiers × rows × classes.

    `labels` holds each row's class, `names` each classifier's name as people read it, and
    `groups` each row's speaker, or whatever else makes rows alike. Gains have intervals from
    five groups up. It takes two or three seconds at most, plus a few passes over all rows.
    """
    values, labels = np.asarray(probabilities), np.asarray(labels)
    if values.ndim != 3 or values.shape[:2] != (len(names), len(labels)) or not len(labels):
        raise ValueError("The probabilities must be classifiers × rows × classes, with a row.")
    if not np.isfinite(values).all():
        raise ValueError("The probabilities must be finite.")
    random = np.random.default_rng(seed)
    group_of = np.unique(np.asarray(groups), return_inverse=True)[1]
    fold_of = _folds(group_of, random)
    searched = random.permutation(len(labels))[: MOST_CELLS // min(RIVALS, values.shape[2])]
    cells = _right_class_and_rivals(values[:, searched], labels[searched])
    in_fold = np.eye(fold_of.max() + 1, dtype=np.float32)[fold_of[searched]]
    count = int(np.clip(CELLS_A_GENERATOR // cells[0].size, FEWEST_TRIALS, MOST_TRIALS))
    drawn = [_draw(generator, tuple(names), count, random) for generator in GENERATORS]
    fits = []  # for each generator, trials × powers × folds
    for index, trials in enumerate(drawn):
        parts, step = [], max(1, CELLS_AT_ONCE // cells[0].size)
        for start in range(0, count, step):
            progress(0.9 * (index + start / count) / len(drawn), "Weighing the classifiers")
            logs = _trial_logs(trials.take(slice(start, start + step)), cells)
            parts.append(_log_likelihoods(logs) @ in_fold)
        fits.append(np.concatenate(parts))

    def choose(folds: Ints) -> tuple[Trials, tuple[Trials, ...]]:
        rows = max(float(in_fold[:, folds].sum()), 1.0)
        searches = tuple(
            _scored(trials, _between_powers(fit[..., folds].sum(axis=2)).max(axis=1) / rows, rows)
            for trials, fit in zip(drawn, fits, strict=True)
        )
        return _winner(searches, rows), searches

    every_fold = np.arange(in_fold.shape[1])
    predicted = np.empty(len(labels), np.int32)
    for fold in every_fold:
        progress(0.9 + 0.1 * fold / len(every_fold), "Checking the weights")
        rows, (mix, _) = fold_of == fold, choose(np.delete(every_fold, fold))
        predicted[rows] = _fused_logs(mix, values[:, rows]).argmax(axis=1)
    mix, searches = choose(every_fold)
    right, singles = predicted == labels, values.argmax(axis=2) == labels
    by_mean = values.mean(axis=0).argmax(axis=1) == labels
    sizes = np.bincount(group_of)
    draws = draw_clusters(len(sizes), seed)

    def gain(rival: np.ndarray) -> Gain:
        saved = np.bincount(group_of, right.astype(int) - rival).astype(int)
        return paired_gain(saved, sizes, draws)

    return Blend(
        mix=mix,
        sharpness=_calibrate(mix, values[:, searched], labels[searched]),
        searches=searches,
        predicted=predicted,
        accuracy=float(right.mean()),
        single_accuracies=tuple(singles.mean(axis=1).tolist()),
        mean_accuracy=float(by_mean.mean()),
        over_single=gain(singles[singles.sum(axis=1).argmax()]),
        over_mean=gain(by_mean),
        group_count=len(sizes),
        row_noun=row_noun,
        group_noun=group_noun,
    )


def _folds(group_of: Ints, random: np.random.Generator) -> Ints:
    """Each row's fold. A lone group is cut into stretches, since neighbouring rows are alike."""
    if group_of.max() == 0:
        return np.arange(len(group_of)) * min(FOLDS, len(group_of)) // len(group_of)
    return (random.permutation(group_of.max() + 1) % FOLDS)[group_of]


def _right_class_and_rivals(values: Floats, labels: Ints) -> Floats:
    """Classifiers × classes × rows: the right class first, then the likeliest others."""
    strength = values.mean(axis=0)
    strength[np.arange(len(labels)), labels] = np.inf
    kept = np.argsort(-strength, axis=1, kind="stable")[None, :, :RIVALS]
    cells = np.take_along_axis(values, kept, axis=2).transpose(0, 2, 1)
    return np.clip(np.ascontiguousarray(cells, np.float32), FLOOR, 1 - FLOOR)


def _draw(
    generator: str, names: tuple[str, ...], count: int, random: np.random.Generator
) -> Trials:
    def parameter(name: str) -> Floats:
        if name not in GENERATORS[generator]:
            return np.ones(count)
        low, high = np.log(RANGES[name])
        return np.exp(random.uniform(low, high, count))

    weights = random.dirichlet(np.ones(len(names)), count)
    # With many classifiers, no random draw comes near equal weights or a lone classifier.
    weights[0] = 1 / len(names)
    weights[1 : len(names) + 1] = 0.97 * np.eye(len(names)) + 0.03 / len(names)
    signs = random.choice([-1, 1], count) if "alpha" in GENERATORS[generator] else 1
    return Trials(
        generator,
        "fixed",
        names,
        caution=0.0,
        weights=weights,
        alpha=signs * parameter("alpha"),
        gamma=parameter("gamma"),
        nu=np.full(count, 0.5),
        penalty=np.zeros(count),
        accuracy=np.full(count, np.nan),
        exact=np.ones(count, bool),
    )


def _fused_logs(mix: Trials, probabilities: Floats | Sequence[Floats]) -> Floats:
    """The logarithm of one trial's unscaled values, rows × classes."""
    values = [np.clip(np.asarray(each, np.float64), FLOOR, 1 - FLOOR) for each in probabilities]
    fused = uninorm(mix.generator, values, mix.weights[0], alpha=mix.alpha[0], gamma=mix.gamma[0])
    return np.log(np.maximum(fused, SMALLEST))


def _trial_logs(trials: Trials, cells: Floats) -> Floats:
    """As `_fused_logs`, but trials × classes × rows, with each row's largest at 0."""
    *weights, alpha, gamma = (
        each.astype(np.float32)[:, None, None]
        for each in (*trials.weights.T, trials.alpha, trials.gamma)
    )
    fused = uninorm(trials.generator, list(cells), weights, alpha=alpha, gamma=gamma)
    logs = np.log(np.maximum(fused, SMALLEST))
    return logs - logs.max(axis=1, keepdims=True)


def _log_likelihoods(logs: Floats) -> Floats:
    """Of the right class, trials × `POWERS` × rows."""
    found = []
    for power in POWERS.tolist():
        sharpened = power * logs
        odds = np.exp(np.maximum(sharpened, -50))  # smaller numbers are slow to compute with
        found.append(sharpened[:, 0] - np.log(odds.sum(axis=1)))
    return np.stack(found, axis=1)


def _between_powers(sums: Floats) -> Floats:
    """From trials × `POWERS` to trials × `FINE_POWERS`. A weak pull to 1 matters on few rows."""
    from scipy.interpolate import CubicSpline

    spline = CubicSpline(np.log(POWERS), np.eye(len(POWERS)))(np.log(FINE_POWERS))
    return np.minimum(sums @ spline.T, 0) - np.log(FINE_POWERS) ** 2


def _calibrate(mix: Trials, values: Floats, labels: Ints) -> float:
    logs, rows = _fused_logs(mix, values), np.arange(len(labels))
    logs[rows, 0], logs[rows, labels] = logs[rows, labels], logs[rows, 0]
    fit = _log_likelihoods((logs - logs.max(axis=1, keepdims=True)).T[None]).sum(axis=2)
    return float(FINE_POWERS[_between_powers(fit).argmax()])


def _scored(trials: Trials, mean_logs: Floats, rows: float) -> Trials:
    scores = np.exp(mean_logs.astype(np.float64))
    return replace(trials, accuracy=scores, caution=float(scores.max()) * UNEVENNESS_COST / rows)


def _winner(searches: tuple[Trials, ...], rows: float) -> Trials:
    """A generator's parameter must gain one unit of log-likelihood, as in Akaike's rule."""
    winners = [each.take([each.winner]) for each in searches]
    return max(winners, key=lambda own: own.merit[0] * np.exp(-len(own.parameters(0)) / rows))
