"""`phonoscope apply`: a saved analysis's rules on another corpus, without training."""

import argparse
from dataclasses import replace
from pathlib import Path

from app.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("analysis", type=Path, metavar="ANALYSIS", help="a folder that `rules` wrote, or a project")
    add("corpus", type=Path, metavar="CORPUS", help="a folder of recordings with phone labels")
    options.add_out_option(parser)
    options.add_corpus_options(parser)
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
    from engine.compare.application import apply_analysis
    from engine.compare.comparison import load_analysis
    from engine.corpus.scan import open_corpus
    from engine.progress import part
    from engine.report.compare.files import check_report_folder, write_application
    from engine.report.compare.wording import application_finding

    options.check_out_folder(arguments.out)
    check_report_folder(arguments.out, "application.txt", [arguments.corpus])
    analysis, home = load_analysis(arguments.analysis)
    condition = analysis.settings.condition
    with options.ProgressPrinter() as progress:
        reading = options.corpus_settings(arguments)
        application = apply_analysis(
            analysis,
            home.phone_counts,
            open_corpus(arguments.corpus, reading, part(progress, 0, 0.2)),
            fold=arguments.fold - 1,
            classes=options.chosen_classes(arguments),
            condition=replace(condition, kind=arguments.condition or condition.kind),
            progress=part(progress, 0.2, 1),
        )
        write_application(application, arguments.out)
    print(application_finding(application))
    for note in application.notes:
        print(f"Note: {note}")
    print(f"The figures are in {arguments.out / 'application.txt'}")
