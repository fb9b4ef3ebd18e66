"""Which class each label of the corpus is scored as."""

from collections.abc import Iterable

from engine.corpus.model import Corpus
from engine.dataset.classes import resolve_classes
from engine.errors import PhonoscopeError
from engine.fusion.decoder import NOTHING
from engine.fusion.request import FusionRequest

MOST_PHONES = 200
OTHER = "(other phones)"

# Lee and Hon's folding of TIMIT's 61 labels into 39. It leaves out the glottal stop, q.
_FOLDED = {
    "aa": "ao",
    "ah": "ax ax-h",
    "er": "axr",
    "hh": "hv",
    "ih": "ix",
    "l": "el",
    "m": "em",
    "n": "en nx",
    "ng": "eng",
    "sh": "zh",
    "uw": "ux",
    "sil": "bcl dcl gcl pcl tcl kcl h# pau epi",
}
_TIMIT39 = {label: phone for phone, labels in _FOLDED.items() for label in labels.split()}


def number_labels(
    corpus: Corpus, settings: FusionRequest
) -> tuple[tuple[str, ...], dict[str, int]]:
    """The names of the classes, and the class of each label: NOTHING where it is left out."""
    labels = corpus.phone_counts
    if settings.fusion.scope == "contrast":
        classes = resolve_classes(corpus, settings.contrast)
        index = {label: number for number, own in enumerate(classes) for label in own.labels}
        names = (*(own.key for own in classes), OTHER)
        return names, {label: index.get(label, len(classes)) for label in labels}
    mapped = map_labels(labels, settings.fusion.phone_map)
    names = tuple(sorted({phone for phone in mapped.values() if phone}))
    if len(names) > MOST_PHONES:
        raise PhonoscopeError(
            f"The corpus has {len(names):,} different labels, and fusion handles at most "
            f"{MOST_PHONES}. Check that the tier holds phones and not words, or merge labels."
        )
    return names, {label: names.index(each) if each else NOTHING for label, each in mapped.items()}


def map_labels(labels: Iterable[str], phone_map: str) -> dict[str, str]:
    """Each label's phone; an empty one is left out."""
    return {label: _map_label(label, phone_map) for label in labels}


def _map_label(label: str, phone_map: str) -> str:
    if phone_map == "none":
        return label
    unstressed = label.rstrip("012").strip("ˈˌ") or label
    if phone_map == "no-stress":
        return unstressed
    lower = unstressed.lower()
    return "" if lower == "q" else _TIMIT39.get(lower, lower)
