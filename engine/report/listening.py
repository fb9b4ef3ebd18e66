"""What the reports on coding and on checking labels both say."""

from engine.corpus.model import SYNTHETIC_WARNING
from engine.dataset.model import CorpusSummary
from engine.plural import counted

HELD_OUT = {
    "speakers": "with whole speakers held out",
    "recordings": "with whole recordings held out",
    "tokens": "with single tokens held out",
}


def about_corpus(source: CorpusSummary) -> list[str]:
    """Warnings on the speech itself: what it is, and what of it could not be read."""
    found = []
    if source.synthetic:
        found.append(SYNTHETIC_WARNING)
    if files := {problem.file for problem in source.problems}:
        found.append(
            f"Left out as unreadable: {counted(len(files), 'file')}, such as {min(files)}."
        )
    return found


def about_labels(source: CorpusSummary) -> str:
    """For a paragraph on methods, with a space before it, or ""."""
    if source.synthetic:
        return " The speech was synthetic, with model-made labels."
    return " The labels were aligned by machine." if source.machine_aligned else ""
