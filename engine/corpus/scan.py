"""Open a folder as a corpus."""

import hashlib
import re
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
import soundfile
from charset_normalizer import from_bytes

from engine.corpus.model import AudioFile, Corpus, Intervals, Recording
from engine.corpus.settings import CorpusSettings
from engine.errors import PhonoscopeError
from engine.progress import Progress, silent

DEFAULTS = CorpusSettings()


def open_corpus(
    folder: Path, settings: CorpusSettings = DEFAULTS, progress: Progress = silent
) -> Corpus:
    files = sorted(
        path
        for path in folder.rglob("*")
        if not any(fnmatch(path.name, glob) for glob in settings.exclude)
    )
    sounds = {(p.parent.name, p.stem): p for p in files if p.suffix in (".wav", ".flac", ".ogg")}
    recordings = []
    for path in files:
        sound = sounds.get((path.parent.name, path.stem))
        if sound is None or path.suffix not in (".phn", ".TextGrid"):
            continue
        progress(len(recordings) / len(sounds), f"Reading {path.name}")
        info = soundfile.info(sound)
        digest = hashlib.sha256(sound.read_bytes()).hexdigest()[:32]
        rate = info.samplerate
        audio = AudioFile(sound, rate, info.channels, info.duration, 0, digest, rate / 2)
        if path.suffix == ".phn":
            tiers = {"phones": _timit(path), "words": _timit(path.with_suffix(".wrd"))}
        else:
            tiers = _textgrid(path)
        parts = sound.relative_to(folder).with_suffix("").parts
        speaker = parts[0] if sound.parent == path.parent else parts[1]
        key = "/".join(parts)
        recordings.append(
            Recording(key, speaker, audio, path, None, tiers["phones"], tiers["words"])
        )
    if not recordings:
        raise PhonoscopeError(f"{folder} holds no recordings with phone labels.")
    fingerprint = hashlib.sha256("".join(r.audio.digest for r in recordings).encode()).hexdigest()
    synthetic = (folder / "synthetic.txt").is_file()
    return Corpus(folder, tuple(recordings), fingerprint, synthetic=synthetic)


def _intervals(rows: list, rate: int = 1) -> Intervals:
    rows = [row for row in rows if row[2]]
    starts, ends = (np.array([float(row[i]) for row in rows]) / rate for i in (0, 1))
    return Intervals(starts, ends, tuple(row[2] for row in rows))


def _timit(path: Path) -> Intervals:
    return _intervals([line.split() for line in path.read_text().splitlines()], 16_000)


def _textgrid(path: Path) -> dict[str, Intervals]:
    text = str(from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best())
    row = r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(.*)"'
    parts = re.split(r'name = "(.*)"', text)
    return {
        name: _intervals(re.findall(row, body))
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }
