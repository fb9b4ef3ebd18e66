"""Kaldi's CTM files, with the files that place and name their utterances."""

import re
from collections import defaultdict
from pathlib import Path

from engine.corpus.labels.lines import bad_line, numbered_lines
from engine.corpus.labels.model import Annotation, Row, make_tier
from engine.corpus.labels.text import read_text
from engine.corpus.labels.times import parse_time
from engine.errors import PhonoscopeError

WORD_POSITION = re.compile(r"(?<=.)_[BIES]$")
SECOND_CHANNEL = ("B", "b", "2")
AUDIO_NAME = re.compile(r".+\.(?:wav|flac|sph|mp3|ogg|opus|aiff?)", re.IGNORECASE)


def read_ctm(text: str, folder: Path) -> tuple[Annotation, ...]:
    """Each line holds an utterance, a channel, a start, a duration and a label."""
    segments, speakers = _lookup(folder, "segments"), _lookup(folder, "utt2spk")
    symbols = {rest[0]: name for name, rest in _lookup(folder, "phones.txt").items()}
    rows: dict[tuple[str, bool], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for line in numbered_lines(text):
        fields = line[1].split()
        start, duration = map(parse_time, fields[2:4]) if len(fields) >= 5 else (None, None)
        if start is None or duration is None:
            raise bad_line(line, "an utterance, a channel, a start, a duration and a label")
        utterance, label = fields[0], WORD_POSITION.sub("", symbols.get(fields[4], fields[4]))
        recording, offset = _place(utterance, segments)
        speaker = speakers.get(utterance, [""])[0]
        # Rounding keeps an end equal to the next start, as it was before the subtraction.
        row = round(offset + start, 9), round(offset + start + duration, 9), label
        rows[recording, fields[1] in SECOND_CHANNEL][speaker].append(row)
    paths = _lookup(folder, "wav.scp")
    return tuple(
        Annotation(
            tuple(make_tier(None, own, speaker=speaker) for speaker, own in by_speaker.items()),
            recording=_audio_name(recording, paths),
            channel=int(second) if second or (recording, True) in rows else None,
        )
        for (recording, second), by_speaker in rows.items()
    )


def _lookup(folder: Path, name: str) -> dict[str, list[str]]:
    """A Kaldi table, from beside the CTM or from its data folder: a key and its values."""
    for path in (folder / name, folder / "data" / name, folder.parent / "data" / name):
        if path.is_file():
            try:
                lines = [line.split() for _, line in numbered_lines(read_text(path))]
            except PhonoscopeError as error:
                raise PhonoscopeError(f"It needs the file {name} beside it. {error}") from error
            return {fields[0]: fields[1:] for fields in lines if len(fields) > 1}
    return {}


def _place(utterance: str, segments: dict[str, list[str]]) -> tuple[str, float]:
    if utterance not in segments:
        return utterance, 0.0
    recording, *times = segments[utterance]
    offset = parse_time(times[0]) if times else None
    if offset is None:
        raise PhonoscopeError(f"The file segments gives no start for {utterance}. Correct it.")
    return recording, offset


def _audio_name(recording: str, paths: dict[str, list[str]]) -> str:
    """wav.scp may hold a command. It is never run: only the file that it names is taken."""
    return next(filter(AUDIO_NAME.fullmatch, paths.get(recording, [])), recording)
