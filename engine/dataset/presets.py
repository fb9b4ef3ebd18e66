"""Ready-made contrasts, spelled in whatever alphabet a corpus uses."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from engine.corpus.model import Corpus
from engine.dataset.columns import speaker_columns
from engine.dataset.query import ClassSpec, Match
from engine.dataset.settings import MOST_CLASSES
from engine.features.phonetics import phone_kinds
from resources import RESOURCES

ALPHABETS = ("ipa", "timit", "arpabet", "sampa")
LENGTH_MARKS = "ːˑ:"
# Grave, acute, circumflex, macron, caron, their doubles and contours, and a closing apostrophe,
# except where they make another consonant, as in š, ś or k'. Then tone letters and numbers.
_TONE_OR_STRESS = re.compile(
    r"(?<![bcdfgjkpqstvxzɡʃʒ])([\u0300-\u0302\u0304\u030b\u030c\u030f\u1dc4\u1dc5\u1dc8]|'$)"
    r"|^'|[˥˦˧˨˩¹²³⁴⁵ꜜꜛ]"
)
Classes = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Preset:
    group: str
    name: str
    classes: Classes
    narrowed: tuple[ClassSpec, ...] = ()  # the same classes, where they have names or queries

    @property
    def specs(self) -> tuple[ClassSpec, ...]:
        return self.narrowed or tuple(map(ClassSpec, self.classes))


def presets_for(corpus: Corpus) -> list[Preset]:
    """The presets of which the corpus has something in every class."""
    counts = corpus.phone_counts
    plain = [preset for preset in spell_presets(counts) if all(preset.classes)]
    return [*plain, *vowel_presets(counts), *_by_query(corpus)]


def _of_specs(group: str, name: str, specs: Sequence[ClassSpec]) -> Preset:
    return Preset(group, name, tuple(each.labels for each in specs), tuple(specs))


def vowel_presets(counts: Mapping[str, int]) -> Iterator[Preset]:
    """Yield a class for each vowel with its variants; then, if that differs, for each length."""
    vowels = [label for label, kind in phone_kinds(counts).items() if kind == "vowel"]
    sizes = set()
    for title, keep_length in (("All vowels", False), ("All, with long and short apart", True)):
        variants = defaultdict(list)
        for label in vowels:
            length = "".join(each for each in label if each in LENGTH_MARKS) if keep_length else ""
            variants[(without_prosody(label) or label) + length].append(label)
        if variants and len(variants) not in sizes:
            sizes.add(len(variants))
            specs = [
                ClassSpec(tuple(sorted(labels)), "" if labels == [name] else f"/{name}/")
                for name, labels in sorted(list(variants.items())[:MOST_CLASSES])
            ]
            yield _of_specs("Vowels", title, specs)


def _by_query(corpus: Corpus) -> Iterator[Preset]:
    labels = _spelled_sounds(corpus.phone_counts)
    if (lateral := tuple(labels["l"])) and any(len(each.words) for each in corpus.recordings):
        places = {"onset /l/": "initial", "coda /l/": "final"}
        specs = [
            ClassSpec(lateral, name, (Match("position", (at,)),)) for name, at in places.items()
        ]
        yield _of_specs("Position", "Onset and coda /l/, at word edges", specs)
    table = corpus.speaker_table
    for heading, column in speaker_columns(table).items() if labels["s"] else ():
        values = {table.get(each, {}).get(heading, "") for each in corpus.speakers} - {""}
        if len(values) == 2:
            sibilant = tuple(labels["s"])
            specs = [
                ClassSpec(sibilant, f"/s/ ({value})", (Match(column, (value,)),))
                for value in sorted(values)
            ]
            yield _of_specs("Speakers", f"/s/ by {heading}", specs)


def spell_presets(counts: Mapping[str, int]) -> list[Preset]:
    """Every preset in the labels that are counted. A class that is absent comes out empty."""
    labels = _spelled_sounds(counts)
    return [
        Preset(
            entry["group"],
            entry["name"],
            tuple(
                tuple(label for sound in sounds.split() for label in labels[sound])
                for sounds in entry["classes"]
            ),
        )
        for entry in _table()["presets"]
    ]


def without_prosody(label: str) -> str:
    """The label with no mark of stress, length or tone."""
    letters = _TONE_OR_STRESS.sub("", unicodedata.normalize("NFD", label))
    bare = unicodedata.normalize("NFC", letters).strip(f'ˈˌ"%{LENGTH_MARKS}')
    return re.sub(r"(?<=\D)\d+$", "", bare).rstrip(LENGTH_MARKS)


def _spelled_sounds(counts: Mapping[str, int]) -> dict[str, list[str]]:
    """The labels of each sound, in the alphabet that accounts for the most tokens."""
    variants = defaultdict(list)
    for label in counts:
        variants[without_prosody(label)].append(label)
    return max(
        (_labels_of_sounds(variants, alphabet) for alphabet in ALPHABETS),
        key=lambda found: sum(counts[label] for each in found.values() for label in each),
    )


def _labels_of_sounds(variants: Mapping[str, list[str]], alphabet: str) -> dict[str, list[str]]:
    found = {}
    for sound, spellings in _table()["sounds"].items():
        spelled = spellings["arpabet"].lower() if alphabet == "timit" else spellings[alphabet]
        found[sound] = sorted({each for bare in spelled.split() for each in variants.get(bare, ())})
    return found


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "presets" / "contrasts.toml").read_text(encoding="utf-8"))
