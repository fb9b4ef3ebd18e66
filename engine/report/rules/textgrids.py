"""Copies of the corpus's TextGrids, with tiers for each token's prediction and rule."""

from pathlib import Path

from engine.corpus.model import Corpus, Intervals
from engine.dataset.tokens import rows_by_recording
from engine.report.label_copies import LabelCopy, label_groups
from engine.report.rules.tables import class_names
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
        self.groups = label_groups(corpus)

    def text(self, path: Path) -> str:
        """The TextGrid for one of `groups`."""
        copy, tokens = LabelCopy(self.groups[path]), self._tokens
        for recording in self.groups[path]:
            rows = self._rows.get(recording.key, [])
            for name, labels in self._added.items():
                texts = tuple(labels[row] for row in rows)
                copy.add_tier(
                    recording, name, Intervals(tokens.starts[rows], tokens.ends[rows], texts)
                )
        return copy.text()
