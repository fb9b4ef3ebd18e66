"""The Network and Pruning stages: fit on each fold, and only then score on its test frames."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.dataset.accuracy import Accuracy, measure_accuracy, measure_over_folds, percent
from engine.dataset.model import Contrast, Dataset, Fold
from engine.network.baselines import baseline_predictions
from engine.network.cuts import mutual_information
from engine.network.fitting import (
    Labelled,
    curve_beyond,
    eliminate_weights,
    fit_continuous,
    fit_quantized,
)
from engine.network.result import MODEL_NAMES, Networks, PrunedFold, Pruning, TrainedFold
from engine.network.settings import NetworkSettings, PruningSettings
from engine.network.shrinking import small_networks
from engine.progress import Progress, one_blas_thread, part, silent, steps_of

NOTABLE_LEAD = 0.02
NO_BETTER_THAN_GUESSING = (
    "Nothing found: on the test speech the network does no better than guessing. "
    "Do not read anything into the rules."
)


def train_networks(
    dataset: Dataset, settings: NetworkSettings, progress: Progress = silent
) -> Networks:
    """Each fold's quantizer and network, with their scores on its test rows."""
    contrast = dataset.contrast
    with one_blas_thread():
        folds, predictions = zip(
            *(
                _train_fold(dataset, index, settings, own)
                for index, own in steps_of(progress, len(contrast.folds), "Fold")
            ),
            strict=True,
        )
    accuracy = {
        name: measure_over_folds(contrast, [each[name] for each in predictions])
        for name in predictions[0]
    }
    return Networks(settings, dataset, folds, accuracy, _warnings(accuracy))


def prune_networks(
    networks: Networks, settings: PruningSettings, progress: Progress = silent
) -> Pruning:
    """Each fold's network after weight elimination, and its ladder of small networks."""
    with one_blas_thread():
        folds, predictions = zip(
            *(
                _prune_fold(networks, index, settings, own)
                for index, own in steps_of(progress, len(networks.folds), "Fold")
            ),
            strict=True,
        )
    accuracy = measure_over_folds(networks.contrast, list(predictions))
    return Pruning(settings, networks, folds, accuracy)


def learning_sets(contrast: Contrast, values: Floats, fold: Fold) -> tuple[Labelled, Labelled]:
    """The training and validation sets: all that any choice may rest on."""
    y = contrast.row_classes
    return (values[fold.train], y[fold.train]), (values[fold.validation], y[fold.validation])


def _warnings(accuracy: dict[str, Accuracy]) -> tuple[str, ...]:
    if not (accuracy["continuous"].beats_guessing or accuracy["quantized"].beats_guessing):
        return (NO_BETTER_THAN_GUESSING,)
    scores = {name: each.frames.value or 0 for name, each in accuracy.items()}
    return tuple(
        f"A simpler model beats the network here. {MODEL_NAMES[name]}: {percent(scores[name])}, "
        f"against {percent(scores['continuous'])}."
        for name in ("logistic", "tree")
        if scores[name] > scores["continuous"] + NOTABLE_LEAD
    )


def _train_fold(
    dataset: Dataset, index: int, settings: NetworkSettings, progress: Progress
) -> tuple[TrainedFold, dict[str, Ints]]:
    contrast, values = dataset.contrast, dataset.x
    fold, classes = contrast.folds[index], len(contrast.classes)
    random = np.random.default_rng([contrast.seed, index])
    training, validation = learning_sets(contrast, values, fold)
    quantizer, network, curve = fit_quantized(
        training, validation, classes, settings, random, part(progress, 0, 0.45)
    )
    standard = (values - training[0].mean(axis=0)) / np.maximum(training[0].std(axis=0), 1e-6)
    scaled, scaled_validation = learning_sets(contrast, standard, fold)
    continuous, continuous_curve = fit_continuous(
        scaled, scaled_validation, classes, settings, random, part(progress, 0.45, 0.8)
    )
    progress(0.8, "Fitting simpler models to compare with")
    predictions = {
        "continuous": continuous.predict(standard[fold.test]),
        "quantized": network.predict(quantizer.encode(values[fold.test])),
        **baseline_predictions(*scaled, standard[fold.test], contrast.seed),
    }
    trained = TrainedFold(
        quantizer,
        network,
        curves={"continuous": continuous_curve, "quantized": curve},
        accuracy={
            name: measure_accuracy(contrast, fold.test, said) for name, said in predictions.items()
        },
        information=mutual_information(quantizer, *training),
    )
    return trained, predictions


def _prune_fold(
    networks: Networks, index: int, settings: PruningSettings, progress: Progress
) -> tuple[PrunedFold, Ints]:
    fold, trained = networks.contrast.folds[index], networks.folds[index]
    sets = learning_sets(networks.contrast, networks.dataset.x, fold)
    random = np.random.default_rng([networks.contrast.seed, index])
    pruned, curve = eliminate_weights(
        trained.network, trained.quantizer, *sets, settings, random, part(progress, 0, 0.7)
    )
    beyond = curve_beyond(pruned, (networks.binary_inputs(index, fold.validation), sets[1][1]))
    removed, validation_accuracy = np.array(curve + beyond).T.copy()
    ladder = small_networks(trained.network, trained.quantizer, *sets, part(progress, 0.7, 1))
    predicted = pruned.predict(networks.binary_inputs(index, fold.test))
    accuracy = measure_accuracy(networks.contrast, fold.test, predicted)
    return (
        PrunedFold(pruned, accuracy, removed, validation_accuracy, len(curve) - 1, ladder),
        predicted,
    )
