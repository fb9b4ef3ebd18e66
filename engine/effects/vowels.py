"""A class for each vowel of a corpus."""

from collections import defaultdict

from engine.corpus.model import Corpus
from engine.dataset.query import ClassSpec
from engine.features.phonetics import phone_kinds


def vowel_classes(corpus: Corpus) -> tuple[ClassSpec, ...]:
    found = defaultdict(list)
    for label, kind in sorted(phone_kinds(corpus.phone_counts).items()):
        if kind == "vowel":
            found[label.rstrip("012")].append(label)
    return tuple(
        ClassSpec(tuple(labels), name if len(labels) > 1 else "") for name, labels in found.items()
    )
