"""Open a folder as a corpus."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from engine.corpus import checks
from engine.corpus.labels.model import NoLabels, listed
from engine.corpus.labels.read import WORD_SUFFIXES, read_labels
from engine.corpus.labels.tiers import AmbiguousTier
from engine.corpus.listing import Entry, Listing, bare_name, list_files
from engine.corpus.model import Corpus, Finding, Recording
from engine.corpus.names import readable
from engine.corpus.pairing import Take, Takes
from engine.corpus.read_recording import Reading, TakeReader
from engine.corpus.settings import CorpusSettings
from engine.corpus.speaker_table import attach_table
from engine.corpus.speakers import assign_speakers
from engine.corpus.survey import Surveyor
from engine.errors import PhonoscopeError
from engine.progress import Progress, map_in_threads, part, silent

DEFAULTS = CorpusSettings()
SYNTHETIC_MARKER = "synthetic.txt"
NAMING_SUFFIXES = (".mlf", ".ctm", ".eaf", ".csv", ".tsv")  # these can name their audio
NO_AUDIO = "It has no audio file of its own, with the same name, and is left out."


def open_corpus(
    folder: Path, settings: CorpusSettings = DEFAULTS, progress: Progress = silent
) -> Corpus:
    """Read every recording that can be read, and list the rest with their causes.

    Raises `AmbiguousTier` where the user must choose the tier.
    """
    folder = Path(folder)
    if not folder.is_dir():
        state = "is a file, not a folder" if folder.exists() else "does not exist"
        raise PhonoscopeError(f"{folder} {state}. Choose a folder of recordings with phone labels.")
    listing = list_files(folder, settings.exclude, progress)
    takes, problems, warnings = Takes(listing.sounds), listing.problems, list[Finding]()
    for entry in takes.pair(listing.labels, progress):
        progress(0, f"Reading {entry.name}")
        try:
            warnings += _place_stray(folder, entry, takes, listing.excluded_stems)
        except PhonoscopeError as error:
            problems.append(Finding(entry.name, str(error)))
    readings = _read_takes(folder, takes.all, settings, part(progress, 0.02, 0.98))
    _ask_for_tier(readings, settings)
    problems += [each for reading in readings for each in reading.problems]
    warnings += [each for reading in readings for each in reading.warnings]
    if not any(reading.recordings for reading in readings):
        raise PhonoscopeError(_why_empty(folder, listing, problems + warnings))
    return _assemble(folder, settings, readings, problems, warnings)


def _place_stray(folder: Path, entry: Entry, takes: Takes, excluded: set[str]) -> list[Finding]:
    """A label file with no audio of its name may name its audio inside."""
    if entry.suffix in (".txt", *WORD_SUFFIXES) or entry.stem.casefold() in excluded:
        return []
    if entry.suffix not in NAMING_SUFFIXES:
        return [Finding(entry.name, NO_AUDIO)]
    try:
        annotations = read_labels(folder / entry.path)
    except NoLabels:
        return []  # a transcript, or a table of something else
    if not all(each.recording for each in annotations):
        return [Finding(entry.name, NO_AUDIO)]
    lost = [each.recording for each in annotations if not takes.pair_named(entry, each)]
    lost = [name for name in lost if bare_name(Path(name).name).casefold() not in excluded]
    message = f"No audio file, or more than one, fits its labels for {listed(lost, 3)}."
    return [Finding(entry.name, message)] if lost else []


def _read_takes(
    folder: Path, takes: Sequence[Take], settings: CorpusSettings, progress: Progress
) -> list[Reading]:
    surveyor = Surveyor(folder)
    reader = TakeReader(folder, settings, surveyor)
    readings: list[Reading] = []

    def report(within_file: float, message: str) -> None:
        progress(len(readings) / len(takes), message)

    def read(take: Take) -> Reading:
        report(0, f"Reading {take.files[0].name}")
        return reader.read(take, report)

    try:
        for reading in map_in_threads(read, takes):
            readings.append(reading)
    finally:
        surveyor.save()  # so that a cancelled run has not been for nothing
    return readings


def _ask_for_tier(readings: Sequence[Reading], settings: CorpusSettings) -> None:
    """A few odd files are only listed. If most are unclear, the question is for the whole."""
    unclear = [reading.ambiguity for reading in readings if reading.ambiguity]
    clear = sum(bool(reading.recordings) for reading in readings)
    if len(unclear) > (0 if not clear else len(readings) if settings.tier else clear):
        candidates = Counter(name for each in unclear for name in each.candidates)
        cause = f"No file has an interval tier “{settings.tier}”." if settings.tier else ""
        raise AmbiguousTier([name for name, _ in candidates.most_common()], cause)


def _why_empty(folder: Path, listing: Listing, findings: Sequence[Finding]) -> str:
    if listing.excluded_stems and not (listing.sounds and listing.labels):
        return f"The exclusions leave no labelled recording in {folder}. Exclude less."
    if not listing.sounds:
        return (
            f"{folder} holds no audio files (WAV, SPHERE, FLAC, AIFF, OGG or MP3). "
            "Choose the folder that holds both the recordings and their labels."
        )
    if not listing.labels:
        return (
            f"{folder} holds audio but no labels. Each recording needs a file of phone labels with "
            "the same name, such as a TextGrid. If they lie elsewhere, open the folder above."
        )
    first = findings[0]
    return (
        f"No recording with phone labels could be read in {folder}. {first.file}: {first.message}"
    )


def _assemble(
    folder: Path,
    settings: CorpusSettings,
    readings: Sequence[Reading],
    problems: list[Finding],
    warnings: list[Finding],
) -> Corpus:
    found = [(reading.take, each) for reading in readings for each in reading.recordings]
    recordings, origin, doubts = assign_speakers(found, readable(folder.resolve().name), settings)
    recordings, copies = checks.without_copies(recordings, folder)
    table, table_warnings = attach_table(folder, settings.speaker_table, recordings)
    warnings = [
        *doubts,
        *copies,
        *checks.bandwidth_warnings(recordings, folder),
        *checks.look_alike_warnings(recordings, folder),
        *table_warnings,
        *warnings,
    ]
    tiers = Counter(name for reading in readings for name in reading.tiers)
    return Corpus(
        folder,
        tuple(recordings),
        _fingerprint(recordings),
        problems=_in_order(problems),
        warnings=_in_order(warnings),
        speaker_table=table,
        synthetic=(folder / SYNTHETIC_MARKER).is_file(),
        tiers=tuple(name for name, _ in tiers.most_common()),
        speakers_from=origin,
    )


def _in_order(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(dict.fromkeys(findings), key=lambda each: each.file))


def _fingerprint(recordings: Sequence[Recording]) -> str:
    digest = hashlib.sha256()
    for each in recordings:
        facts = each.key, each.speaker, each.audio.digest, each.audio.channel
        digest.update(ascii((facts, each.phones.labels, each.words.labels)).encode())
        for times in (each.phones.starts, each.phones.ends, each.words.starts, each.words.ends):
            digest.update(times.astype("<f8").tobytes())
    return digest.hexdigest()[:32]
