"""`phonoscope apply`: a saved analysis's rules on another corpus, without training."""

import argparse
from dataclasses import replace
from pathlib import Path

from app.commands import options
from app.commands.corpus_options import add_corpus_options, corpus_settings
from engine.dataset.query import ClassSpec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("analysis", type=Path, metavar="ANALYSIS", help="a folder that `rules` wrote, or a project")
    add("corpus", type=Path, metavar="CORPUS", help="a folder of recordings with phone labels")
    options.add_out_option(parser)
    add_corpus_options(parser)
    options.add_class_option(
        parser,
        "this corpus's labels for each class, in the analysis's order (default: its own)",
    )
    add("--fold", type=int, default=1, metavar="N", help="whose rules to apply (default: 1)")
    add(
        "--condition",
        choices=("clean", "telephone", "noise", "reverb"),
        help="what is done to the new speech (default: as in the analysis)",
    )


def run(arguments: argparse.Namespace) -> None:
    from engine.corpus.scan import open_corpus
    from engine.progress import part
    from engine.project.abroad import load_analysed
    from engine.project.comparing import apply_rules
    from engine.project.model import Stage
    from engine.report.compare.files import write_application
    from engine.report.compare.wording import application_finding

    options.check_out_folder(arguments.out, inputs=[arguments.analysis])
    options.check_no_table_among_labels(arguments.out, arguments.corpus)
    home = load_analysed(arguments.analysis)
    analysis = home.result(Stage.RULES)
    condition = analysis.contrast.condition
    with options.ProgressPrinter() as progress:
        application = apply_rules(
            analysis,
            home.result(Stage.CORPUS),
            open_corpus(arguments.corpus, corpus_settings(arguments), part(progress, 0, 0.2)),
            fold=arguments.fold,
            classes=tuple(map(ClassSpec, options.chosen_classes(arguments))),
            condition=replace(condition, kind=arguments.condition or condition.kind),
            progress=part(progress, 0.2, 1),
        )
    with options.writing_results(arguments, "apply") as folder:
        write_application(application, folder)
    print(application_finding(application))
    for note in application.notes:
        print(f"Note: {note}")
    print(f"The figures are in {arguments.out / 'application.txt'}")
