"""The dataset of a contrast, whatever its rows are."""

from engine.corpus.model import Corpus
from engine.dataset.edits import Edits
from engine.dataset.frame_rows import frame_dataset
from engine.dataset.model import Contrast, Dataset
from engine.errors import PhonoscopeError
from engine.features.settings import FeatureSettings, MeasureSettings
from engine.progress import Progress, silent


def dataset_of(
    corpus: Corpus,
    contrast: Contrast,
    features: FeatureSettings,
    measures: MeasureSettings,
    edits: Edits,
    progress: Progress = silent,
) -> Dataset:
    """The values of the contrast's frames or tokens."""
    if contrast.unit == "token":
        raise PhonoscopeError("Rules are found on frames only.")
    return frame_dataset(corpus, contrast, features, progress)
