"""Copies of the corpus's TextGrids, with tiers for each token's prediction and rule."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.contrast.tokens import rows_by_recording
from engine.corpus.labels.model import Row, Tier
from engine.corpus.labels.read import read_labels
from engine.corpus.model import Corpus, Intervals, Recording
from engine.export.tables import class_names
from engine.export.verdicts import judge_tokens
from engine.rules.result import Analysis


class TextGridCopies:
    """One for each label file. Its path mirrors the original's in the corpus."""

    def __init__(self, analysis: Analysis, corpus: Corpus) -> None:
        self._tokens, verdicts = analysis.contrast.tokens, judge_tokens(analysis)
        self._rows = rows_by_recording(self._tokens)
        self._added = {
            "prediction": class_names(analysis.contrast, verdicts.predictions),
            "rule": verdicts.rule_names(),
        }
        self.groups: dict[Path, list[Recording]] = {}
        for recording in corpus.recordings:
            source = recording.label_path if _is_textgrid(recording) else recording.audio.path
            path = source.relative_to(corpus.root).with_suffix(".TextGrid")
            self.groups.setdefault(path, []).append(recording)

    def text(self, path: Path) -> str:
        group = self.groups[path]
        tiers, span = [], (0.0, group[0].audio.seconds)
        if _is_textgrid(group[0]):
            (original,) = read_labels(group[0].label_path)
            tiers, span = list(original.tiers), original.span or span
        for recording in group:
            prefix = f"{recording.speaker} - " if recording.shares_audio or len(group) > 1 else ""
            if not _is_textgrid(recording):
                own = {"words": recording.words, "phones": recording.phones}
                tiers += [Tier(prefix + name, each) for name, each in own.items() if len(each)]
            rows = self._rows.get(recording.key, [])
            # A part that Praat cut out may keep its old times.
            offset = recording.label_offset if _is_textgrid(recording) else 0.0
            starts, ends = (
                _on_boundaries(times[rows] + offset, tiers)
                for times in (self._tokens.starts, self._tokens.ends)
            )
            for name, labels in self._added.items():
                intervals = Intervals(starts, ends, tuple(labels[row] for row in rows))
                tiers.append(Tier(_unused(prefix + name, tiers), intervals))
        return textgrid_text(tiers, span)


def textgrid_text(tiers: list[Tier], span: tuple[float, float]) -> str:
    """Praat's long text form, over `span` or as much more as the labels need."""
    start = float(min(np.min(tier.intervals.starts, initial=span[0]) for tier in tiers))
    end = float(max(np.max(tier.intervals.ends, initial=span[1]) for tier in tiers))
    extent = [f"xmin = {_time(start)}", f"xmax = {_time(end)}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *extent]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, tier in enumerate(tiers, start=1):
        kind = "TextTier" if tier.is_points else "IntervalTier"
        body = [f'class = "{kind}"', f"name = {_quoted(tier.name or '')}", *extent]
        body += (
            _points(tier.intervals) if tier.is_points else _intervals(tier.intervals, start, end)
        )
        lines += [f"    item [{number}]:", *(f"        {line}" for line in body)]
    return "".join(f"{line}\n" for line in lines)


def _points(points: Intervals) -> Iterator[str]:
    yield f"points: size = {len(points)}"
    for number, (time, label) in enumerate(zip(points.starts, points.labels, strict=True), 1):
        yield f"points [{number}]:"
        yield from (f"    number = {_time(time)}", f"    mark = {_quoted(label)}")


def _intervals(intervals: Intervals, start: float, end: float) -> Iterator[str]:
    rows = list(_end_to_end(intervals, start, end))
    yield f"intervals: size = {len(rows)}"
    for number, (begins, ends, label) in enumerate(rows, start=1):
        yield f"intervals [{number}]:"
        yield from (f"    xmin = {_time(begins)}", f"    xmax = {_time(ends)}")
        yield f"    text = {_quoted(label)}"


def _end_to_end(intervals: Intervals, start: float, end: float) -> Iterator[Row]:
    """Praat's tiers have no gaps and no overlaps: an interval ends where the next begins."""
    now = start
    next_starts = [*intervals.starts[1:], end]
    for index, label in enumerate(intervals.labels):
        begins, ends = max(intervals.starts[index], now), intervals.ends[index]
        if next_starts[index] > begins:
            ends = min(ends, next_starts[index])
        if ends > begins:
            if begins > now:
                yield now, begins, ""
            yield begins, ends, label
            now = ends
    if end > now:
        yield now, end, ""


def _on_boundaries(times: Floats, tiers: list[Tier]) -> Floats:
    """Undo rounding errors, so that Praat sees the added boundaries as those of the phones."""
    known = {
        round(time, 9): time
        for tier in tiers
        for time in (*tier.intervals.starts.tolist(), *tier.intervals.ends.tolist())
    }
    return np.array([known.get(round(time, 9), time) for time in times.tolist()])


def _is_textgrid(recording: Recording) -> bool:
    return recording.label_path.suffix.lower() == ".textgrid"


def _unused(name: str, tiers: list[Tier]) -> str:
    while any(tier.name == name for tier in tiers):
        name += " (new)"
    return name


def _time(seconds: float) -> str:
    return np.format_float_positional(seconds, trim="-")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
