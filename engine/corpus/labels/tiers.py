"""Find the tiers that hold phones, whose they are, and the words that go with them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from engine.corpus.labels.model import Tier, clean_label, listed, quoted
from engine.corpus.model import Intervals
from engine.errors import PhonoscopeError

LETTERS = r"(?<![^\W\d_])(?:{})(?![^\W\d_])"  # a whole word, though digits and _ may touch it
PHONES = re.compile(
    LETTERS.format(
        "phones?|phon[eè]me?s?|phon|phn|segments?|segmente|segs?|mau|laute?|fon[eo]s?|fonemas?"
    ),
    re.IGNORECASE,
)
WORDS = re.compile(
    LETTERS.format("words?|wrd|ort|ortho|orthography|wort|wörter|mots?|palabras?|palavras?"),
    re.IGNORECASE,
)
OTHER = re.compile(
    LETTERS.format(
        "kan|kas|mas|trn|syll?|syllables?|utterances?|sentences?|phrases?|notes?|comments?|"
        "gloss|translation|tones?|speakers?"
    ),
    re.IGNORECASE,
)


class AmbiguousTier(PhonoscopeError):
    """The user must say which of `candidates` holds the phones."""

    def __init__(self, candidates: Sequence[str], cause: str = "") -> None:
        self.candidates = tuple(dict.fromkeys(candidates))
        super().__init__(
            f"{cause or 'It is not clear which tier holds the phones.'} Choose one of "
            f"{listed(self.candidates)}, on the Corpus page or with --tier."
        )


@dataclass(frozen=True, eq=False)
class Voice:
    """One speaker's share of an annotation."""

    speaker: str  # empty where the file does not say
    phones: Tier
    words: Intervals
    others: dict[str, Intervals]  # the speaker's other tiers, by their names without the speaker


def find_voices(tiers: Sequence[Tier], wanted: str | None = None) -> tuple[Voice, ...]:
    """`wanted` names a tier, with or without its speaker. Formats with no tiers ignore it."""
    chosen = [tier for tier in tiers if tier.name is None and not tier.is_points]
    if not chosen:
        chosen = _named(tiers, wanted) if wanted else _plain(tiers)
    filled = [tier for tier in chosen if tier.intervals]
    if not filled:
        where = f"The tier {quoted(chosen[0].name)}" if chosen[0].name else "It"
        raise PhonoscopeError(chosen[0].note or f"{where} has no labelled intervals.")
    # Of tiers with one name and speaker, the first is used.
    firsts: dict[tuple[str | None, str], Tier] = {}
    for tier in filled:
        firsts.setdefault((tier.name, speaker_of(tier)), tier)
    filled = list(firsts.values())
    speakers = [speaker_of(tier) for tier in filled]
    if len(filled) > 1 and not (all(speakers) and len(set(speakers)) == len(speakers)):
        speakers = _unmarked_speakers(filled, tiers)
    return tuple(
        Voice(
            speaker,
            tier,
            words := _words_of(speaker, tiers, alone=len(filled) == 1),
            {
                _split(other.name)[1]: other.intervals
                for other in reversed(tiers)
                if other.name and _usable(other) and other not in filled
                if other.intervals is not words and speaker_of(other) in ("", speaker)
            },
        )
        for speaker, tier in zip(speakers, filled, strict=True)
    )


def tier_choices(tiers: Sequence[Tier]) -> list[str]:
    """The names that a user can choose from, without their speakers."""
    return list(dict.fromkeys(_split(t.name)[1] for t in tiers if t.name and _usable(t)))


def speaker_of(tier: Tier) -> str:
    return tier.speaker or _split(tier.name or "")[0]


def _split(name: str) -> tuple[str, str]:
    """Speaker and content, from the aligners' "Ann - phones" or ELAN's "phones@Ann"."""
    if "@" in name[1:]:
        content, _, speaker = name.partition("@")
    else:
        speaker, _, content = name.rpartition(" - ")
        if PHONES.fullmatch(speaker) or WORDS.fullmatch(speaker):  # "phones - corrected"
            return "", name
    return speaker.strip(), content.strip()


def _usable(tier: Tier) -> bool:
    return not tier.is_points and len(tier.intervals) > 0


def _content(tier: Tier) -> str:
    """What the tier's name says of its content, with "PhoneTier" as two words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _split(tier.name or "")[1])


def _interval_tiers(tiers: Sequence[Tier]) -> list[Tier]:
    found = [tier for tier in tiers if not tier.is_points]
    if not found:
        has = "only point tiers" if tiers else "no tiers"
        raise PhonoscopeError(f"It has {has}, but phones need intervals, with a start and an end.")
    return found


def _named(tiers: Sequence[Tier], wanted: str) -> list[Tier]:
    name, intervals = clean_label(wanted), _interval_tiers(tiers)
    found = [tier for tier in intervals if tier.name == name] or [
        tier
        for tier in intervals
        if name.casefold() in ((tier.name or "").casefold(), _split(tier.name or "")[1].casefold())
    ]
    if not found:
        cause = f"There is no interval tier {quoted(wanted)}."
        choices = tier_choices(tiers)
        raise AmbiguousTier(choices, cause) if choices else PhonoscopeError(cause)
    return found


def _plain(tiers: Sequence[Tier]) -> list[Tier]:
    intervals = _interval_tiers(tiers)
    rest = [t for t in intervals if not WORDS.search(_content(t))]
    rest = [t for t in rest if not OTHER.match(_content(t)) or _content(t).lower()[:7] == "speaker"]
    if named := [tier for tier in rest if PHONES.search(_content(tier))]:
        # "Segments" may be stretches of talk, in a file that has real phones too.
        return [tier for tier in named if _median_duration(tier) < 1] or named
    if not any(map(_usable, intervals)):
        return intervals
    rest = [tier for tier in rest if _usable(tier)]
    if len({_content(tier) for tier in rest}) == 1 and all(map(_looks_like_phones, rest)):
        return rest
    raise AmbiguousTier(tier_choices(tiers))


def _median_duration(tier: Tier) -> float:
    return float(np.median(tier.intervals.ends - tier.intervals.starts)) if tier.intervals else 0


def _looks_like_phones(tier: Tier) -> bool:
    letters = (
        sum(unicodedata.category(letter) in ("Ll", "Lu", "Lo") for letter in label)
        for label in tier.intervals.labels
    )
    return median(letters) <= 2.5 and _median_duration(tier) < 0.5


def _unmarked_speakers(found: Sequence[Tier], tiers: Sequence[Tier]) -> list[str]:
    """Tell "phones_A" and "phones_B", two speakers, from two versions of the same speech."""
    names = [_rest_of_name(tier, PHONES) for tier in found]
    with_words = {_rest_of_name(tier, WORDS) for tier in tiers if WORDS.search(tier.name or "")}
    distinct = all(names) and len(set(names)) == len(names) and set(names) <= with_words
    if distinct and not any(_same_speech(found[0], other) for other in found[1:]):
        return names
    choices = tier_choices(found)
    raise AmbiguousTier(choices if len(choices) > 1 else [tier.name or "" for tier in found])


def _rest_of_name(tier: Tier, content: re.Pattern[str]) -> str:
    return content.sub("", tier.name or "").strip(" _-.:/()[]")


def _same_speech(first: Tier, second: Tier) -> bool:
    """Whether most of the second tier's labels fall within the first's, long pauses aside."""
    a, middles = first.intervals, (second.intervals.starts + second.intervals.ends) / 2
    at = np.maximum(np.searchsorted(a.starts, middles) - 1, 0)
    within = (a.starts[at] < middles) & (middles < a.ends[at]) & (a.ends[at] - a.starts[at] < 0.4)
    return bool(within.mean() > 0.5)


def _words_of(speaker: str, tiers: Sequence[Tier], alone: bool) -> Intervals:
    words = [tier for tier in tiers if _usable(tier) and WORDS.search(_content(tier))]
    own = [tier for tier in words if speaker in (speaker_of(tier), _rest_of_name(tier, WORDS))]
    unowned = [tier for tier in words if alone and not speaker_of(tier)]
    return next((tier.intervals for tier in own + unowned), Intervals())
