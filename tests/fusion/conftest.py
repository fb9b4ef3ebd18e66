from dataclasses import replace

import pytest

from engine.corpus.scan import open_corpus
from engine.fusion.job import fuse_ensemble, train_ensemble
from engine.fusion.request import FusionRequest
from engine.fusion.settings import FusionSettings
from resources import EXAMPLE_CORPUS
from tests.window.fixtures import answers, new_window, no_leaks  # noqa: F401


def small(**changes):
    """Settings for a run of a few seconds."""
    sizes = {"models": ("ann", "ann"), "trials": 20, "training_frames": 2000, "boosting_rounds": 40}
    return FusionRequest(fusion=FusionSettings(**sizes | changes))


@pytest.fixture(scope="session")
def corpus():
    """Six recordings of each of the example's speakers."""
    whole = open_corpus(EXAMPLE_CORPUS)
    kept = [[r for r in whole.recordings if r.speaker == name][:6] for name in whole.speakers]
    return replace(whole, recordings=tuple(each for own in kept for each in own))


@pytest.fixture(scope="session")
def ensemble(corpus):
    return train_ensemble(corpus, small(models=("svm", "ann", "adaboost"), trials=300))


@pytest.fixture(scope="session")
def result(ensemble):
    return fuse_ensemble(ensemble)
