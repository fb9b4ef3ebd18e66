"""Find the tokens that the rows of a user's table mean, though its times may be rounded."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.corpus.labels.model import quoted
from engine.corpus.labels.times import parse_time
from engine.corpus.model import Corpus, Recording
from engine.dataset.edits import TokenKey, token_key
from engine.errors import PhonoscopeError

EXACT = 0.00101  # seconds by which a time may be off, however many decimals it has
SAFE = 0.0056  # past this, so many phones begin nearby that the row must also name its phone
EXTENSION = re.compile(r"\.(wav|flac|ogg|mp3|sph|aiff?|textgrid|phn|lab|eaf)$")

NO_RECORDING = "the corpus has no such recording, or several"
NO_TIME = "the start is not a time in seconds"
NO_PHONE = "no phone begins at that time"
UNCLEAR = "the start is rounded too much to tell which phone is meant"


class Mention(NamedTuple):
    """A row's cells, as typed. `end` and `phone` are empty where the table has none."""

    line: int
    recording: str
    start: str
    end: str
    phone: str


def match_tokens(
    mentions: Sequence[Mention], corpus: Corpus
) -> tuple[list[TokenKey | None], list[str]]:
    """Each row's token or None, and a sentence for each reason why rows have none."""
    named = _by_any_name(corpus)
    exact = {each.key: each for each in corpus.recordings}
    owners = [exact.get(each.recording) or named.get(_loosely(each.recording)) for each in mentions]
    pairs = list(zip(mentions, owners, strict=True))
    found = [_find(mention, owner, EXACT) for mention, owner in pairs]
    # Exact hits are no proof of exact times: on a 10 ms grid, 0.54 rounds to another's 0.5.
    if NO_PHONE in found and (slack := _rounding(mentions)) > EXACT:
        found = [_find(mention, owner, slack) for mention, owner in pairs]
    lost: dict[str, list[Mention]] = {}
    for mention, outcome in zip(mentions, found, strict=True):
        if isinstance(outcome, str):
            lost.setdefault(outcome, []).append(mention)
    if all(isinstance(each, str) for each in found):
        reason = max(lost, key=lambda each: len(lost[each]))
        example = corpus.recordings[0]
        raise PhonoscopeError(
            f"No row names a token of this corpus. On {_where(lost[reason][0])}, {reason}. Give "
            f"the recording as in {quoted(example.key)}, and the phone's start in seconds."
        )
    notes = [
        f"{len(rows):,} of {len(mentions):,} rows {'is' if len(rows) == 1 else 'are'} left out "
        f"because {reason}. The first is {_where(rows[0])}."
        for reason, rows in lost.items()
    ]
    return [None if isinstance(each, str) else each for each in found], notes


def _find(mention: Mention, recording: Recording | None, slack: float) -> TokenKey | str:
    """The token, or else why there is none."""
    if recording is None:
        return NO_RECORDING
    start, end, phones = parse_time(mention.start), parse_time(mention.end), recording.phones
    if start is None:
        return NO_TIME
    near = list(range(*np.searchsorted(phones.starts, (start - slack, start + slack))))
    if not near:
        return NO_PHONE
    if len(near) > 1 or slack > SAFE:
        same = [each for each in near if phones.labels[each] == mention.phone]
        near = same if same or slack > SAFE else near
    if len(near) > 1 and end is not None:
        near = [each for each in near if abs(phones.ends[each] - end) <= slack]
    return token_key(recording.key, phones.starts[near[0]]) if len(near) == 1 else UNCLEAR


def _rounding(mentions: Sequence[Mention]) -> float:
    """Seconds by which the starts can be off, given the most decimals that any has."""
    times = np.array([time for each in mentions if (time := parse_time(each.start)) is not None])
    times = times[np.abs(times) < 1e9]
    fits = (places for places in range(3) if np.allclose(times, times.round(places), 0, 1e-9))
    return (10.0 ** -next(fits, 4) + EXACT) / 2  # they may have been rounded twice


def _by_any_name(corpus: Corpus) -> dict[str, Recording | None]:
    """Each recording by every end of its key or its path. A name that several have gives None."""
    named: dict[str, Recording | None] = {}
    for each in corpus.recordings:
        for whole in (each.key, each.audio.path.as_posix(), each.label_path.as_posix()):
            parts = whole.split("/")
            for name in (_loosely("/".join(parts[first:])) for first in range(len(parts))):
                named[name] = each if named.get(name, each) is each else None
    return named


def _loosely(name: str) -> str:
    """Spreadsheets turn 007 into 7, and people add the extension."""
    plain = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return EXTENSION.sub("", plain).lstrip("0")


def _where(mention: Mention) -> str:
    return f"line {mention.line} ({quoted(mention.recording)} at {quoted(mention.start)})"
