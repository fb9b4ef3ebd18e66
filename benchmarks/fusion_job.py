"""The time and memory of the whole fusion job, and the longest that Cancel would wait.

python -m benchmarks.fusion_job
"""

import time
from itertools import pairwise

import psutil

from benchmarks.fusion_gains import CORPORA
from engine.corpus.scan import open_corpus
from engine.fusion.job import run_fusion
from engine.fusion.request import FusionRequest
from engine.fusion.settings import FusionSettings, four_views


def measure(name, fusion):
    """On every sentence and all 61 phones, as with no option at all."""
    process, start, used = psutil.Process(), time.monotonic(), time.process_time()
    reports, triangles, memory = [(start, "")], [], [0]

    def progress(_, message):
        reports.append((time.monotonic(), message))
        memory.append(process.memory_info().rss)

    corpus = open_corpus(CORPORA / "timit-sample", progress=progress)
    run_fusion(
        corpus, FusionRequest(fusion=fusion), progress, lambda _: triangles.append(reports[-1][0])
    )
    progress(1, "")
    wait, phase = max((b[0] - a[0], a[1]) for a, b in pairwise(reports))
    print(
        f"{name}: {time.monotonic() - start:.0f} s ({time.process_time() - used:.0f} s of "
        f"processor time), the first triangle after {triangles[0] - start:.0f} s, "
        f"{max(memory) / 1e6:.0f} MB at the fullest report. "
        f"Cancel would wait {wait:.1f} s at most ({phase})."
    )


if __name__ == "__main__":
    measure("Quick", FusionSettings().quick())
    measure("Default", FusionSettings())
    measure("Four views", four_views())
