"""How much of a rule set comes back with other speakers and other starting weights."""

import numpy as np

from engine.corpus.splits import with_validation
from engine.dataset.contrast import fold_of
from engine.dataset.model import Contrast, Fold
from engine.network.fitting import eliminate_weights, fit_quantized, joined
from engine.network.job import learning_sets
from engine.network.shrinking import small_networks
from engine.progress import Progress, one_blas_thread, part, silent, steps_of
from engine.rules.job import rules_of_pruned
from engine.rules.options import rules_of
from engine.rules.result import Analysis, Run, Stability

RUNS = 8  # at least, and at least two seeds for each fold


def measure_stability(analysis: Analysis, progress: Progress = silent) -> Stability:
    folds = len(analysis.folds)
    repeats = max(2, -(-RUNS // folds))
    return Stability(
        tuple(
            rerun(analysis, *divmod(number, repeats), own)
            for number, own in steps_of(progress, folds * repeats, "Run")
        )
    )


def rerun(analysis: Analysis, fold: int, repeat: int, progress: Progress = silent) -> Run:
    """A fold's rules with another validation set and other starting weights, for `repeat` > 0."""
    networks, contrast, settings = analysis.networks, analysis.contrast, analysis.settings
    if repeat == 0:
        return Run(fold, 0, networks.folds[fold].quantizer, analysis.folds[fold].rules)
    random = np.random.default_rng([settings.seed, fold, repeat])
    sets = learning_sets(contrast, networks.values, _redrawn(contrast, fold, random))
    with one_blas_thread():
        quantizer, network, _ = fit_quantized(
            *sets, len(contrast.classes), settings.network, random, part(progress, 0, 0.4)
        )
        if inputs := analysis.folds[fold].inputs:
            ladder = small_networks(network, quantizer, *sets, part(progress, 0.4, 1), inputs)
            rules = rules_of(ladder[-1], quantizer, sets[0], settings.rules.rule_limit)
        else:
            pruned, _ = eliminate_weights(
                network, quantizer, *sets, settings.pruning, random, part(progress, 0.4, 0.8)
            )
            values, rest = joined(*sets)[0], part(progress, 0.8, 1)
            rules, _ = rules_of_pruned(pruned, quantizer, values, settings.rules, rest)
    return Run(fold, repeat, quantizer, rules)


def _redrawn(contrast: Contrast, fold: int, random: np.random.Generator) -> Fold:
    firsts = np.unique(contrast.stretches, return_index=True)[1]
    test = np.zeros(len(firsts), bool)
    test[contrast.stretches[contrast.frames.tokens[contrast.folds[fold].test]]] = True
    speakers = np.array(contrast.tokens.speakers)[firsts]
    return fold_of(contrast, with_validation(speakers, test, True, random))
