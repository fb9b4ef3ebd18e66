"""Compare two finished analyses."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from engine.compare.compatibility import notes_on_meaning
from engine.compare.differences import cue_differences, use_map
from engine.compare.labels import pair_classes
from engine.compare.overlap import NamedRules, count_groups, overlaps, read_named_rules
from engine.compare.result import SMALLEST_USE, Agreement, Comparison, Evidence, Trial
from engine.compare.separation import by_speaker
from engine.compare.side import Side, several_runs
from engine.compare.transfer import trial_abroad, trial_at_home
from engine.corpus.model import Corpus
from engine.errors import PhonoscopeError
from engine.progress import Progress, part, silent
from engine.project.storage import load_project
from engine.report.rules.summary import counted, describe_settings
from engine.report.rules.wording import PLACES
from engine.rules.result import Analysis

RUNS = 6  # a side, at least
SAVED_ANALYSIS = "analysis.phonoscope"


def compare_analyses(
    a: Analysis, b: Analysis, names: tuple[str, str] = ("A", "B"), progress: Progress = silent
) -> Comparison:
    """Needs no audio. Each side is run again a few times, to see how much is chance."""
    partners, notes = pair_classes(a.contrast.class_names, b.contrast.class_names)
    runs_a = several_runs(a, RUNS, headed(part(progress, 0, 0.48), "Side A"))
    runs_b = several_runs(b, RUNS, headed(part(progress, 0.48, 0.96), "Side B"))
    progress(0.96, "Comparing")
    sides = Side(a, runs_a, range(len(partners))), Side(b, runs_b, partners)
    crossed, about_trials = _crossed(*sides)
    evidence = Evidence(
        descriptions=(describe_speech(a), describe_speech(b)),
        accuracy=(a.accuracy.frames, b.accuracy.frames),
        runs=(len(runs_a), len(runs_b)),
        agreements=_agreements(*sides),
        cues=cue_differences(*sides),
        use_map=use_map(*sides),
        own=(trial_at_home(a, range(len(a.folds))), trial_at_home(b, range(len(b.folds)))),
        crossed=crossed,
        meanings=_meanings(*sides),
    )
    notes += notes_on_meaning(sides[0].vocabulary, sides[1].vocabulary, ("in A", "in B"))
    notes = [*_cautions(a, b), *notes, *about_trials, *_own_warnings(a, b)]
    classes = overlaps(NamedRules.of(a), NamedRules.of(b), partners)
    return Comparison(names, classes, tuple(notes), evidence)


def compare_folders(a: Path, b: Path, progress: Progress = silent) -> Comparison:
    """Two folders that `phonoscope rules` wrote. From results.json alone, only names compare."""
    rules = [read_named_rules(folder / "results.json") for folder in (a, b)]
    partners, notes = pair_classes(rules[0].classes, rules[1].classes)
    saved = [_saved_analysis(*each) for each in zip((a, b), rules, strict=True)]
    names = (a.resolve().name, b.resolve().name)
    if names[0] == names[1]:
        names = str(a), str(b)
    if isinstance(saved[0], Analysis) and isinstance(saved[1], Analysis):
        return compare_analyses(saved[0], saved[1], names, progress)
    lacking = (
        "Without both saved analyses, only the names of the conditions could be compared: not "
        "how much of a difference is chance, whether a name means the same on both sides or was "
        "recorded at all, nor how each side's rules do on the other's speech."
    )
    causes = dict.fromkeys(each for each in saved if isinstance(each, str))
    return Comparison(names, overlaps(rules[0], rules[1], partners), (lacking, *causes, *notes))


def load_analysis(path: Path) -> tuple[Analysis, Corpus]:
    """From a project file, or from a folder that `phonoscope rules` wrote."""
    path = path / SAVED_ANALYSIS if path.is_dir() else path
    project = load_project(path)
    if project.analysis is None or project.corpus is None:
        raise PhonoscopeError(f"{path} holds no rules. Open it, find its rules, and save it again.")
    return project.analysis, project.corpus


def describe_speech(analysis: Analysis) -> str:
    contrast = analysis.contrast
    return (
        f"{contrast.title} in {contrast.source.name}, {contrast.settings.condition.describe()}, "
        f"{counted(len(set(contrast.tokens.speakers)), 'speaker')}, "
        f"{counted(len(contrast.tokens), 'token')}"
    )


def headed(progress: Progress, heading: str) -> Progress:
    return lambda fraction, message: progress(fraction, f"{heading}. {message}")


def _saved_analysis(folder: Path, rules: NamedRules) -> Analysis | str:
    """The analysis behind `rules`, or why there is none."""
    try:
        analysis = load_analysis(folder)[0]
    except PhonoscopeError as error:
        return str(error)
    if NamedRules.of(analysis) != rules:
        return f"{folder / SAVED_ANALYSIS} does not hold the rules of the results.json beside it."
    return analysis


def _crossed(a: Side, b: Side) -> tuple[tuple[Trial | None, Trial | None], list[str]]:
    here, there = a.vocabulary, b.vocabulary
    if not (set(here.features) & set(there.features) and here.scaled_like(there)):
        return (None, None), [
            "With unlike features, neither side's rules can be tried on the other."
        ]
    trials = (
        trial_abroad(a.analysis, b.analysis, list(b.classes)),
        trial_abroad(b.analysis, a.analysis, np.argsort(b.classes).tolist()),
    )
    return trials, [
        f"{own}'s rules were not tried on {other}'s speech: they were made from all its speakers."
        for trial, own, other in zip(trials, "AB", "BA", strict=True)
        if trial is None
    ]


def _agreements(a: Side, b: Side) -> tuple[Agreement, ...]:
    def cues(side: Side, run: int) -> set[object]:
        use = side.feature_use[run].mean(axis=0)
        names = zip(side.vocabulary.features, use, strict=True)
        return {name for name, share in names if share >= SMALLEST_USE}

    def groups(size: int) -> Callable[[Side, int], set[object]]:
        return lambda side, run: {
            (target, group)
            for target, own in enumerate(side.classes)
            for group in count_groups(side.named_runs[run], own, size)
        }

    units: dict[Any, Callable[[Side, int], set[object]]] = {
        "cues": cues,
        "conditions": groups(1),
        "combinations": groups(2),
    }
    agreements = []
    for unit, collect in units.items():
        of_a, of_b = ([collect(side, run) for run in range(len(side.runs))] for side in (a, b))
        within = _in_common(combinations(of_a, 2)), _in_common(combinations(of_b, 2))
        agreements.append(Agreement(unit, _in_common(zip(of_a, of_b, strict=False)), within))
    return tuple(agreements)


def _in_common(pairs: Iterable[Sequence[set[object]]]) -> float:
    return float(np.mean([len(x & y) / len(x | y) if x | y else 1.0 for x, y in pairs]))


def _meanings(*sides: Side) -> dict[str, tuple[str, str]]:
    """For the inputs that some rule names."""
    variables = {}
    for side in sides:
        networks = side.analysis.networks
        for index, fold in enumerate(side.analysis.folds):
            names, inputs = networks.input_names(index), networks.folds[index].quantizer.inputs
            for used in sorted({at for rule in fold.rules.rules for at, _ in rule.conditions}):
                variables[names[used]] = networks.variables[inputs[used].variable].name

    def meaning(side: Side, name: str) -> str:
        if name not in side.vocabulary.columns:
            return ""
        variable = side.vocabulary.variables[side.vocabulary.columns[name]]
        return f"{variable.feature.description} {PLACES[variable.frame]}".rstrip()

    return {
        name: (meaning(sides[0], variable), meaning(sides[1], variable))
        for name, variable in sorted(variables.items())
    }


def _cautions(a: Analysis, b: Analysis) -> list[str]:
    notes = [
        f"Side {name} does no better than guessing, so its rules say nothing about the speech."
        for name, each in zip("AB", (a, b), strict=True)
        if not each.found_something
    ]
    of_a, of_b = describe_settings(a), describe_settings(b)
    unlike = {
        "Features": a.settings.features != b.settings.features,
        "Quantizer": of_a["Quantizer"] != of_b["Quantizer"],
        "Network": of_a["Network"] != of_b["Network"],
        "Pruning": of_a["Pruning"] != of_b["Pruning"],
        "Rules": a.settings.rules != b.settings.rules,
    }
    notes += [
        f"A setting differs, which can change the rules whatever the speech. A has {of_a[name]}. "
        f"B has {of_b[name]}."
        for name, differs in unlike.items()
        if differs
    ]
    if not by_speaker([a.contrast, b.contrast]):
        notes.append(
            "A side has fewer than five speakers, so chance was judged over recordings: a "
            "difference holds for these speakers, and may not for others like them."
        )
    return notes


def _own_warnings(a: Analysis, b: Analysis) -> list[str]:
    return [
        f"{'Both sides' if text in a.warnings and text in b.warnings else f'Side {name}'}: {text}"
        for name, texts in (
            ("A", a.warnings),
            ("B", [w for w in b.warnings if w not in a.warnings]),
        )
        for text in texts
    ]
