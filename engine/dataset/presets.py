"""Ready-made contrasts, spelled in whatever alphabet a corpus uses."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from engine.corpus.model import Corpus
from resources import RESOURCES

ALPHABETS = ("ipa", "timit", "arpabet", "sampa")
Classes = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Preset:
    group: str
    name: str
    classes: Classes


def presets_for(corpus: Corpus) -> list[Preset]:
    """The presets of which the corpus has something in every class."""
    return [preset for preset in spell_presets(corpus.phone_counts) if all(preset.classes)]


def spell_presets(counts: Mapping[str, int]) -> list[Preset]:
    """Every preset in the labels that are counted. A class that is absent comes out empty."""
    labels = max(
        (_labels_of_sounds(counts, alphabet) for alphabet in ALPHABETS),
        key=lambda found: sum(counts[label] for each in found.values() for label in each),
    )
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
    return label.strip("ˈˌ\"'%ːˑ:").rstrip("012")


def _labels_of_sounds(counts: Mapping[str, int], alphabet: str) -> dict[str, list[str]]:
    found = {}
    for sound, spellings in _table()["sounds"].items():
        spelled = spellings["arpabet"].lower() if alphabet == "timit" else spellings[alphabet]
        found[sound] = sorted(each for each in counts if without_prosody(each) in spelled.split())
    return found


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "presets" / "contrasts.toml").read_text(encoding="utf-8"))
