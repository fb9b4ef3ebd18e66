"""Find what else goes with a class, and could pass for the contrast."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.corpus.labels.model import quoted
from engine.dataset.query import ClassSpec, Match
from engine.dataset.tokens import Tokens
from engine.plural import counted, joined_by_and

SMALLEST_GAP = 0.2  # between a value's share of one class and its share of the others
COMMON_WORD = 0.1  # of a class; every word is in one class, so several are judged together
WORDS_TOGETHER = 0.25
FEWEST_TOKENS = 5
SURE = 3.0  # standard errors
MOST_CLASSES = 4  # with more, each class has its own words and neighbours as a matter of course
NARROW = 0.8  # of the widest band
_PHRASES = {
    "before": ("follow {}", "The difference may be that phone's doing."),
    "after": ("stand before {}", "The difference may be that phone's doing."),
    "position": ("have the position {} in their word", "The difference may be one of position."),
    "stress": ("have the stress {}", "The difference may be one of stress."),
    "speaker": ("come from one speaker, {}", "The difference may be that voice's."),
    "sentence": ("come from one sentence, {}", "The difference may belong to that sentence."),
}
# A class that is defined by one of these differs in the others by design.
_ENTAILED = {
    "position": ("before", "after"),
    "sound_before": ("before",),
    "sound_after": ("after",),
}


@dataclass(frozen=True)
class Confound:
    message: str
    remedy: Match | None = None  # a filter for all classes that removes it, and spares each class


def find_confounds(
    tokens: Tokens, classes: Sequence[ClassSpec], groups_of_speakers: bool
) -> tuple[Confound, ...]:
    """The strongest lopsidedness of each column that does not itself define a class."""
    by_design = {match.column.casefold() for each in classes for match in each.matches}
    by_design |= {other for column in by_design for other in _ENTAILED.get(column, ())}
    voices = {
        frozenset(x for x in each.matches if x.column.casefold().partition("_")[0] == "speaker")
        for each in classes
    }
    by_design |= {"speaker"} if groups_of_speakers or len(voices) > 1 else set()
    stresses = set(zip(tokens.classes.tolist(), tokens.columns.get("stress", ()), strict=False))
    by_design |= {"stress"} if len(stresses) <= len(classes) else set()  # the labels fix it
    found = [*_overlap(tokens)]
    if len(np.unique(tokens.classes)) > 1:
        found += _bandwidth(tokens, classes)
        for column in ("word", *_PHRASES) if len(classes) <= MOST_CLASSES else ():
            if column in tokens.column_names and column not in by_design:
                found += _lopsided(tokens, classes, column)
    return tuple(
        each if _spares_every_class(tokens, each.remedy) else Confound(each.message)
        for each in found
    )


@dataclass(frozen=True)
class _Excess:
    """A value that is commoner in one class than in the rest."""

    target: int
    value: str
    share: float
    elsewhere: float

    @property
    def gap(self) -> float:
        return self.share - self.elsewhere


def _excesses(values: Sequence[str], classes: np.ndarray) -> Iterator[_Excess]:
    totals, sizes = Counter(values), np.bincount(classes)
    for (value, target), count in Counter(zip(values, classes.tolist(), strict=True)).items():
        own, rest, pooled = sizes[target], len(values) - sizes[target], totals[value] / len(values)
        excess = _Excess(target, value, count / own, (totals[value] - count) / rest)
        error = (pooled * (1 - pooled) * (1 / own + 1 / rest)) ** 0.5
        if value and count >= FEWEST_TOKENS and excess.gap > SURE * error:
            yield excess


def _lopsided(tokens: Tokens, classes: Sequence[ClassSpec], column: str) -> list[Confound]:
    if column == "word":
        return _words(tokens, classes)
    # A stop's own closure is no neighbour.
    source = f"sound_{column}" if f"sound_{column}" in tokens.columns else column
    excesses = _excesses(tokens.column(source), tokens.classes)
    excesses = (each for each in excesses if each.gap >= SMALLEST_GAP)
    # Of two that mirror each other, the rarer is the one that a filter can take away.
    worst = max(excesses, key=lambda each: each.gap - each.elsewhere / 4, default=None)
    if worst is None:
        return []
    phrase, consequence = _PHRASES[column]
    value = f"/{worst.value}/" if column in ("before", "after") else quoted(worst.value)
    others = classes[1 - worst.target].title if len(classes) == 2 else "the others"
    message = (
        f"{worst.share:.0%} of the {classes[worst.target].title} tokens {phrase.format(value)}, "
        f"against {worst.elsewhere:.0%} of {others}. {consequence}"
    )
    return [Confound(message, Match(source, (worst.value,), keep=False))]


def _words(tokens: Tokens, classes: Sequence[ClassSpec]) -> list[Confound]:
    excesses = _excesses([word.casefold() for word in tokens.words], tokens.classes)
    common = sorted((each for each in excesses if each.gap >= COMMON_WORD), key=lambda e: -e.share)
    found = []
    for target, spec in enumerate(classes):
        own = [each for each in common if each.target == target]
        if sum(each.gap for each in own) >= WORDS_TOGETHER:
            words = tuple(each.value for each in own)
            source = "one word" if len(words) == 1 else counted(len(words), "word")
            message = (
                f"{sum(each.share for each in own):.0%} of the {spec.title} tokens come from "
                f"{source}, {joined_by_and(map(quoted, words))}. The difference may belong to "
                f"{'that word' if len(words) == 1 else 'those words'} rather than the sound."
            )
            found.append(Confound(message, Match("word", words, keep=False)))
    return found


def _bandwidth(tokens: Tokens, classes: Sequence[ClassSpec]) -> list[Confound]:
    if "bandwidth" not in tokens.columns:
        return []
    labels = tokens.columns["bandwidth"]
    kilohertz = {each: float(each.removesuffix("kHz")) for each in labels}
    limit = NARROW * max(kilohertz.values())
    narrow = tuple(sorted(each for each, value in kilohertz.items() if value < limit))
    excesses = _excesses(["yes" if each in narrow else "" for each in labels], tokens.classes)
    worst = max(excesses, key=lambda each: each.gap, default=None)
    if worst is None or worst.gap < SMALLEST_GAP:
        return []
    message = (
        f"{worst.share:.0%} of the {classes[worst.target].title} tokens come from recordings with "
        f"a bandwidth of at most {max(kilohertz[each] for each in narrow):g} kHz, against "
        f"{worst.elsewhere:.0%} of the others. A difference in the spectrum may be the equipment's."
    )
    return [Confound(message, Match("bandwidth", narrow, keep=False))]


def _overlap(tokens: Tokens) -> list[Confound]:
    if not (count := tokens.columns.get("overlap", ()).count("yes")):
        return []
    message = (
        f"Another speaker's speech overlaps {counted(count, 'token')} of the {len(tokens):,}. "
        "Their measures mix two voices."
    )
    return [Confound(message, Match("overlap", ("yes",), keep=False))]


def _spares_every_class(tokens: Tokens, remedy: Match | None) -> bool:
    if remedy is None:
        return False
    dropped = {value.casefold() for value in remedy.values}
    left = np.array([each.casefold() not in dropped for each in tokens.column(remedy.column)])
    return set(tokens.classes[left].tolist()) == set(tokens.classes.tolist())
