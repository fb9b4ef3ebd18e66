"""The fusion job: train the classifiers, search on the validation set, and only then test."""

import numpy as np

from engine.corpus.model import Corpus
from engine.fusion.dataset import gather_speech
from engine.fusion.generators import GENERATORS
from engine.fusion.request import FusionRequest
from engine.fusion.result import MEAN, STACKING, UNWEIGHTED_PRODUCT, Contender, FusionResult, System
from engine.fusion.search import OnTrials, search
from engine.fusion.stacking import fit_stacking
from engine.fusion.training import Ensemble, train_classifiers
from engine.progress import Progress, one_blas_thread, part, silent

TRAINED_AT = 0.65  # of the progress bar


def run_fusion(
    corpus: Corpus,
    settings: FusionRequest,
    progress: Progress = silent,
    on_trials: OnTrials | None = None,
) -> FusionResult:
    """`on_trials` gets a generator's trials so far, each time that the search has scored more."""
    ensemble = train_ensemble(corpus, settings, part(progress, 0, TRAINED_AT))
    return fuse_ensemble(ensemble, part(progress, TRAINED_AT, 1), on_trials)


@one_blas_thread()
def train_ensemble(
    corpus: Corpus, settings: FusionRequest, progress: Progress = silent
) -> Ensemble:
    settings.fusion.check_enough_models()
    speech = gather_speech(corpus, settings, part(progress, 0, 0.08))
    return train_classifiers(speech, part(progress, 0.08, 1))


@one_blas_thread()
def fuse_ensemble(
    ensemble: Ensemble, progress: Progress = silent, on_trials: OnTrials | None = None
) -> FusionResult:
    material, reporter = ensemble.speech.material, _Reporter(progress)
    validation, test = (ensemble.scorer(name, reporter.again) for name in ("validation", "test"))
    searches = []
    for index, generator in enumerate(GENERATORS):
        step = part(reporter, 0.2 * index, 0.2 * (index + 1))
        step(0, f"Searching {generator}")
        random = np.random.default_rng([material.seed, index])
        searches.append(search(generator, validation, material.settings, random, step, on_trials))
    reporter(0.8, "Fitting the stacking baseline")
    labels = ensemble.speech.sets["validation"].y
    coefficients = fit_stacking(ensemble.validation, labels, reporter.again)
    contenders = [
        *(Contender(name, "single", index) for index, name in enumerate(material.settings.names)),
        Contender(MEAN, "baseline"),
        Contender(UNWEIGHTED_PRODUCT, "baseline"),
        Contender(STACKING, "baseline", coefficients=coefficients),
        *(Contender(own.generator, "uninorm", mix=own.take([own.winner])) for own in searches),
    ]
    systems = []
    for index, contender in enumerate(contenders):
        reporter(0.82 + 0.18 * index / len(contenders), f"Scoring {contender.name}")
        if (mix := contender.mix) is None:
            penalty, accuracy = validation.tune_penalty(contender)
        else:
            penalty, accuracy = float(mix.penalty[0]), float(mix.accuracy[0])
        systems.append(System(contender, penalty, accuracy, test.alignment(contender, penalty)))
    return FusionResult(material, ensemble.classifiers, tuple(systems), tuple(searches))


class _Reporter:
    """A progress callback that can repeat its last report, as a chance to cancel."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._last = progress, (0.0, "")

    def __call__(self, fraction: float, message: str) -> None:
        self._last = fraction, message
        self.again()

    def again(self) -> None:
        self._progress(*self._last)
