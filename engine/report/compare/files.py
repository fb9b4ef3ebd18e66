"""The files that a comparison, a sweep and an application are saved as."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from engine.compare.result import Application, Comparison, Evidence, Overlap, Sweep, Trial
from engine.dataset.accuracy import percent
from engine.files import replacing, write_text
from engine.report.compare import wording
from engine.report.layout import bullets, document, pairs, wrap
from engine.report.sheets import csv_bytes
from engine.report.tables import Column, text_column
from engine.rules.model import NONE
from engine.version import VERSION

FORMAT = 1
MOST_COMBINATIONS = 8  # of each kind in the text; results.json has them all
TRIAL_HEADINGS = ("Frames", "Coverage", "Accuracy", "Commonest class")


def write_comparison(comparison: Comparison, folder: Path) -> None:
    write_text(folder / "comparison.txt", comparison_text(comparison))
    evidence = comparison.evidence
    classes = [
        {
            "class": each.names[0],
            "class_b": each.names[1],
            **{name: [group[0] for group in own] for name, own in vars(each.conditions).items()},
            "combinations": vars(each.combinations),
        }
        for each in comparison.classes
    ]
    results = {
        "sides": comparison.names,
        "finding": wording.finding(comparison),
        "notes": comparison.notes,
        "classes": classes,
        "evidence": evidence and asdict(evidence),
    }
    _write_json(folder / "results.json", results)


def write_sweep(sweep: Sweep, folder: Path) -> None:
    write_text(folder / "sweep.txt", sweep_text(sweep))
    _write_json(folder / "results.json", {"finding": wording.sweep_finding(sweep), **asdict(sweep)})


def write_application(application: Application, folder: Path) -> None:
    write_text(folder / "application.txt", application_text(application))
    with replacing(folder / "tokens.csv") as stream:
        stream.write(csv_bytes(_token_table(application)))
    results = {name: each for name, each in asdict(application).items() if "token" not in name}
    finding = wording.application_finding(application)
    _write_json(folder / "results.json", {"finding": finding, **results})


def comparison_text(comparison: Comparison) -> str:
    evidence = comparison.evidence
    sides = dict(zip("AB", comparison.names, strict=True))
    if evidence:
        for side, text, score in zip("AB", evidence.descriptions, evidence.accuracy, strict=True):
            sides[side] += f": {text}. The network behind its rules scores {score}."
    sections: dict[str, Iterable[str]] = {
        "The two sides": pairs(sides),
        "Notes": bullets(comparison.notes),
    }
    if evidence:
        sections |= {
            "Cues": _cues(comparison, evidence),
            "How much is chance": _chance(evidence),
            "Each side's rules on speech that they were not made from": _table(
                ("", *TRIAL_HEADINGS),
                [
                    (name, *wording.trial_cells(trial))
                    for name, trial in wording.trial_rows(comparison)
                ],
            ),
        }
    for each in comparison.classes:
        name = " and ".join(f"/{name}/" for name in dict.fromkeys(each.names))
        sections[f"Conditions for {name}"] = _overlap(comparison, each.conditions, None)
        sections[f"Combinations for {name}"] = _overlap(
            comparison, each.combinations, MOST_COMBINATIONS
        )
    return document(f"Phonoscope {VERSION}: A against B", wording.finding(comparison), sections)


def sweep_text(sweep: Sweep) -> str:
    levels = [wording.noise_level(step.condition) for step in sweep.steps]

    def by_feature(values: Sequence[Any], form: str) -> Iterator[str]:
        rows = zip(sweep.features, zip(*values, strict=True), strict=True)
        return _table(
            ("SNR (dB)", *levels),
            [(feature.description, *map(form.format, row)) for feature, row in rows],
        )

    def trials(found: Sequence[Trial | None]) -> Iterator[str]:
        rows = [
            (level, *wording.trial_cells(trial)) for level, trial in zip(levels, found, strict=True)
        ]
        return _table(("SNR (dB)", *TRIAL_HEADINGS), rows)

    sections = {
        "Speech": wrap(f"{sweep.description}; then in {sweep.steps[-1].condition.noise} noise."),
        "Notes": bullets(sweep.notes),
        "Rules made at each level": trials([step.retrained for step in sweep.steps]),
        "The rules of the speech as recorded": trials([step.original for step in sweep.steps]),
        f"Use of each cue, over {sweep.runs} runs": by_feature(
            [s.use for s in sweep.steps], "{:.0%}"
        ),
        "Separation by each cue": by_feature([s.separation for s in sweep.steps], "{:.2f}"),
        "Terms": bullets(wording.TERMS),
    }
    return document(f"Phonoscope {VERSION}: rules in noise", wording.sweep_finding(sweep), sections)


def application_text(application: Application) -> str:
    trials = dict(wording.application_rows(application))
    network = application.network
    sections = {
        "Speech": pairs({"Rules from": application.origin, "Applied to": application.speech}),
        "Notes": bullets(application.notes),
        "The rules together": [
            *_table(
                ("", *TRIAL_HEADINGS),
                [(name, *wording.trial_cells(t)) for name, t in trials.items()],
            ),
            *(["", f"The network behind them scores {network.frames}."] if network else []),
        ],
        "By speaker": _table(
            ("", *TRIAL_HEADINGS),
            [(name, *wording.trial_cells(t)) for name, t in application.speakers.items()],
        ),
        "Each rule, on the frames that it is the first to match": [
            line
            for number, rule in enumerate(application.rules, 1)
            for line in (
                *wrap(f"{number}. {rule.sentence}", 0, 4),
                f"    {rule.frames:,} frames, accuracy {percent(rule.accuracy)}",
            )
        ],
    }
    finding = wording.application_finding(application)
    return document(f"Phonoscope {VERSION}: saved rules on new speech", finding, sections)


def _cues(comparison: Comparison, evidence: Evidence) -> Iterator[str]:
    for cue in evidence.cues:
        claim, name = wording.cue_claim(comparison, cue), wording.feature_name(cue.feature)
        yield from wrap(f"{wording.verdict(cue)}: {name}{', ' * bool(claim)}{claim}", 0, 4)
        a, b = ("n/a" if area is None else f"{area:.2f}" for area in cue.separation)
        if claim:
            figures = (
                f"use: A {cue.use[0]:.0%}, B {cue.use[1]:.0%}, chance "
                f"{100 * cue.chance:.0f} points; "
                f"separation by {cue.variable}: A {a}, B {b}"
            )
            yield from wrap(figures, 4, 4)
    if evidence.cues:
        yield from ["", *bullets((*wording.TERMS, *wording.VERDICTS.values()))]


def _chance(evidence: Evidence) -> Iterator[str]:
    yield from wrap(wording.about_agreement(evidence))
    yield ""
    rows = [
        (each.unit.capitalize(), *(f"{share:.0%}" for share in (each.between, *each.within)))
        for each in evidence.agreements
    ]
    yield from _table(("In common", "A and B", "Two runs of A", "Two runs of B"), rows)


def _overlap(comparison: Comparison, overlap: Overlap, most: int | None) -> Iterator[str]:
    for heading, groups, side in wording.parts_of(overlap):
        yield f"{heading}: {len(groups) or 'none'}"
        shown = {
            wording.formula(group): "" if most else wording.gloss(comparison, group, side)
            for group in groups[:most]
        }
        yield from (f"    {line}" for line in pairs(shown))
        if len(groups) > len(shown):
            yield f"    and {len(groups) - len(shown):,} more, in results.json"


def _table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    texts = [headings, *(["n/a" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        yield "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))


def _token_table(application: Application) -> list[Column]:
    tokens, names = application.tokens, np.array([*application.classes, ""])
    rules = ["" if rule == NONE else str(rule + 1) for rule in application.token_rules.tolist()]
    texts: dict[str, Any] = {
        "recording": tokens.recordings,
        "speaker": tokens.speakers,
        "word": tokens.words,
        "before": tokens.before,
        "phone": tokens.labels,
        "after": tokens.after,
        "class": names[tokens.classes],
        "rule_class": names[application.token_classes],
        "rule": rules,
    }
    return [
        *(text_column(name, "", values) for name, values in texts.items()),
        Column("start", "", tokens.starts.round(9)),
        Column("end", "", tokens.ends.round(9)),
    ]


def _write_json(path: Path, results: dict[str, Any]) -> None:
    def plain(array: np.ndarray) -> Any:
        return np.where(np.isnan(array), None, array).tolist()  # type: ignore[call-overload]

    whole = {"format": FORMAT, "version": VERSION, **results}
    write_text(
        path, json.dumps(whole, ensure_ascii=False, allow_nan=False, indent=1, default=plain) + "\n"
    )
