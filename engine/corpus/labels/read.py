"""Read a label file with the reader for its format."""

from pathlib import Path

from engine.corpus.labels import lines, textgrid
from engine.corpus.labels.elan import read_eaf
from engine.corpus.labels.kaldi import read_ctm
from engine.corpus.labels.model import MOST_INTERVALS, Annotation, NoLabels
from engine.corpus.labels.table import read_table
from engine.corpus.labels.text import decode, read_bytes
from engine.corpus.labels.times import Timebase
from engine.errors import PhonoscopeError

# Where a recording has several, the first is used.
PHONE_SUFFIXES = (
    *(".phn", ".phones", ".textgrid", ".eaf", ".lab", ".segs", ".rec"),
    *(".mlf", ".ctm", ".csv", ".tsv", ".txt"),
)
WORD_SUFFIXES = (".wrd", ".words")


def read_labels(path: Path, audio: Timebase | None = None) -> tuple[Annotation, ...]:
    """One annotation for each recording in the file. `audio` settles the unit of its times."""
    data, suffix = read_bytes(path), path.suffix.lower()
    if data.startswith(textgrid.BINARY_START):
        return (textgrid.read_binary_textgrid(data),)
    if suffix == ".eaf" and data:
        return (read_eaf(data),)
    annotations = _read_text(decode(data), path, audio)
    if not annotations:
        raise PhonoscopeError("It holds no labels. Copy or save it again.")
    return annotations


def _read_text(text: str, path: Path, audio: Timebase | None) -> tuple[Annotation, ...]:
    suffix = path.suffix.lower()
    if suffix == ".textgrid" or textgrid.is_praat_text(text):
        return (textgrid.read_textgrid(text),)
    if text.count("\n") > MOST_INTERVALS:
        raise PhonoscopeError(f"It has more than the limit of {MOST_INTERVALS:,} lines. Split it.")
    if suffix == ".mlf" or text.startswith(lines.MLF_START):
        return lines.read_mlf(text)
    if suffix == ".ctm":
        return read_ctm(text, path.parent)
    if suffix in (".csv", ".tsv"):
        return read_table(text, audio)
    if lines.is_xwaves(text):
        return (lines.read_xwaves(text),)
    if suffix in (".phn", ".wrd"):
        return (lines.read_timit(text, audio),)
    if suffix != ".txt":
        return (lines.read_lab(text, audio),)
    if lines.is_audacity(text):
        return (lines.read_audacity(text, audio),)
    try:
        return read_table(text, audio)
    except NoLabels:
        raise NoLabels(lines.NO_TIMES) from None
