"""`phonoscope fuse`: train phone classifiers, fuse them with uninorms, and score them."""

import argparse
from contextlib import suppress
from dataclasses import replace

from app.commands.corpus_options import corpus_settings
from app.commands.options import (
    ProgressPrinter,
    add_class_option,
    add_shared_options,
    check_out_folder,
    chosen_classes,
)
from engine.dataset.settings import ContrastSettings, SplitSettings
from engine.errors import PhonoscopeError
from engine.fusion.settings import KINDS, FusionSettings
from engine.project.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser)
    add = parser.add_argument
    add(
        "--models",
        default=",".join(KINDS),
        metavar="NAMES",
        help="two or more of ann, svm and adaboost, with commas between; a name may repeat "
        "(default: all three)",
    )
    add("--trials", type=int, metavar="N", help="random trials a generator (default: 10000)")
    add(
        "--phone-map",
        choices=("timit39", "no-stress"),
        help="fold TIMIT's 61 phones into 39, or drop stress digits (default: neither)",
    )
    add_class_option(
        parser,
        'fuse for a contrast and not for all phones: one class, such as "f v"; give it twice '
        "or more",
    )
    add(
        "--neutral",
        choices=("fixed", "tuned", "prior"),
        default="fixed",
        help="free the sum of the weights, and tune ν or set it to each phone's prior "
        "(default: fixed, where the weights sum to one)",
    )
    add(
        "--selection",
        choices=("cautious", "best"),
        default="cautious",
        help="favour even weights unless others lead by more than chance, or take the best "
        "validation score as the paper does (default: cautious)",
    )
    add("--refine", action="store_true", help="also search around the best random trial")
    add(
        "--calibration",
        choices=("paper", "softmax"),
        default="paper",
        help="how AdaBoost's scores become probabilities (default: paper)",
    )
    add(
        "--training-frames",
        type=int,
        metavar="N",
        help=f"the most frames to train on (default: {FusionSettings.training_frames})",
    )
    add(
        "--test-set",
        choices=("random", "test", "core"),
        default="random",
        help="random speakers, or TIMIT's own test set or core test set (default: random)",
    )
    add("--quick", action="store_true", help="a first look: less speech, fewer trees and trials")


def run(arguments: argparse.Namespace) -> None:
    from engine.corpus.scan import open_corpus
    from engine.fusion.job import TRAINED_AT, fuse_ensemble, train_ensemble
    from engine.progress import part
    from engine.project.stages import Project, Stage
    from engine.project.storage import EXTENSION, save_project
    from engine.report.fusion.files import write_posteriors, write_report
    from engine.report.fusion.summary import finding, warnings

    settings = _settings(arguments)
    settings.fusion.check_enough_models()
    check_out_folder(arguments.out)
    with ProgressPrinter() as progress:
        corpus = open_corpus(arguments.corpus.absolute(), settings.corpus, part(progress, 0, 0.02))
        ensemble = train_ensemble(corpus, settings.fusion_request, part(progress, 0.02, TRAINED_AT))
        result = fuse_ensemble(ensemble, part(progress, TRAINED_AT, 1))
        arrays = arguments.out / "posteriors.npz"
        if arguments.arrays:
            write_posteriors(result, ensemble.test, arrays)
        else:
            with suppress(OSError):
                arrays.unlink()  # an earlier run's would pass for this one's
        project = Project(corpus.root, settings).with_result(Stage.CORPUS, corpus)
        save_project(
            project.with_result(Stage.FUSION, result), arguments.out / f"analysis{EXTENSION}"
        )
        write_report(result, arguments.out)
    print(finding(result))
    for warning in warnings(result):
        print(f"Warning: {warning}")
    print(f"The table and the weights are in {arguments.out / 'fusion.txt'}")


def _settings(arguments: argparse.Namespace) -> Settings:
    if arguments.classes and arguments.phone_map:
        raise PhonoscopeError(
            "--class names the corpus's own labels, so it cannot be used with --phone-map."
        )
    fusion = FusionSettings(
        models=tuple(arguments.models.lower().replace(",", " ").split()),
        scope="contrast" if arguments.classes else "phones",
        phone_map=arguments.phone_map or "none",
        neutral=arguments.neutral,
        selection=arguments.selection,
        refine=arguments.refine,
        calibration=arguments.calibration,
    )
    sizes = {"trials": arguments.trials, "training_frames": arguments.training_frames}
    fusion = replace(
        fusion.quick() if arguments.quick else fusion,
        **{name: value for name, value in sizes.items() if value is not None},
    )
    return Settings(
        corpus=corpus_settings(arguments),
        contrast=ContrastSettings(classes=chosen_classes(arguments)),
        split=SplitSettings(test_set=arguments.test_set),
        fusion=fusion,
        seed=arguments.seed,
    )
