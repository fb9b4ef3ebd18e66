"""Train and calibrate the classifiers. The test set is only ever classified."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.fusion.adaboost import train_adaboost
from engine.fusion.classifiers import Calibration, Classifier, for_fusion
from engine.fusion.dataset import Frames, Speech
from engine.fusion.scoring import Scorer
from engine.fusion.settings import KINDS
from engine.fusion.svm import frames_a_phone, train_svm
from engine.network.training import Recipe, train_network
from engine.progress import Progress, part, silent

SLOPE_FRAMES = 2_000  # held-out frames, to fit the one slope of the SVM's sigmoid

Examples = tuple[Floats, Ints]


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Trained classifiers with their probabilities, as classifiers × frames × phones."""

    speech: Speech
    classifiers: tuple[Classifier, ...]
    validation: Floats
    test: Floats

    def scorer(self, name: str, check: Callable[[], None] = lambda: None) -> Scorer:
        """For the "validation" or the "test" set."""
        frames, phones = self.speech.sets[name], self.speech.material.phones
        return Scorer(getattr(self, name), frames.edges, frames.references, phones, check)


def train_classifiers(speech: Speech, progress: Progress = silent) -> Ensemble:
    material = speech.material
    models, phones = material.settings.models, material.phones
    training, held_out = (_examples(speech.sets[n], phones.learnt) for n in ("train", "validation"))
    trained: dict[int, Classifier] = {}
    outputs = {
        name: np.empty((len(models), len(speech.sets[name].x), len(phones.names)))
        for name in ("validation", "test")
    }
    network = None
    # Networks go first, since the paper calibrates AdaBoost against one.
    for done, index in enumerate(sorted(range(len(models)), key=lambda i: models[i] != "ann")):
        kind, step = models[index], part(progress, done / len(models), (done + 1) / len(models))
        random = np.random.default_rng(
            [material.seed, KINDS.index(kind), models[:index].count(kind)]
        )
        classifier = _train(kind, speech, training, held_out, random, part(step, 0, 0.8))
        if kind == "ann":
            network = network or classifier
        else:
            scores = classifier.scores(held_out[0], part(step, 0.8, 0.84))
            if kind == "adaboost" and network and material.settings.calibration == "paper":
                classifier = classifier.like(scores, network.probabilities(held_out[0]))
            else:
                classifier = classifier.with_temperature(
                    scores, held_out[1], part(step, 0.84, 0.85)
                )
        trained[index] = classifier
        for name, start, end in (("validation", 0.85, 0.9), ("test", 0.9, 1)):
            probabilities = classifier.probabilities(speech.sets[name].x, part(step, start, end))
            outputs[name][index] = for_fusion(probabilities, phones.learnt, len(phones.names))
    notes = (*material.notes, *_notes(speech, training[1]))
    speech = replace(speech, material=replace(material, notes=notes))
    return Ensemble(speech, tuple(trained[index] for index in sorted(trained)), **outputs)


def network_recipe(frames: int) -> Recipe:
    """More speech gets more hidden units, up to the paper's 2,000, and needs less noise."""
    return Recipe(
        hidden_units=int(np.clip(round(2.5 * frames**0.5, -1), 100, 2_000)),
        input_noise=min(0.8, 10 * frames**-0.25),
        l2=0.75 / max(frames, 10_000),
        learning_rate=0.015,
        batch=int(np.clip(frames // 80, 32, 256)),
        max_epochs=16,
        anneal=True,  # early stopping on a few speakers would keep a lucky, half-trained epoch
    )


def _examples(frames: Frames, learnt: Ints) -> Examples:
    """The frames of learnt phones, with the phones numbered as the classifiers number them."""
    known = np.isin(frames.y, learnt)
    return frames.x[known], np.searchsorted(learnt, frames.y[known])


def _train(
    kind: str,
    speech: Speech,
    training: Examples,
    held_out: Examples,
    random: np.random.Generator,
    progress: Progress,
) -> Classifier:
    count = len(speech.material.phones.learnt)
    plain = Calibration("softmax", 1.0, np.zeros(count))
    if kind == "ann":
        recipe = network_recipe(len(training[1]))
        network, _ = train_network(training, held_out, count, recipe, random, progress)
        return Classifier(network, plain)
    if kind == "adaboost":
        rounds = speech.material.settings.boosting_rounds
        return Classifier(train_adaboost(*training, count, rounds, random, progress), plain)
    some = random.permutation(len(held_out[1]))[:SLOPE_FRAMES]
    machine = train_svm(*training, count, random, progress)
    machine = machine.with_fitted_slope(held_out[0][some], held_out[1][some], progress)
    # Give the common phones back the prior that they lost when their frames were capped.
    frames = np.bincount(training[1])
    lost = np.log(frames / np.minimum(frames, frames_a_phone(training[1])))
    return Classifier(machine, replace(plain, offsets=lost))


def _notes(speech: Speech, y: Ints) -> list[str]:
    settings, notes = speech.material.settings, []
    if "svm" in settings.models and np.bincount(y).max() > (limit := frames_a_phone(y)):
        notes.append(
            f"The SVM trained on at most {limit:,} random frames of each phone: "
            f"{np.minimum(np.bincount(y), limit).sum():,} of the {len(y):,} frames."
        )
    if "adaboost" in settings.models and "ann" not in settings.models:
        notes.append("With no network to match, AdaBoost was calibrated by a fitted softmax.")
    return notes
