"""What a tier's labels and times say of its content: phones, words, or stretches of talk."""

import re
import unicodedata
from collections.abc import Sequence
from statistics import median

import numpy as np

from engine.corpus.labels.model import Tier

SAMPLE = 400  # labels that are looked at, spread over the tier
PAUSE = re.compile(r"[#+*_]+|<[^<>]*>|\{[^{}]*\}|sil|sp|pau|h#|dummy", re.IGNORECASE)
# A word, a phone in SPPAS's s-a|s-A, or one character of a script that has no spaces.
PART = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\s\-|\u3040-\u30ff\u4e00-\u9fff]+")


def _speech(tier: Tier) -> tuple[Sequence[str], float]:
    """A sample of the labels that are not pauses, and their median duration in seconds."""
    intervals = tier.intervals
    places = range(0, len(intervals), len(intervals) // SAMPLE + 1)
    spoken = [i for i in places if not PAUSE.fullmatch(intervals.labels[i])] or list(places)
    durations = (intervals.ends[spoken] - intervals.starts[spoken]).tolist()
    return [intervals.labels[i][:200] for i in spoken] or [""], round(median(durations or [0]), 6)


def _letters(labels: Sequence[str]) -> float:
    counts = {
        label: sum(unicodedata.category(letter) in ("Ll", "Lu", "Lo") for letter in label)
        for label in set(labels)
    }
    return median(counts[label] for label in labels)


def median_duration(tier: Tier) -> float:
    """Of the labelled intervals, in seconds; 0 if there are none."""
    return float(np.median(tier.intervals.ends - tier.intervals.starts)) if tier.intervals else 0


def holds_talk(tier: Tier) -> bool:
    """Whether its intervals are utterances: each several words, or a string of phones."""
    labels, seconds = _speech(tier)
    if seconds < 0.15:
        return False
    if tier.name in ("Phones", "Phonetization"):  # SPPAS, before it aligns them
        return 2 * sum(bool(re.search(r"\S[-| ]\S", label)) for label in labels) > len(labels)
    parts = median(1 if "+" in label[1:-1] else len(PART.findall(label)) for label in labels)
    return parts >= 3 or (parts >= 2 and seconds >= 0.35 and _letters(labels) >= 6)


def looks_like_phones(tier: Tier) -> bool:
    """Whether its labels are as short as phones are, in letters and in time."""
    labels, seconds = _speech(tier)
    return _letters(labels) <= 2.5 and min(seconds, median_duration(tier)) < 0.5


def looks_like_words(tier: Tier) -> bool:
    """Whether its labels are too long for phones, both in letters and in time."""
    labels, seconds = _speech(tier)
    return seconds >= 0.2 and _letters(labels) > 2.5


def has_letters(tier: Tier) -> bool:
    """Whether most labels have a letter, unlike those of stress or of tone."""
    return _letters(_speech(tier)[0]) >= 1


def is_segmentation(tier: Tier) -> bool:
    """Whether it divides speech into different sounds, and does not just mark a few."""
    intervals, (labels, _) = tier.intervals, _speech(tier)
    touching = np.abs(intervals.starts[1:] - intervals.ends[:-1]) < 0.002
    return len(set(labels)) > 1 and 2 * touching.sum() >= len(touching)


def same_times(first: Tier, second: Tier) -> bool:
    """Whether two tiers have intervals, and the same ones, to 2 ms."""
    a, b = first.intervals, second.intervals
    return len(a) == len(b) > 0 and np.allclose([a.starts, a.ends], [b.starts, b.ends], 0, 0.002)


def same_speech(first: Tier, second: Tier) -> bool:
    """Whether two tiers mostly say the same at the same time, as no two speakers do."""
    a, b = first.intervals, second.intervals
    spoken = [i for i, label in enumerate(b.labels) if not PAUSE.fullmatch(label)]
    if not (a and spoken):
        return False
    if len(a) > 8 and same_times(first, second):
        return True  # in two alphabets
    middles = (b.starts[spoken] + b.ends[spoken]) / 2
    at = np.maximum(np.searchsorted(a.starts, middles) - 1, 0)
    within = (a.starts[at] < middles) & (middles < a.ends[at])
    agreeing = sum(
        a.labels[i].casefold() == b.labels[j].casefold()
        for i, j in zip(at[within], np.compress(within, spoken), strict=True)
    )
    # Two people do not talk at once for long, whatever the alphabets.
    crowded = (within & (a.ends[at] - a.starts[at] < 0.4)).mean() > 0.9 and len(spoken) > 50
    return 2 * agreeing > len(spoken) or bool(crowded and 0.7 < len(a) / len(b) < 1.4)
