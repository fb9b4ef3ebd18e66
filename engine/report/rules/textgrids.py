"""Copies of the corpus's TextGrids, with tiers for each token's prediction and rule."""

from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.corpus.labels.model import Tier
from engine.corpus.labels.read import read_labels
from engine.corpus.model import Corpus, Intervals, Recording
from engine.dataset.tokens import rows_by_recording
from engine.report.rules.tables import class_names
from engine.report.textgrid import textgrid_text
from engine.rules.predictions import judge_tokens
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
