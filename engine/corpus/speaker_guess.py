"""Weigh folders against the parts of file names, to find who speaks in each file."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from engine.corpus.speaker_names import (
    CONDITION,
    SORTS_FILES,
    SPEAKER_CODE,
    begins,
    code_strength,
    name_parts,
    names_no_person,
    prefix,
)

FOLDERS, NAMES, FILES, ONE = "folder names", "file names", "one for each file", "one for all files"
MOST_PARTS = 8


@dataclass(frozen=True)
class Clues:
    """What is known of a corpus's audio files. Each sequence has an item for each file."""

    folders: Sequence[tuple[str, ...]]
    stems: Sequence[str]
    words: Sequence[Collection[str]]  # that a short file holds, in lower case
    root_name: str
    are_long: bool  # as interviews are
    in_table: Callable[[Collection[str]], bool]  # whether the table of speakers has these names


@dataclass(frozen=True)
class Guess:
    names: list[str]  # for each file
    origin: str
    is_sure: bool
    rival: list[str] | None = None  # what the other evidence would give


class Weight(IntEnum):
    """How strongly some names look like speakers'."""

    NONE = 0
    PLAIN = 1  # nothing speaks against them
    CODE = 2  # such as s01 or 2031
    SURE = 3  # such as speaker_3, or a folder with which its files' names begin
    LISTED = 4  # in the table of speakers


def folders_first(clues: Clues) -> Guess:
    """The outermost folders that differ, or failing those the start of the names."""
    paths = [[name for name in own if not SORTS_FILES.fullmatch(name)] for own in clues.folders]
    outer, paths = _without_shared(paths, clues.root_name)
    stems = clues.stems
    # LibriSpeech's 19/198/19-198-0001: in one speaker's folder, the folders are chapters.
    if re.search(r"\d", outer) and all(begins(stem, outer) for stem in stems):
        return Guess([outer] * len(stems), FOLDERS, True)
    if any(paths):
        return Guess(_outermost(paths, stems, outer), FOLDERS, True)
    if names := _prefixes(stems):
        return Guess(names, NAMES, False)
    if clues.are_long and not all(begins(stem, outer) for stem in stems):
        return Guess(list(stems), FILES, False)
    return Guess([outer] * len(stems), ONE, False)


def weigh(clues: Clues) -> Guess:
    """The likeliest speakers, and whether anything speaks against them."""
    plain = folders_first(clues)
    paths, of_utterances = _personal_folders(clues)
    outer, paths = _without_shared(paths, "")
    weight, field = _best_part(clues)
    if plain.origin == FOLDERS and len(set(plain.names)) == 1:
        if (
            weight >= Weight.CODE
            and not code_strength(plain.names[:1])
            and field[0] != plain.names[0]
        ):
            is_better = weight >= Weight.SURE or names_no_person(plain.names[0])
            return Guess(field, NAMES, False) if is_better else replace(plain, is_sure=False)
        if not names_no_person(plain.names[0]):
            return plain
    if any(paths):
        return _weigh_folders(clues, paths, outer or clues.root_name, weight, field)
    one = [outer or _shared_name(plain, clues)] * len(clues.stems)
    in_names = all(outer in name_parts(stem) for stem in clues.stems)
    if outer and (code_strength([outer]) or in_names) and weight < Weight.SURE:
        return Guess(one, ONE, False)
    if weight >= Weight.SURE or (weight and _may_replace(plain, clues, field)):
        return Guess(field, NAMES, weight == Weight.LISTED)
    if plain.origin != FOLDERS and not (plain.origin == NAMES and _are_items(plain.names, clues)):
        return plain
    if (names := _prefixes(clues.stems)) and not _are_items(names, clues):
        return Guess(names, NAMES, False)
    letters = [re.sub(r"\d+$", "", stem) for stem in clues.stems]
    if of_utterances and all(letters) and 1 < len(set(letters)) < len(letters):
        return Guess(letters, NAMES, False)
    is_condition = sum(bool(CONDITION.fullmatch(name)) for name in plain.names) > len(one) / 2
    if plain.origin == FOLDERS and not (is_condition or of_utterances):
        return replace(plain, is_sure=False)  # groups, but at least of different people
    return Guess(list(clues.stems), FILES, False) if clues.are_long else Guess(one, ONE, False)


def _shared_name(plain: Guess, clues: Clues) -> str:
    return plain.names[0] if len(set(plain.names)) == 1 else clues.root_name


def _may_replace(plain: Guess, clues: Clues, field: list[str]) -> bool:
    """Whether nothing plainer than this part of the names says who speaks."""
    if plain.origin == NAMES:
        return _are_items(plain.names, clues)
    named_by_folder = all(clues.root_name in name_parts(stem)[1:] for stem in clues.stems)
    return plain.origin != FILES and not named_by_folder and _recurs(field, clues.stems)


def _weigh_folders(
    clues: Clues, paths: list[list[str]], outer: str, weight: Weight, field: list[str]
) -> Guess:
    names = _outermost(paths, clues.stems, outer)
    own, rival = _folder_weight(names, clues), None
    inner = [path[1] if len(path) > 1 else "" for path in paths]
    if all(inner) and own < Weight.SURE and len(set(inner)) > 1 and not same_groups(inner, names):
        other = _folder_weight(inner, clues)
        are_names = all(map(str.isalpha, inner)) and _divides(inner, names)
        if other > own or (own == Weight.PLAIN and are_names):
            names, own, rival = inner, other, None if other >= Weight.SURE else names
        elif own == Weight.PLAIN:
            rival = inner
    if weight and not same_groups(field, names) and own < Weight.LISTED:
        is_unique = len(set(clues.stems)) == len(clues.stems)
        wins = {
            Weight.PLAIN: all(map(str.isalpha, field)) and _divides(field, names),
            Weight.CODE: is_unique or not field[0].lower().startswith("s"),
        }.get(weight, True)
        if (own == Weight.PLAIN and wins) or (
            weight >= Weight.SURE > code_strength(set(names)) + 2
        ):
            return Guess(field, NAMES, weight == Weight.LISTED, names)
        if weight >= own:
            rival = field
    is_sure = all(paths) and rival is None and not _may_be_utterances(names, own, clues)
    return Guess(names, FOLDERS, is_sure, rival)


def _may_be_utterances(names: list[str], weight: Weight, clues: Clues) -> bool:
    """Whether each folder holds one short file, and is named like it or with a mere number."""
    if len(set(names)) < len(names) or clues.are_long or code_strength(names):
        return False
    return names == list(clues.stems) or (weight == Weight.CODE and len(names) > 3)


def _personal_folders(clues: Clues) -> tuple[list[list[str]], bool]:
    """The folders of each file that may be a person's, and whether each had one of its own."""
    files_in = Counter(clues.folders)
    namesakes = {
        own[-1]: words
        for own, stem, words in zip(clues.folders, clues.stems, clues.words, strict=True)
        if own and files_in[own] == 1 and own[-1].casefold() == stem.casefold()
    }
    # ann/ann.wav and s01/s01.wav may well be speakers, but msajc003/msajc003.wav is not.
    items = [n for n, words in namesakes.items() if re.search(r"\d", n) or n.casefold() in words]
    of_utterances = 2 * len(items) > len(files_in) > 1 and not code_strength(items)
    dropped = set(namesakes) if of_utterances and not clues.are_long else set()
    kept: dict[tuple[str, ...], list[str]] = {}
    for own in files_in:
        names = (n.removesuffix("_ses") for n in own if not (n in dropped or n.endswith("_bndl")))
        kept[own] = [n for n in names if not names_no_person(n) or clues.in_table([n])]
    in_bundles = any(own[-1].endswith("_bndl") for own in files_in if own)
    return [kept[own] for own in clues.folders], bool(dropped) or in_bundles


def _without_shared(paths: list[list[str]], outer: str) -> tuple[str, list[list[str]]]:
    """The innermost folder that holds all files, and the paths below it."""
    while all(paths) and len({path[0] for path in paths}) == 1:
        outer, paths = paths[0][0], [path[1:] for path in paths]
    return outer, paths


def _outermost(paths: list[list[str]], stems: Sequence[str], outer: str) -> list[str]:
    return [
        next((name for name in path if begins(stem, name)), path[0])
        if path
        else prefix(stem) or outer
        for path, stem in zip(paths, stems, strict=True)
    ]


def _prefixes(stems: Sequence[str]) -> list[str] | None:
    found = [prefix(stem) for stem in stems]
    if len(set(found) - {""}) > 1 and found.count("") <= len(stems) / 5 and _recurs(found, stems):
        return [each or stem for each, stem in zip(found, stems, strict=True)]
    return None


def _recurs(names: Sequence[str], stems: Sequence[str]) -> bool:
    """Whether the names have several files each, or go with the same few endings."""
    endings = {stem.replace(name, "") for stem, name in zip(stems, names, strict=True)}
    return len(set(names) - {""}) <= 0.75 * len(stems) or len(endings) <= len(set(stems)) / 2


def _folder_weight(names: list[str], clues: Clues) -> Weight:
    if clues.in_table(set(names)):
        return Weight.LISTED
    begun = sum(map(begins, clues.stems, names))
    if code_strength(set(names)) == 2 or begun > 0.8 * len(names):
        return Weight.SURE
    coded = sum(bool(re.search(r"\d", name)) for name in set(names)) > len(set(names)) / 2
    return Weight.CODE if coded else Weight.PLAIN


def _best_part(clues: Clues) -> tuple[Weight, list[str]]:
    """The part of the file names that looks most like the speaker, with its value in each."""
    parts = [name_parts(stem) for stem in clues.stems]
    columns = [list(own) for own in zip(*parts, strict=False)][:MOST_PARTS]
    if len(columns) < 2:
        columns = [[prefix(stem) for stem in clues.stems]]
    best: tuple[Weight, list[str]] = Weight.NONE, []
    is_first = True  # that could be a person
    for place, column in enumerate(columns):
        values = set(column)
        if not all(values):
            break
        if len(values) == 1:
            # A study's code may come before the speaker, but after "ann" come only items.
            is_study = re.search(r"\d", column[0]) and re.search(r"[^\W\d_]", column[0])
            is_first &= names_no_person(column[0]) or bool(is_study and not code_strength(values))
            if SPEAKER_CODE.fullmatch(column[0]):
                break
        elif clues.in_table(values) or not _are_items(column, clues):
            is_last = place == len(columns) - 1 and len(columns) > 1
            weight = _part_weight(column, clues, is_first, place > 0, is_last)
            best = max(best, (weight, column), key=lambda each: each[0])
            is_first = False
    return best


def _part_weight(
    column: list[str], clues: Clues, is_first: bool, is_inside: bool, is_last: bool
) -> Weight:
    values = set(column)
    are_numbers = all(map(str.isdecimal, values))
    counts_up = are_numbers and min(int(each[:18]) for each in values) < 100
    if clues.in_table(values) and not (counts_up and (is_last or not is_first)):
        return Weight.LISTED
    strength = code_strength(values)
    if strength == 2:
        return Weight.SURE
    if not is_first or (are_numbers and (is_last or (counts_up and is_inside))):
        return Weight.NONE
    if strength or (are_numbers and is_inside):
        return Weight.CODE
    return Weight.PLAIN if _recurs(column, clues.stems) else Weight.NONE


def _are_items(names: Sequence[str], clues: Clues) -> bool:
    """Whether the names are conditions, groups, or words that their files hold."""
    impersonal = {name for name in set(names) if names_no_person(name)}
    count = sum(
        name in impersonal or name.casefold() in words
        for name, words in zip(names, clues.words, strict=True)
    )
    return count > len(names) / 2


def same_groups(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two lists of names group their items alike."""
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def _divides(inner: Sequence[str], outer: Sequence[str]) -> bool:
    """Whether each inner name has one outer name, and most outer names have several inner."""
    pairs = set(zip(inner, outer, strict=True))
    counts = Counter(name for _, name in pairs)
    return len(pairs) == len(set(inner)) and 2 * sum(n > 1 for n in counts.values()) > len(counts)
