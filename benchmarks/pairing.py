"""How the time to pair labels with audio grows, where thousands of files share a few names.

python -m benchmarks.pairing
"""

import time
from pathlib import Path
from statistics import median

from engine.corpus.listing import Entry
from engine.corpus.pairing import Takes
from engine.progress import silent

NAMES = ("sa1", "sa2", "sx1", "sx2")
LAYOUTS = {
    "side by side": ("s{n}", "s{n}"),
    "parallel trees": ("wav/s{n}", "lab/s{n}"),
    "speakers by sessions": ("wav/s{row}/day{column}", "lab/s{row}/day{column}"),
    "labels one level up": ("wav/set{column}/s{n}", "lab/s{n}"),
    "no folder in common": ("wav/s{n}", "lab/other{n}"),
}


def seconds_to_pair(audio: str, labels: str, count: int) -> float:
    """The median processor time of five runs, for `count` recordings."""
    sounds, files = (
        [
            Path(folder.format(n=n, row=n // 50, column=n % 50), name + suffix)
            for n in range(count // len(NAMES))
            for name in NAMES
        ]
        for folder, suffix in ((audio, ".wav"), (labels, ".phn"))
    )
    times = []
    for _ in range(5):
        entries = list(map(Entry, sounds)), list(map(Entry, files))
        start = time.process_time()
        Takes(entries[0]).pair(entries[1], silent)
        times.append(time.process_time() - start)
    return median(times)


if __name__ == "__main__":
    for layout, folders in LAYOUTS.items():
        few, many = (seconds_to_pair(*folders, count) for count in (2_000, 20_000))
        print(f"{layout:22} 2,000: {few:.3f} s   20,000: {many:.3f} s   ratio {many / few:.1f}")
