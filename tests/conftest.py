import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

CORPORA = Path(__file__).parents[2] / "shared" / "corpora"


def pytest_runtest_setup(item):
    if item.get_closest_marker("corpora") and not CORPORA.is_dir():
        pytest.skip("the real corpora are not beside the project")


@pytest.fixture(scope="session")
def corpora():
    return CORPORA


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keep caches, logs and recent projects out of the real user's folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHONOSCOPE_HOME", str(tmp_path_factory.mktemp("home")))
        yield
