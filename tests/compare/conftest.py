import shutil

import pytest

from resources import EXAMPLE_CORPUS
from tests.window.fixtures import answers, new_window, no_leaks  # noqa: F401


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    """Twelve sentences of each speaker of the example."""
    folder = tmp_path_factory.mktemp("small") / "small"
    for speaker in filter(lambda path: path.is_dir(), EXAMPLE_CORPUS.iterdir()):
        (folder / speaker.name).mkdir(parents=True)
        for path in sorted(speaker.iterdir())[:24]:
            shutil.copy(path, folder / speaker.name)
    return folder
