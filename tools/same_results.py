"""Check that two results folders hold the same figures, to rounding."""

import csv
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TOLERANCE = 3e-4  # of the larger number, or of 1 if both are smaller


def compare_folders(first: Path, second: Path) -> str:
    """Return a sentence on how closely `results.json` and the tables agree, or exit if not."""
    ours, theirs = _values(first), _values(second)
    if not ours or ours.keys() != theirs.keys():
        odd = sorted(ours.keys() ^ theirs.keys())
        raise SystemExit(f"{first} and {second} do not hold the same entries: {odd[:5]}")
    gaps = {place: _gap(value, theirs[place]) for place, value in ours.items()}
    if wrong := [place for place, gap in gaps.items() if gap > TOLERANCE]:
        shown = "".join(f"\n  {at}: {ours[at]!r}, {theirs[at]!r}" for at in wrong[:10])
        raise SystemExit(f"{len(wrong)} of {len(gaps)} values differ in {second}:{shown}")
    return f"{len(gaps):,} values agree; the largest relative gap is {max(gaps.values()):.1g}."


def _values(folder: Path) -> dict[str, Any]:
    files = {path.name: json.loads(path.read_bytes()) for path in folder.glob("results.json")}
    for path in folder.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as stream:
            files[path.name] = list(csv.DictReader(stream))
    return dict(_leaves(files, ""))


def _leaves(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, f"{place}/{key}")
    else:
        yield place, value


def _gap(first: Any, second: Any) -> float:
    if first == second:
        return 0.0
    try:
        a, b = float(first), float(second)
    except (TypeError, ValueError):
        return math.inf
    gap = abs(a - b) / max(abs(a), abs(b), 1.0)
    return math.inf if math.isnan(gap) else gap
