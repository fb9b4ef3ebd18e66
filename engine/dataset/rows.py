"""The dataset of a contrast, whatever its rows are."""

from engine.corpus.model import Corpus
from engine.dataset.edits import Edits
from engine.dataset.frame_rows import frame_dataset
from engine.dataset.model import Contrast, Dataset
from engine.dataset.token_rows import token_dataset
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
        return token_dataset(corpus, contrast, features, measures, edits, progress)
    return frame_dataset(corpus, contrast, features, progress)
