"""Find the audio that each label file belongs to, beside it or in a parallel tree."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from engine.corpus.audio import AUDIO_SUFFIXES, UNSUPPORTED_SUFFIXES
from engine.corpus.labels.model import Annotation
from engine.corpus.listing import Entry, bare_name
from engine.corpus.names import readable
from engine.progress import Progress

Folders = tuple[str, ...]
Closeness = tuple[bool, int]  # whether two folders are the same, and how many names they share
ADDED_WORD = re.compile(
    r"[-_. ](phones?|phonemes?|segments?|labels?|aligned|alignment|maus|corrected)$", re.IGNORECASE
)


@dataclass(eq=False)
class Source:
    """A label file that may be a take's."""

    entry: Entry
    closeness: Closeness
    annotations: list[Annotation] | None = None  # None until the file has been read


@dataclass(eq=False)
class Take:
    """The audio of one name in one folder, in each format that it is stored in, the best first."""

    files: list[Entry]
    sources: list[Source] = field(default_factory=list)

    @property
    def folders(self) -> Folders:
        return self.files[0].folders

    @property
    def stem(self) -> str:
        return self.files[0].stem


class Takes:
    def __init__(self, sounds: Sequence[Entry]) -> None:
        order = AUDIO_SUFFIXES + UNSUPPORTED_SUFFIXES
        groups: dict[tuple[Folders, str], list[Entry]] = defaultdict(list)
        for entry in sorted(sounds, key=lambda each: (order.index(each.suffix), each.name)):
            groups[entry.folders, entry.stem].append(entry)
        self.all = [Take(files) for _, files in sorted(groups.items())]
        self._by_stem: dict[str, dict[Folders, list[Take]]] = {}
        self._by_id: dict[str, Take] = {}
        shared: dict[Folders, Folders] = {}  # one tuple for each folder compares much faster
        for take in self.all:
            places = self._by_stem.setdefault(take.stem.casefold(), {})
            places.setdefault(shared.setdefault(take.folders, take.folders), []).append(take)
            for joint in "_-" if take.folders else "":  # Kaldi's speaker_utterance
                self._by_id[f"{take.folders[-1]}{joint}{take.stem}".casefold()] = take
        self._names_repeat = len(self._by_stem) < len(self.all)

    def pair(self, labels: Sequence[Entry], progress: Progress) -> list[Entry]:
        """Give each take the label files of its name, and return the files that have no take."""
        by_folder: dict[Folders, list[Entry]] = defaultdict(list)
        for entry in labels:
            by_folder[entry.folders].append(entry)
        for folders, entries in by_folder.items():
            progress(0, "Pairing labels with audio")
            self._pair_folder(folders, entries)
        for take in self.all:
            # If speaker A's audio is lost, A's sa1.phn must not go to speaker B's sa1.wav.
            best: dict[str, Closeness] = {}
            for source in sorted(take.sources, key=lambda each: each.closeness):
                best[source.entry.suffix] = source.closeness
            take.sources = [s for s in take.sources if s.closeness == best[s.entry.suffix]]
        paired = {source.entry for take in self.all for source in take.sources}
        return [entry for entry in labels if entry not in paired]

    def pair_named(self, entry: Entry, annotation: Annotation) -> bool:
        """Give an annotation to the take that it names, as those in an MLF or CTM do."""
        *folders, name = readable(annotation.recording).replace("\\", "/").split("/")
        stem = bare_name(name)
        places = self._by_stem.get(stem.casefold(), {})
        inner = tuple(folders[-1:])
        near = [place for place in places if place[-1:] == inner] if inner else []
        closeness = {each: _closeness((*entry.folders, *folders), each) for each in near or places}
        take = _closest(stem, places, closeness) or self._by_id.get(stem.casefold())
        if take is None or (self._names_repeat and _contradicts(folders, take.folders)):
            return False
        earlier = next((each for each in take.sources if each.entry == entry), None)
        if earlier and earlier.annotations:
            earlier.annotations.append(annotation)
        else:
            take.sources.append(
                Source(entry, _closeness(entry.folders, take.folders), [annotation])
            )
        return True

    def _pair_folder(self, folders: Folders, entries: list[Entry]) -> None:
        stems = [self._audio_stem(entry.stem) for entry in entries]
        found = [self._by_stem.get(stem.casefold(), {}) for stem in stems]
        near = {folders} if any(folders in places for places in found) else set().union(*found)
        closeness = {place: _closeness(folders, place) for place in near}
        if self._names_repeat:  # then only the folders that fit this one best will do
            best = max(closeness.values(), default=None)
            closeness = {place: value for place, value in closeness.items() if value == best}
        for entry, stem, places in zip(entries, stems, found, strict=True):
            if not self._names_repeat:
                closeness = {place: _closeness(folders, place) for place in places}
            if take := _closest(stem, places, closeness):
                take.sources.append(Source(entry, closeness[take.folders]))

    def _audio_stem(self, stem: str) -> str:
        return stem if stem.casefold() in self._by_stem else ADDED_WORD.sub("", stem)


def _closeness(first: Folders, second: Folders) -> Closeness:
    return first == second, len(_names(first) & _names(second))


@lru_cache(maxsize=20_000)
def _names(folders: Folders) -> frozenset[str]:
    return frozenset(map(str.casefold, folders))


def _contradicts(named: Sequence[str], actual: Folders) -> bool:
    """The name "*/bob/sa1" cannot mean ann/sa1.wav, where each speaker has an sa1."""
    inner = tuple(named[-2:])
    return bool(actual) and any(map(str.isalnum, inner)) and not _closeness(inner, actual)[1]


def _closest(
    stem: str, places: dict[Folders, list[Take]], closeness: dict[Folders, Closeness]
) -> Take | None:
    """None if several are equally close: a guess could pair labels with the wrong speech."""
    scores = {place: value for place, value in closeness.items() if place in places}
    best = max(scores.values(), default=None)
    takes = [take for place, value in scores.items() if value == best for take in places[place]]
    takes = [take for take in takes if take.stem == stem] or takes  # s.wav and S.wav may both exist
    return takes[0] if len(takes) == 1 else None
