"""`phonoscope rules`: from a folder of recordings to rules.txt."""

import argparse
from dataclasses import replace
from typing import Any

from app.commands import options
from app.commands.corpus_options import corpus_settings
from engine.dataset.settings import ContrastSettings, SplitSettings
from engine.project.settings import Settings, paper_setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_shared_options(parser)
    add = parser.add_argument
    options.add_class_option(
        parser,
        'the labels of one class, such as "f v"; give two or more (default: f v, s z)',
    )
    add("--features", choices=("mfcc", "cues"), help="(default: cues)")
    add("--quantizer", choices=("mean", "equal", "mdl", "tuned"), help="(default: mean)")
    add("--method", choices=("proved", "short", "kt"), help="(default: proved)")
    add("--condition", choices=("clean", "telephone", "noise", "reverb"), help="(default: clean)")
    add("--noise", choices=("white", "pink", "babble"), help="with noise (default: white)")
    add("--snr", type=float, metavar="DB", help="with noise (default: 10)")
    add("--rt60", type=float, metavar="SECONDS", help="with reverb (default: 0.6)")
    add("--max-rules", type=int, metavar="N", help="(default: 20 proved, 8 short, 40 by KT)")
    add("--inputs", type=int, metavar="N", help="how many inputs proved rules may use, 1 to 12")
    add("--folds", type=int, default=1, metavar="N", help="make every speaker a test speaker once")
    add("--test-set", choices=("random", "test", "core"), default="random", help="TIMIT's own sets")
    add("--speaker", action="append", default=[], metavar="NAME", help="only these; it may repeat")
    add("--paper", action="store_true", help="start from the paper's set-up: MFCCs and KT")
    add("--stability", action="store_true", help="count how often each condition comes back")
    add("--shuffle-labels", action="store_true", help="a control, in which nothing should be found")


def run(arguments: argparse.Namespace) -> None:
    from engine.files import write_text
    from engine.project.stages import Project, Stage, run_to
    from engine.project.storage import save_project
    from engine.report.rules.results import write_results
    from engine.report.rules.summary import finding
    from engine.report.rules.text import rules_text

    project = Project(arguments.corpus.absolute(), _settings(arguments))
    options.check_out_folder(arguments.out)
    with options.ProgressPrinter() as progress:
        project = run_to(project, Stage.STABILITY if arguments.stability else Stage.RULES, progress)
    analysis = project.result(Stage.RULES)
    with options.writing_results(arguments, "rules") as folder:
        save_project(project, folder / "analysis.phonoscope")
        write_text(folder / "rules.txt", rules_text(analysis, stability=project.stability))
        write_results(analysis, folder, arrays=arguments.arrays)
    print(finding(analysis))
    for warning in analysis.warnings:
        print(f"Warning: {warning}")
    print(f"The rules are in {arguments.out / 'rules.txt'}")


def _settings(arguments: argparse.Namespace) -> Settings:
    base = paper_setup(Settings()) if arguments.paper else Settings()
    return replace(
        base,
        corpus=corpus_settings(arguments),
        condition=_given(
            base.condition,
            kind=arguments.condition,
            noise=arguments.noise,
            snr_db=arguments.snr,
            rt60_seconds=arguments.rt60,
        ),
        contrast=ContrastSettings(
            classes=options.chosen_classes(arguments),
            speakers=tuple(arguments.speaker),
            shuffle_labels=arguments.shuffle_labels,
        ),
        split=SplitSettings(arguments.folds, arguments.test_set),
        features=_given(base.features, kind=arguments.features),
        network=_given(base.network, quantizer=arguments.quantizer),
        rules=_given(
            base.rules,
            method=arguments.method,
            max_rules=arguments.max_rules,
            inputs=arguments.inputs,
        ),
        seed=arguments.seed,
    )


def _given(section: Any, **values: Any) -> Any:
    return replace(section, **{name: value for name, value in values.items() if value is not None})
