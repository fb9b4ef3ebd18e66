"""Write tiers as a TextGrid."""

from collections.abc import Iterator

import numpy as np

from engine.corpus.labels.model import Row, Tier
from engine.corpus.model import Intervals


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


def _time(seconds: float) -> str:
    return np.format_float_positional(seconds, trim="-")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
