"""Complete a recording's words, and divide its phones by a tier that says who speaks."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from engine.corpus.labels.tier_names import PERHAPS_WORDS
from engine.corpus.labels.tiers import TierGroup
from engine.corpus.model import Intervals, Recording

TURNS = re.compile(r"spk|speakers?", re.IGNORECASE)
MOST_TURN_SPEAKERS = 30


def with_whole_words(recording: Recording) -> Recording:
    """The recording with the words of a tier such as `wd`, and with one interval for each word."""
    words, phones = recording.words, recording.phones
    if not words:
        tiers = (
            own for name, own in recording.other_tiers.items() if PERHAPS_WORDS.fullmatch(name)
        )
        words = max(tiers, key=len, default=words)
    # A table with a row for each phone repeats the word in each row.
    places = np.searchsorted(phones.starts, words.starts).clip(max=len(phones) - 1)
    if not (words and np.array_equal(phones.ends[places], words.ends)):
        return replace(recording, words=words)
    labels = np.array(words.labels, object)
    goes_on = (labels[1:] == labels[:-1]) & (words.starts[1:] - words.ends[:-1] < 0.001)
    first, last = np.append(True, ~goes_on), np.append(~goes_on, True)
    joined = Intervals(words.starts[first], words.ends[last], tuple(labels[first]))
    return replace(recording, words=joined)


def divided_by_turns(group: TierGroup) -> list[TierGroup]:
    """A group for each speaker on a tier such as MAUS's SPK; without one, the group itself."""
    turns = next((own for name, own in group.others.items() if TURNS.fullmatch(name)), Intervals())
    named = np.array([not label.startswith("<") for label in turns.labels], bool)  # not <p:>
    turns = _part(turns, named)
    speakers = list(dict.fromkeys(turns.labels))
    is_talk = any(len(name.split()) > 2 for name in speakers)
    if group.speaker or is_talk or not 1 < len(speakers) <= MOST_TURN_SPEAKERS:
        return [group]
    owners = np.array([speakers.index(label) for label in turns.labels])

    def share(intervals: Intervals, speaker: int) -> Intervals:
        """A pause between turns stays with the speaker before it."""
        at = np.searchsorted(turns.starts, (intervals.starts + intervals.ends) / 2) - 1
        return _part(intervals, owners[at.clip(min=0)] == speaker)

    groups = (
        replace(
            group,
            speaker=name,
            phones=replace(group.phones, intervals=share(group.phones.intervals, number)),
            words=share(group.words, number),
            number=number + 1,
        )
        for number, name in enumerate(speakers)
    )
    return [each for each in groups if each.phones.intervals]


def _part(intervals: Intervals, kept: np.ndarray) -> Intervals:
    labels = tuple(compress(intervals.labels, kept))
    return Intervals(intervals.starts[kept], intervals.ends[kept], labels)
