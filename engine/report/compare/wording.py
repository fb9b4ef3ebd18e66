"""Comparisons, sweeps and applications in plain words, for the window and the text files alike."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from engine.compare.result import (
    SMALLEST_USE,
    Application,
    Comparison,
    CueDifference,
    Evidence,
    Group,
    Overlap,
    Sweep,
    Trial,
)
from engine.dataset.accuracy import percent
from engine.features.catalogue import Feature
from engine.features.settings import ConditionSettings
from engine.plural import joined_by_and

MOST_NAMED = 4  # cues in one sentence
TERMS = (
    "Use: of the frames that the rules give to a class, the share decided by a rule that names "
    "the cue, in any frame of the window. It is a mean over the runs.",
    "Chance: how far use differs between two runs on the same data, on average.",
    "Separation: how well the cue alone tells the class from the rest, as the area under the ROC "
    "curve: 0.5 is not at all, 1 is perfectly, and below 0.5 is the other way round.",
)
VERDICTS = {
    "differs": "Stronger: a finding. That side's rules use the cue more than chance explains, "
    "and it separates the classes significantly better in that side's speech.",
    "absent": "Absent: the cue was not recorded or measured on that side. It is not a finding.",
    "stands in": "Stands in: that side lost a cue, and uses this one more than chance explains.",
    "redefined": "Not comparable: the rules differ, but so does the meaning of the name.",
    "interchangeable": "Not borne out: the rules differ, but the speech does not show beyond "
    "doubt that the cue does. Rules choose freely among cues that say the same.",
    "chance": "Within chance: two runs on the same data differ as much, or the gap is small.",
}


def finding(comparison: Comparison) -> str:
    parts = [each.conditions for each in comparison.classes]
    shared, apart = (
        sum(len(each.shared) for each in parts),
        sum(len(each.only_a) + len(each.only_b) for each in parts),
    )
    if comparison.evidence is None:
        if not apart:
            return f"No difference: both sides use the same {shared} conditions."
        return (
            f"The sides share {shared} of {shared + apart} conditions. "
            "How much of the rest is chance is not known."
        )
    cues = comparison.evidence.cues
    if not cues and not shared:
        return "The two sides have no measurement in common, so their rules cannot be compared."
    if sentences := [each for side in (0, 1) for each in _about_side(cues, side)]:
        return " ".join(sentences)
    if any(each.verdict == "redefined" for each in cues):
        return (
            "The rules differ, but in names that mean different things on the two sides, "
            "so that is no finding about the speech."
        )
    if not apart:
        return "No difference: both sides use the same conditions."
    both = [each for each in cues if min(each.use) >= SMALLEST_USE]
    return "No difference was found beyond what chance and like cues explain." + (
        f" Both sides rely on {_named(both)}." if both else ""
    )


def _about_side(cues: Sequence[CueDifference], side: int) -> list[str]:
    """What `side` has that the other lacks, and what the other does instead."""
    own, other = "AB"[side], "BA"[side]
    better = [each for each in cues if each.verdict == "differs" and each.side == side]
    absent = [
        each
        for each in cues
        if each.verdict == "absent" and each.side == side and each.use[side] >= SMALLEST_USE
    ]
    instead = [each for each in cues if each.verdict == "stands in" and each.side != side]
    sentences = []
    if better:
        sentences.append(
            f"{own} relies more on what tells the classes apart better there: {_named(better)}."
        )
    if absent:
        lost = _named([each for each in absent if each.feature.band] or absent)
        sentences.append(f"{own} uses {lost}: absent from {other}, and so no finding.")
    if instead and sentences:
        sentences.append(f"{other} turns to {_named(instead)}.")
    elif sentences and (rest := [each for each in cues if each.use[1 - side] >= SMALLEST_USE]):
        rest.sort(key=lambda each: -each.use[1 - side])
        sentences.append(f"{other} relies on {_named(rest)}.")
    return sentences


def feature_name(feature: Feature) -> str:
    is_mfcc = feature.name.startswith("C")
    return f"{feature.name} ({feature.description})" if is_mfcc else feature.description


def _named(cues: Sequence[CueDifference]) -> str:
    names = [feature_name(each.feature) for each in cues]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    return joined_by_and(names)


def cue_claim(comparison: Comparison, cue: CueDifference) -> str:
    """Such as "high → /s z/", or nothing for a cue that no rule uses."""
    name = comparison.classes[cue.target].names[cue.side]
    return f"{cue.direction} → /{name}/" if any(cue.use) else ""


def verdict(cue: CueDifference) -> str:
    side = "AB"[cue.side]
    return {
        "differs": f"Stronger in {side}",
        "absent": f"Absent from {'A' if cue.separation[0] is None else 'B'}",
        "stands in": f"Stands in, in {side}",
        "redefined": "Not comparable",
        "interchangeable": "Not borne out",
        "chance": "Within chance",
    }[cue.verdict]


def formula(group: Group) -> str:
    return " ∧ ".join(name if value else f"¬{name}" for name, value in group)


def gloss(comparison: Comparison, group: Group, side: int) -> str:
    """What the conditions say on one side. Empty where the saved analyses were not at hand."""
    if comparison.evidence is None:
        return ""
    phrases = []
    for name, value in group:
        meanings = comparison.evidence.meanings[name]
        text = (("outside that bin:", "in that bin:") if "_bin" in name else ("low", "high"))[value]
        absent = f" (absent from {'BA'[side]})" * (not meanings[1 - side])
        phrases.append(f"{text} {meanings[side]}{absent}")
    return ", and ".join(phrases)


def parts_of(overlap: Overlap) -> list[tuple[str, tuple[Group, ...], int]]:
    """Each list with its heading, and the side whose meanings it takes."""
    return [
        ("Both", overlap.shared, 0),
        ("Only A", overlap.only_a, 0),
        ("Only B", overlap.only_b, 1),
    ]


def about_agreement(evidence: Evidence) -> str:
    return (
        "Of all that two rule sets use, the share that both do. The sides were run "
        f"{' and '.join(map(str, dict.fromkeys(evidence.runs)))} times, with other validation "
        "sets and starting weights. Single conditions come and go even on the same data, and "
        "more still between two samples of speakers: only the verdicts on cues allow for both."
    )


def noise_level(condition: ConditionSettings) -> str:
    return "clean" if condition.kind == "clean" else f"{condition.snr_db + 0.0:g}".replace("-", "−")


def trial_rows(comparison: Comparison) -> list[tuple[str, Trial | None]]:
    evidence = comparison.evidence
    assert evidence is not None
    return [
        ("A's rules on A's speech", evidence.own[0]),
        ("B's rules on A's speech", evidence.crossed[1]),
        ("B's rules on B's speech", evidence.own[1]),
        ("A's rules on B's speech", evidence.crossed[0]),
    ]


def application_rows(application: Application) -> list[tuple[str, Trial | None]]:
    return [("Their own test frames", application.at_home), ("The new speech", application.trial)]


def trial_cells(trial: Trial | None) -> tuple[int | str | None, ...]:
    """Frames, coverage, accuracy and the commonest class's share."""
    if trial is None:
        return (None,) * 4
    return trial.frames, str(trial.coverage), str(trial.accuracy), percent(trial.majority)


def sweep_finding(sweep: Sweep) -> str:
    first = sweep.steps[0]
    if not first.found_something:
        return "Nothing found: even with no noise, the rules do no better than guessing."
    last = list(takewhile(lambda step: step.found_something, sweep.steps))[-1]
    start = f"With no noise, the rules are right on {percent(first.retrained.accuracy.value)}"
    if last is first:
        return f"{start} of the frames that they decide. The faintest noise leaves them guessing."
    best = sweep.features[int(np.argmax(last.separation))]
    return (
        f"{start} of the frames that they decide. Rules made at {noise_level(last.condition)} dB "
        f"SNR get {percent(last.retrained.accuracy.value)}, and the strongest cue left there is "
        f"{feature_name(best)}.{' In more noise they only guess.' * (last is not sweep.steps[-1])}"
    )


def application_finding(application: Application) -> str:
    trial, home = application.trial, application.at_home
    if trial.accuracy.value is None:
        return "The rules decide none of the new frames."
    return (
        f"With no training, the rules decide {percent(trial.coverage.value)} of the new frames and "
        f"get {percent(trial.accuracy.value)} of those right, against "
        f"{percent(home.accuracy.value)} on their own test frames. Always guessing the commonest "
        f"class would score {percent(trial.majority)}."
    )
