"""Work out who speaks in each recording, from folders, file names and tiers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from engine.corpus.model import Finding, Recording
from engine.corpus.pairing import Take
from engine.corpus.settings import CorpusSettings
from engine.corpus.timit import subset_of

# Folders that sort files by kind, set or group, and not by speaker.
NOT_A_SPEAKER = re.compile(
    r"(wav|wave|flac|sph|mp3|ogg|aiff?|audio|sound|speech|recording|data|corpus|clip|raw|lab|label"
    r"|textgrid|train|training|test|testing|dev|valid|validation|eval|male|female|men|women)s?"
    r"([-_ ]?(files?|\d+k?(hz)?|clean.*|other.*))?|dr[1-8]",
    re.IGNORECASE,
)
SPEAKER_WORD = r"speaker|spk|spkr|subject|subj|participant|talker|sp|s|p"
# A tier's "Speaker 1" or "A" is someone else in each conversation.
ROLE = re.compile(
    r"(speaker|spk|sp|channel)[-_ ]?(\d|[a-d])?|[a-d1-4]|s[1-4]|participant|subject|informant"
    r"|interviewee|interviewer|child|chi|mother|mot|unknown",
    re.IGNORECASE,
)
SEPARATOR = re.compile(r"[-_. ]+")
LONG_RECORDING_SECONDS = 120
FOLDERS, NAMES, FILES, ONE = "folder names", "file names", "one for each file", "one for all files"


def assign_speakers(
    found: Sequence[tuple[Take, Recording]], root_name: str, settings: CorpusSettings
) -> tuple[list[Recording], str, list[Finding]]:
    """The recordings with their speakers, where those come from, and a warning if it is a guess."""
    takes = [take for take, _ in found]
    if settings.speakers_from == "auto":
        long = median(each.audio.seconds for _, each in found) > LONG_RECORDING_SECONDS
        names, origin = _guess(takes, root_name, long)
    else:
        names = [_chosen(take, root_name, settings) for take in takes]
        origin = {"folder": FOLDERS, "file": FILES}.get(settings.speakers_from, NAMES)
    moved, renamed = dict(settings.recording_speakers), dict(settings.speaker_names)
    recordings, guessed = [], []
    for (take, each), name in zip(found, names, strict=True):
        said = each.speaker if each.shares_audio or settings.speakers_from == "auto" else ""
        if not said or (ROLE.fullmatch(said) and origin != ONE):
            said = f"{name} {said}" if each.shares_audio else name
            guessed.append(said)
        speaker = moved.get(each.key) or renamed.get(said) or said
        recordings.append(replace(each, speaker=speaker, subset=subset_of(take.folders, take.stem)))
    if not guessed:
        return recordings, "the label files", []
    is_sure = origin == FOLDERS or settings.speakers_from != "auto" or moved or renamed
    return recordings, origin, [] if is_sure or len(takes) == 1 else [_doubt(origin, guessed[0])]


def _doubt(origin: str, example: str) -> Finding:
    guess = {
        NAMES: f"Speakers were taken from the start of the file names, such as “{example}”.",
        FILES: "Each file was taken to hold different speakers.",
        ONE: "Neither folders nor file names tell speakers apart, so one speaker is assumed.",
    }[origin]
    return Finding("", f"{guess} If that is wrong, correct the speakers on the Corpus page.")


def _chosen(take: Take, root_name: str, settings: CorpusSettings) -> str:
    position = settings.speaker_position
    if settings.speakers_from == "file":
        return "/".join([*take.folders, take.stem])
    if settings.speakers_from == "letters":
        return take.stem[:position]
    parts = take.folders if settings.speakers_from == "folder" else SEPARATOR.split(take.stem)
    return parts[min(position, len(parts)) - 1] if parts else root_name


def _guess(takes: Sequence[Take], root_name: str, long: bool) -> tuple[list[str], str]:
    paths = [[name for name in take.folders if not NOT_A_SPEAKER.fullmatch(name)] for take in takes]
    outer = root_name
    while all(paths) and len({path[0] for path in paths}) == 1:
        outer, paths = paths[0][0], [path[1:] for path in paths]
    stems = [take.stem for take in takes]
    # LibriSpeech's 19/198/19-198-0001: in one speaker's folder, the folders are chapters.
    if re.search(r"\d", outer) and all(_begins(stem, outer) for stem in stems):
        return [outer] * len(takes), FOLDERS
    if any(paths):
        return [
            next((name for name in path if _begins(stem, name)), path[0])
            if path
            else _prefix(stem) or outer
            for path, stem in zip(paths, stems, strict=True)
        ], FOLDERS
    prefixes = [_prefix(stem) for stem in stems]
    distinct = set(prefixes) - {""}
    if len(distinct) > 1 and prefixes.count("") <= len(stems) / 5:
        endings = {stem.replace(prefix, "") for stem, prefix in zip(stems, prefixes, strict=True)}
        if len(distinct) <= 0.75 * len(stems) or len(endings) <= len(set(stems)) / 2:
            return [prefix or stem for prefix, stem in zip(prefixes, stems, strict=True)], NAMES
    if long and not all(_begins(stem, outer) for stem in stems):
        return stems, FILES
    return [outer] * len(takes), ONE


def _begins(stem: str, name: str) -> bool:
    """Whether a file name begins with a folder's: ann_01 or ann01, but not anna or s10 for s1."""
    boundary = r"(?!\d)" if name[-1:].isdigit() else r"(?![^\W\d_])"
    return stem.casefold().startswith(name.casefold()) and bool(
        re.match(boundary, stem[len(name) :])
    )


def _prefix(stem: str) -> str:
    """What may be the speaker in a name: ann_01, speaker_3_a, dr1-fvmh0-sa1, F01bat."""
    patterns = (
        rf"((?:{SPEAKER_WORD})[-_ ]\d+)(?:\D|$)",
        r"(?:(?:train|test)[-_])?dr[1-8][-_]([mf][a-z]{3}\d)",
        r"([^-_. ]+)[-_. ]",
        r"([^\W\d_]+\d+)[^\W\d_]",
    )
    matches = (re.match(pattern, stem, re.IGNORECASE) for pattern in patterns)
    return next((match[1] for match in matches if match), "")
