"""Voice onset time, from the phone tier alone, against marks that people made.

python -m benchmarks.vot [FOLDER WITH autovot, timit-sample AND voxangeles]
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.tokens import CORPORA, measure_every
from engine.corpus.scan import open_corpus

TOLERANCE = 10  # ms


def against_autovot(folder):
    """Each recording has one mark. Two have the closure labelled `vot`, and the lag `pos`."""
    corpus, errors = open_corpus(folder), []
    tokens, found = measure_every(corpus, {"P", "B"})
    keys = np.array([recording.key for recording, _ in tokens])
    for recording in corpus.recordings:
        marks, rows = recording.other_tiers["vot"], np.flatnonzero(keys == recording.key)
        row = rows[np.abs(found.spans[rows, 1] - marks.ends[-1]).argmin()]
        errors.append(found.column("vot_ms")[row] - 1000 * (marks.ends - marks.starts)[-1])
    return np.array(errors)


def against_timit(folder):
    """TIMIT's label of a release runs from the burst to the voice, and is never negative."""
    tokens, found = measure_every(open_corpus(folder), set("ptkbdg"))
    labelled = np.array([np.subtract(r.phones.ends, r.phones.starts)[row] for r, row in tokens])
    vot = found.column("vot_ms")
    return (vot - 1000 * labelled)[~np.isnan(vot)], np.sum(vot < 0)


def report(name, errors):
    print(
        f"{name}: {np.sum(np.abs(errors) <= TOLERANCE)} of {len(errors)} within {TOLERANCE} ms "
        f"({np.mean(np.abs(errors) <= TOLERANCE):.0%}), "
        f"median error {np.nanmedian(np.abs(errors)):.1f} ms"
    )


def main():
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else CORPORA
    report("autovot (target: 85%)", against_autovot(folder / "autovot"))
    errors, negative = against_timit(folder / "timit-sample")
    report(f"timit-sample, with its {negative} negative values as misses", errors)
    for language in sorted((folder / "voxangeles").iterdir()):
        tokens, found = measure_every(open_corpus(language))
        voiced = np.array([each.phones.labels[row][0] in "bdɖɡ" for each, row in tokens])
        vot = found.column("vot_ms")
        counts = (
            f"{np.sum(vot[rows] < 0)} of {np.sum(~np.isnan(vot[rows]))} {name}"
            for name, rows in (("voiced", voiced), ("voiceless", ~voiced))
        )
        print(f"{language.name}: negative in", " and ".join(counts))


if __name__ == "__main__":
    main()
