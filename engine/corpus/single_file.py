"""Read one file by itself, as `phonoscope inspect` shows it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.corpus.audio import AUDIO_SUFFIXES, UNSUPPORTED_SUFFIXES, open_sound
from engine.corpus.labels.model import Annotation, Tier, listed
from engine.corpus.labels.read import read_labels
from engine.corpus.labels.tiers import AmbiguousTier, find_voices
from engine.corpus.labels.times import Timebase
from engine.corpus.listing import Entry
from engine.corpus.survey import Survey, survey_audio
from engine.errors import PhonoscopeError


def inspect_file(path: Path, tier: str | None, recording: str | None) -> Survey | Tier:
    """An audio file's survey, or a label file's phones."""
    try:
        if path.suffix.lower() in AUDIO_SUFFIXES + UNSUPPORTED_SUFFIXES:
            return survey_audio(path)
        annotations = _of_recording(read_labels(path, _audio_beside(path)), recording)
        voices = [voice for each in annotations for voice in find_voices(each.tiers, tier)]
        if len(voices) > 1:
            names = [voice.phones.name for voice in voices if voice.phones.name]
            if len(set(names)) == len(voices):
                raise AmbiguousTier(names, "It has phone tiers for several speakers.")
            raise PhonoscopeError(f"It labels {len(voices)} speakers. Inspect its folder instead.")
        return voices[0].phones
    except PhonoscopeError as error:
        raise PhonoscopeError(f"{path}: {error}") from error


def _of_recording(annotations: Sequence[Annotation], wanted: str | None) -> list[Annotation]:
    names = list(dict.fromkeys(each.recording for each in annotations))
    found = [name for name in names if wanted in (None, name, Path(name).name)]
    if len(found) != 1:
        raise PhonoscopeError(
            f"It labels the recordings {listed(names)}. Choose one with --recording, or inspect "
            "the folder that holds them."
        )
    return [each for each in annotations if each.recording == found[0]]


def _audio_beside(path: Path) -> Timebase | None:
    stem = Entry(path).stem.casefold()
    with suppress(OSError):
        for other in sorted(path.parent.iterdir()):
            if other.suffix.lower() in AUDIO_SUFFIXES and Entry(other).stem.casefold() == stem:
                with suppress(PhonoscopeError), open_sound(other) as sound:
                    if sound.frames:
                        return Timebase(sound.samplerate, sound.frames / sound.samplerate)
    return None
