"""Read one take's audio and labels into recordings, and note what is wrong with them."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from engine.corpus.audio import UNSUPPORTED_SUFFIXES
from engine.corpus.checks import audio_warnings, fit_to_audio, label_offset, within_audio
from engine.corpus.labels.model import Annotation, NoLabels, clean_label, listed, quoted
from engine.corpus.labels.read import PHONE_SUFFIXES, WORD_SUFFIXES, read_labels
from engine.corpus.labels.tiers import WORDS, AmbiguousTier, Voice, find_voices, tier_choices
from engine.corpus.labels.times import Timebase
from engine.corpus.listing import Entry, bare_name
from engine.corpus.model import AudioFile, Finding, Intervals, Recording
from engine.corpus.pairing import Source, Take
from engine.corpus.settings import CorpusSettings
from engine.corpus.survey import STEP_SECONDS, Survey, Surveyor
from engine.errors import PhonoscopeError
from engine.progress import Progress


@dataclass
class Reading:
    """Until the whole corpus is known, a recording's speaker is only what its label file says."""

    take: Take
    recordings: list[Recording] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    tiers: list[str] = field(default_factory=list)
    ambiguity: AmbiguousTier | None = None


class TakeReader:
    def __init__(self, root: Path, settings: CorpusSettings, surveyor: Surveyor) -> None:
        self._root, self._settings, self._surveyor = root, settings, surveyor
        self._new_names = {clean_label(old): clean_label(new) for old, new in settings.label_names}

    def read(self, take: Take, progress: Progress) -> Reading:
        reading = Reading(take)
        if audio := self._read_audio(reading, progress):
            self._read_labels(reading, *audio)
        return reading

    def _read_audio(self, reading: Reading, progress: Progress) -> tuple[Entry, Survey] | None:
        usable, failures = [], []
        for entry in reading.take.files:
            if entry.suffix in UNSUPPORTED_SUFFIXES:
                if entry is reading.take.files[0]:
                    message = f"Phonoscope cannot read {entry.suffix} files. Save the audio as WAV."
                    failures.append((entry, message))
                continue
            try:
                usable.append((entry, self._surveyor.survey(entry.path, progress)))
            except PhonoscopeError as error:
                failures.append((entry, str(error)))
        instead = " A copy in another format is used instead." if usable else ""
        reading.problems += [Finding(entry.name, cause + instead) for entry, cause in failures]
        return usable[0] if usable else None

    def _read_labels(self, reading: Reading, sound: Entry, survey: Survey) -> None:
        """Only a transcript is passed over: nothing stands in for a broken file of phones."""
        sources = [each for each in reading.take.sources if not _holds_words(each, reading.take)]
        sources.sort(key=lambda each: each.closeness, reverse=True)
        sources.sort(key=lambda each: PHONE_SUFFIXES.index(each.entry.suffix))
        transcripts = []
        for source in sources:
            name, suffix = source.entry.name, source.entry.suffix
            try:
                self._read_source(reading, source, sound, survey)
            except PhonoscopeError as error:
                if isinstance(error, NoLabels) and suffix not in (".phn", ".phones"):
                    transcripts += [] if suffix == ".txt" else [Finding(name, str(error))]
                    continue
                reading.problems.append(Finding(name, str(error)))
                reading.ambiguity = error if isinstance(error, AmbiguousTier) else None
            twins = [s.entry.name for s in sources if s is not source and s.entry.suffix == suffix]
            message = f"It is left out, because {name} labels the same audio."
            reading.warnings += [Finding(twin, message) for twin in twins]
            return
        reading.problems += transcripts
        if not transcripts:
            others = listed([each.entry.name for each in reading.take.sources])
            cause = others and f" Taken for transcripts or word labels: {others}."
            reading.warnings.append(
                Finding(sound.name, f"It has no phone labels, and is left out.{cause}")
            )

    def _read_source(self, reading: Reading, source: Source, sound: Entry, survey: Survey) -> None:
        timebase = Timebase(survey.sample_rate, survey.seconds)
        annotations = source.annotations or self._own_annotations(source.entry, sound, timebase)
        reading.tiers = [name for each in annotations for name in tier_choices(each.tiers)]
        voices = [
            (annotation, voice)
            for annotation in annotations
            for voice in find_voices(annotation.tiers, self._settings.tier)
        ]
        if len(annotations) > 1 and any(each.channel is None for each in annotations):
            raise PhonoscopeError(
                f"It labels {sound.name} more than once. Keep one of the entries."
            )
        recordings, notes = [], []
        for annotation, voice in voices:
            offset = label_offset(annotation.span, survey.seconds)
            phones, warnings = fit_to_audio(voice.phones, annotation.span, offset, survey.seconds)
            words = voice.words or self._words_beside(reading.take, timebase)
            if audio := self._audio_file(reading, sound, survey, annotation.channel, phones):
                notes += warnings
                speaker = _speaker(annotation, voice)
                key = "/".join([*sound.folders, sound.stem])
                recordings.append(
                    Recording(
                        f"{key} ({speaker})" if len(voices) > 1 else key,
                        speaker,
                        audio,
                        self._root / source.entry.path,
                        voice.phones.name,
                        self._renamed(phones),
                        within_audio(words, offset, survey.seconds),
                        shares_audio=len(voices) > 1,
                        label_offset=offset,
                        other_tiers={
                            name: within_audio(each, offset, survey.seconds)
                            for name, each in voice.others.items()
                        },
                    )
                )
        reading.recordings = recordings
        reading.warnings += [Finding(source.entry.name, note) for note in notes]

    def _own_annotations(self, entry: Entry, sound: Entry, timebase: Timebase) -> list[Annotation]:
        annotations = list(read_labels(self._root / entry.path, timebase))
        names = {each.recording for each in annotations}
        if len(names) > 1:
            annotations = [
                a for a in annotations if bare_name(Path(a.recording).name) == sound.stem
            ]
        if not annotations:
            raise PhonoscopeError(
                f"It labels {len(names)} recordings, and none is {quoted(sound.stem)}. "
                "Give it a name that no audio file has."
            )
        return annotations

    def _words_beside(self, take: Take, timebase: Timebase) -> Intervals:
        for source in take.sources:
            if _holds_words(source, take):
                # Words only help to find a token: the phones stand without them.
                with suppress(PhonoscopeError):
                    found = source.annotations or read_labels(
                        self._root / source.entry.path, timebase
                    )
                    tiers = [tier for each in found for tier in each.tiers]
                    return tiers[0].intervals if len(tiers) == 1 else Intervals()
        return Intervals()

    def _audio_file(
        self, reading: Reading, sound: Entry, survey: Survey, stated: int | None, phones: Intervals
    ) -> AudioFile | None:
        try:
            channel = self._channel(survey, stated, phones)
            notes = audio_warnings(survey, channel)
        except PhonoscopeError as error:
            reading.problems.append(Finding(sound.name, str(error)))
            return None
        reading.warnings += [Finding(sound.name, note) for note in notes]
        return survey.audio_file(self._root / sound.path, channel)

    def _channel(self, survey: Survey, stated: int | None, phones: Intervals) -> int:
        """Channels are never mixed, since two in antiphase would cancel."""
        channel = stated if self._settings.channel is None else self._settings.channel
        if survey.channels == 1:
            return 0
        if channel is None:
            if not survey.louder:
                return int(np.argmax(survey.peaks))
            louder = np.frombuffer(survey.louder.encode(), np.uint8) - ord("A")
            steps = ((phones.starts + phones.ends) / 2 / STEP_SECONDS).astype(int)
            return int(np.bincount(louder[np.minimum(steps, len(louder) - 1)]).argmax())
        if channel >= survey.channels:
            raise PhonoscopeError(
                f"It has {survey.channels} channels, so there is no channel {channel + 1}."
            )
        return channel

    def _renamed(self, phones: Intervals) -> Intervals:
        labels = tuple(self._new_names.get(label) or label for label in phones.labels)
        return replace(phones, labels=labels)


def _holds_words(source: Source, take: Take) -> bool:
    """Formats with no tiers keep their words apart: a.wrd, words/a.lab or words.ctm."""
    entry = source.entry
    names = [name for name in entry.folders if name not in take.folders]
    names += [entry.stem] if source.annotations else []
    has_no_tiers = entry.suffix in (".lab", ".rec", ".mlf", ".ctm", ".txt")
    return entry.suffix in WORD_SUFFIXES or (has_no_tiers and any(map(WORDS.search, names)))


def _speaker(annotation: Annotation, voice: Voice) -> str:
    if voice.speaker or annotation.channel is None:
        return voice.speaker
    return "AB"[annotation.channel]  # the two sides of a telephone call
