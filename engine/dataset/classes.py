"""Check the user's classes against the labels that the corpus has."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping

from engine.corpus.model import Corpus
from engine.dataset.presets import Classes, spell_presets, without_prosody
from engine.dataset.settings import ContrastSettings
from engine.errors import PhonoscopeError

FEWEST_TOKENS = 30  # in each class


def resolve_classes(corpus: Corpus, settings: ContrastSettings) -> Classes:
    """The chosen classes or, with none chosen, /f v/ against /s z/ in the corpus's alphabet."""
    counts = corpus.phone_counts
    if not settings.classes:
        return _default_classes(counts)
    classes = tuple(known_labels(labels, counts) for labels in settings.classes)
    if len(classes) < 2 or not all(classes):
        raise PhonoscopeError(
            "A contrast needs at least two classes, each with at least one phone."
        )
    seen: set[str] = set()
    for labels in classes:
        if shared := seen.intersection(labels):
            raise PhonoscopeError(
                f"The phone “{min(shared)}” is in more than one class. Keep it in just one."
            )
        seen.update(labels)
    return classes


def known_labels(labels: Iterable[str], counts: Mapping[str, int]) -> tuple[str, ...]:
    """The labels as the corpus stores them, each once."""
    normal = tuple(dict.fromkeys(unicodedata.normalize("NFC", label) for label in labels))
    for label in normal:
        if label not in counts:
            near = _near_labels(label, counts)
            hint = f"Did you mean {_quoted(near, ' or ')}?" if near else _commonest(counts)
            raise PhonoscopeError(f"The phone “{label}” is not in the corpus. {hint}")
    return normal


def _default_classes(counts: Mapping[str, int]) -> Classes:
    classes = spell_presets(counts)[0].classes
    if not all(classes):
        raise PhonoscopeError(
            f"There is too little speech for the default contrast, /f v/ against /s z/: each "
            f"class needs at least {FEWEST_TOKENS} tokens, and the corpus has no "
            f"{'/s z/' if classes[0] else '/f v/'}. Choose other classes. {_commonest(counts)}"
        )
    return classes


def _near_labels(label: str, counts: Mapping[str, int]) -> list[str]:
    bare = {each: _bare(each) for each in counts}
    same = [each for each in counts if bare[each] == _bare(label)]
    close = difflib.get_close_matches(_bare(label), set(bare.values()), n=4, cutoff=0.5)
    return (same or [each for form in close for each in counts if bare[each] == form])[:6]


def _bare(label: str) -> str:
    """Without case, stress, length, diacritics or the brackets of a transcription."""
    letters = unicodedata.normalize("NFD", without_prosody(label.strip("/[],")).casefold())
    return "".join(each for each in letters if not unicodedata.combining(each)).replace("ɡ", "g")


def _commonest(counts: Mapping[str, int]) -> str:
    return f"Its commonest labels are {_quoted(list(counts)[:12], ', ')}."


def _quoted(labels: list[str], between: str) -> str:
    return between.join(f"“{label}”" for label in labels)
