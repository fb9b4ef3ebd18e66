"""What the user has said of single tokens. It lives in the project, never in the corpus."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from engine.corpus.labels.model import clean_label
from engine.corpus.model import Corpus, Recording

TokenKey = tuple[str, int]  # a recording's key, and the token's start in whole milliseconds
PREDICTED = "predicted_"  # begins the name of a column of codes that a model made


def token_key(recording: str, start: float) -> TokenKey:
    """The identity of the token that begins `start` seconds into a recording."""
    return recording, round(1000 * float(start))


@dataclass(frozen=True)
class Correction:
    """One token's corrections. A field at its default leaves the token as it was found."""

    token: TokenKey
    excluded: bool = False
    label: str = ""  # in place of the corpus's label
    accepted: bool = False  # the user heard it, and found its label right
    burst: float | None = None  # the marks of VOT, in seconds into the audio
    voice_onset: float | None = None
    formant_ceiling: float | None = None  # Hz, in place of the speaker's


@dataclass(frozen=True)
class Codes:
    """One column of codes. Those of a model have a name that begins with `PREDICTED`."""

    column: str
    values: tuple[tuple[TokenKey, str], ...] = ()

    @cached_property
    def of_token(self) -> dict[TokenKey, str]:
        return dict(self.values)


@dataclass(frozen=True)
class Edits:
    corrections: tuple[Correction, ...] = ()
    codes: tuple[Codes, ...] = ()

    def correction(self, token: TokenKey) -> Correction:
        """The token's corrections, which are empty if it has none."""
        return self._by_token.get(token, Correction(token))

    def corrected(self, *corrections: Correction) -> "Edits":
        """A copy in which each correction replaces all that was said of its token."""
        kept = self._by_token | {each.token: each for each in corrections}
        wanted = (kept[key] for key in sorted(kept) if kept[key] != Correction(key))
        return replace(self, corrections=tuple(wanted))

    def count_marked(self, recordings: Iterable[str], starts: Iterable[float]) -> int:
        """How many of these tokens have corrected marks of VOT, or a formant ceiling."""
        own = map(self.correction, map(token_key, recordings, starts))
        return sum((x.burst, x.voice_onset, x.formant_ceiling) != (None, None, None) for x in own)

    def column(self, name: str) -> Codes:
        """The codes of that name, which are empty if there are none."""
        return next((each for each in self.codes if each.column == name), Codes(name))

    def coded(self, column: str, values: Iterable[tuple[TokenKey, str]]) -> "Edits":
        """A copy with these tokens coded. An empty code takes the token's code away."""
        merged = self.column(column).of_token | dict(values)
        kept = tuple(sorted((token, code) for token, code in merged.items() if code))
        columns = {each.column: each for each in self.codes} | {column: Codes(column, kept)}
        return replace(self, codes=tuple(each for each in columns.values() if each.values))

    def bearing_on(self, columns: Collection[str]) -> "Edits":
        """Only what can change a result whose query reads `columns`, in any letter case."""
        read = {clean_label(name).casefold() for name in columns}
        changes = (replace(each, accepted=False) for each in self.corrections)
        return Edits(
            tuple(each for each in changes if each != Correction(each.token)),
            tuple(each for each in self.codes if each.column.casefold() in read),
        )

    @cached_property
    def _by_token(self) -> dict[TokenKey, Correction]:
        return {each.token: each for each in self.corrections}


def relabelled(corpus: Corpus, edits: Edits) -> Corpus:
    """The corpus with the user's labels in place of its own: itself, if there are none."""
    labels = {each.token: each.label for each in edits.corrections if each.label}
    touched = {recording for recording, _ in labels}

    def mended(recording: Recording) -> Recording:
        phones = recording.phones
        own = tuple(
            labels.get(token_key(recording.key, start), label)
            for start, label in zip(phones.starts, phones.labels, strict=True)
        )
        return replace(recording, phones=replace(phones, labels=own))

    if not labels:
        return corpus
    recordings = (mended(each) if each.key in touched else each for each in corpus.recordings)
    return replace(corpus, recordings=tuple(recordings))
