import pytest

from engine.corpus.scan import open_corpus
from engine.dataset.edits import Edits
from engine.dataset.settings import ContrastSettings
from engine.effects.job import describe_tokens
from engine.features.settings import ConditionSettings, MeasureSettings
from resources import EXAMPLE_CORPUS
from tests.window.fixtures import answers, new_window, no_leaks  # noqa: F401


@pytest.fixture(scope="session")
def example():
    return open_corpus(EXAMPLE_CORPUS)


@pytest.fixture(scope="session")
def measure(example):
    """Measures some classes of the example, or of another corpus."""

    def run(*classes, corpus=example, condition="clean", **others):
        contrast, signal = ContrastSettings(classes, **others), ConditionSettings(condition)
        return describe_tokens(corpus, contrast, Edits(), MeasureSettings(), signal, 0)

    return run
