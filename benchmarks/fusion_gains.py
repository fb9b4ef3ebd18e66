"""What fusion gains on test speakers, over several seeds, in the paper's two set-ups.

python -m benchmarks.fusion_gains [timit-sample | librispeech-mfa] [--seeds N]

Each seed draws its own test speakers. The two set-ups share their first network, as they would
in two runs of `phonoscope fuse` with that seed.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.corpus.scan import open_corpus
from engine.corpus.settings import CorpusSettings
from engine.fusion.gains import draw_clusters, paired_gain
from engine.fusion.job import fuse_ensemble, train_ensemble
from engine.fusion.request import FusionRequest
from engine.fusion.result import MEAN, STACKING, UNWEIGHTED_PRODUCT
from engine.fusion.settings import FusionSettings

CORPORA = Path(__file__).parents[2] / "shared" / "corpora"
PHONE_MAPS = {"timit-sample": "timit39", "librispeech-mfa": "no-stress"}
EXCLUDED = {"timit-sample": ("sa*",), "librispeech-mfa": ()}
MODELS = ("ann", "svm", "adaboost", "ann", "ann")
SET_UPS = {"three kinds": [0, 1, 2], "three networks": [0, 3, 4]}


def subset(ensemble, members):
    material = ensemble.speech.material
    settings = replace(material.settings, models=tuple(MODELS[each] for each in members))
    return replace(
        ensemble,
        speech=replace(ensemble.speech, material=replace(material, settings=settings)),
        classifiers=tuple(ensemble.classifiers[each] for each in members),
        validation=ensemble.validation[members],
        test=ensemble.test[members],
    )


def pooled_gain(results, rival):
    """Over all the seeds' test phones. A recording that several seeds test is one cluster."""
    keys = sorted({piece.key for each in results for piece in each.material.sets["test"]})
    saved, phones = np.zeros((2, len(keys)), int)
    for result in results:
        clusters = np.searchsorted(keys, [piece.key for piece in result.material.sets["test"]])
        for system, sign in ((rival(result), 1), (result.chosen, -1)):
            pieces, wanted, heard = system.alignment.T
            np.add.at(saved, clusters[pieces], sign * (wanted != heard))
        np.add.at(phones, clusters[pieces], wanted >= 0)
    return paired_gain(saved, phones, draw_clusters(len(keys), seed=0))


def best_on_validation(result):
    return max(result.of_kind("single"), key=lambda each: each.validation)


def scores(result):
    baselines = [result.system(name) for name in (MEAN, UNWEIGHTED_PRODUCT, STACKING)]
    systems = [*result.of_kind("single"), result.best_single, *baselines, result.chosen]
    return [100 * each.test for each in systems]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", choices=PHONE_MAPS, default="timit-sample")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    name = arguments.corpus
    corpus = open_corpus(CORPORA / name, CorpusSettings(exclude=EXCLUDED[name]))
    fusion = FusionSettings(models=MODELS, phone_map=PHONE_MAPS[name])
    results = {set_up: [] for set_up in SET_UPS}
    print("Test accuracy: three singles, the best, mean, product, stacking, the chosen uninorm")
    for seed in range(arguments.seeds):
        ensemble = train_ensemble(corpus, FusionRequest(fusion=fusion, seed=seed))
        for set_up, members in SET_UPS.items():
            result = fuse_ensemble(subset(ensemble, members))
            results[set_up].append(result)
            figures = "  ".join(f"{each:.1f}" for each in scores(result))
            print(f"seed {seed}, {set_up:14}  {figures}  {result.chosen.name}", flush=True)
    for set_up, own in results.items():
        means = "  ".join(f"{each:.1f}" for each in np.mean([scores(r) for r in own], axis=0))
        print(f"mean,   {set_up:14}  {means}")
        print(f"  gain over the best single: {pooled_gain(own, lambda r: r.best_single)}")
        print(f"  over the best on validation: {pooled_gain(own, best_on_validation)}")
        print(f"  gain over the plain mean:  {pooled_gain(own, lambda r: r.system(MEAN))}")
    print(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
