"""Comparisons, sweeps and applications in plain words, for the window and the text files alike."""

import re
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
    short_names,
)
from engine.dataset.accuracy import percent
from engine.features.catalogue import Feature
from engine.features.places import Place
from engine.features.settings import ConditionSettings
from engine.plural import joined_by_and
from engine.report.rules.wording import signed

MOST_NAMED = 4  # cues in one sentence
MOSTLY = 0.5  # of use: rules on tokens are so short that a lesser cue is one run's whim
TERMS = (
    "Use: of the frames or tokens that the rules give to a class, the share decided by a rule "
    "that names the cue, at any place. It is a mean over the runs.",
    "Chance: how far use differs between two runs on the same data, on average.",
    "Separation: how well the cue alone tells the class from the rest, as the area under the ROC "
    "curve: 0.5 is not at all, 1 is perfectly, and below 0.5 is the other way round.",
)
RULES_NOT_SPEECH = (
    "This compares the groups' rules for telling the classes apart, not their sounds. To ask "
    "whether a sound differs between the groups, make each group a class and measure them: on "
    "the Measures page, or with `phonoscope measure`."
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
    """How the two sides' rules differ, in a sentence or two."""
    if not comparison.of_groups:
        return _finding(comparison)
    return f"{_finding(comparison)} This compares their rules, not their sounds."


def notes(comparison: Comparison) -> tuple[str, ...]:
    """All that a reader should know beside the finding."""
    return (RULES_NOT_SPEECH, *comparison.notes) if comparison.of_groups else comparison.notes


def _finding(comparison: Comparison) -> str:
    if not all(comparison.found):
        sides = zip(short_names(comparison.names), comparison.found, strict=True)
        where = " or ".join(f"“{name}”" for name, found in sides if not found)
        return f"Nothing found in {where}: no rule beats guessing there, so none can be compared."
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
    if sentences := [
        each for side in (0, 1) for each in _about_side(cues, side, short_names(comparison.names))
    ]:
        return " ".join(sentences)
    if any(each.verdict == "redefined" for each in cues):
        return (
            "The rules differ, but in names that mean different things on the two sides, "
            "so that is no finding about the speech."
        )
    if not apart:
        return "No difference: both sides use the same conditions."
    least = MOSTLY if comparison.evidence.unit == "token" else SMALLEST_USE
    both = [each for each in cues if min(each.use) >= least]
    return "No difference between the rules was found beyond what chance and like cues explain." + (
        f" Both sides rely on {_named(both)}." if both else ""
    )


def _about_side(cues: Sequence[CueDifference], side: int, names: Sequence[str]) -> list[str]:
    """What `side` has that the other lacks, and what the other does instead."""
    own, other = f"“{names[side]}”", f"“{names[1 - side]}”"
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
            f"The rules of {own} rely more on what tells the classes apart better there: "
            f"{_named(better)}."
        )
    if absent:
        lost = _named([each for each in absent if each.feature.band] or absent)
        sentences.append(f"The rules of {own} use {lost}: absent from {other}, and so no finding.")
    if instead and sentences:
        sentences.append(f"Those of {other} turn to {_named(instead)}.")
    elif sentences and (rest := [each for each in cues if each.use[1 - side] >= SMALLEST_USE]):
        rest.sort(key=lambda each: -each.use[1 - side])
        sentences.append(f"Those of {other} rely on {_named(rest)}.")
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
    name = comparison.classes[cue.target].title(cue.side)
    return f"{cue.direction} → {name}" if any(cue.use) else ""


def verdict(comparison: Comparison, cue: CueDifference) -> str:
    """Such as "Stronger in telephone speech"."""
    names = short_names(comparison.names)
    side = names[cue.side]
    return {
        "differs": f"Stronger in {side}",
        "absent": f"Absent from {names[cue.separation[0] is not None]}",
        "stands in": f"Stands in, in {side}",
        "redefined": "Not comparable",
        "interchangeable": "Not borne out",
        "chance": "Within chance",
    }[cue.verdict]


def formula(group: Group) -> str:
    """Such as "cog[−20 ms] ∧ ¬level[0 ms]". In files, F1 to F5 stand for those frames."""

    def shown(name: str) -> str:
        parts = re.fullmatch(r"F([1-5])_?(.+?)(_(?:cut|bin)\d+)?", name)
        return f"{parts[2]}[{frame_name(int(parts[1]))}]{parts[3] or ''}" if parts else name

    return " ∧ ".join(shown(name) if value else f"¬{shown(name)}" for name, value in group)


def frame_name(frame: int) -> str:
    """Such as "−20 ms" for the first frame of the window."""
    return f"{signed(10 * (frame - 3))} ms" if frame else "token"


def place_name(place: Place) -> str:
    """Such as "50%" or "next" for a place in or beside a token."""
    return (
        f"{place.amount}%"
        if place.kind == "share"
        else {"previous": "prev."}.get(place.kind, place.kind)
    )


def gloss(comparison: Comparison, group: Group, side: int) -> str:
    """What the conditions say on one side. Empty where the saved analyses were not at hand."""
    if comparison.evidence is None:
        return ""
    phrases = []
    for name, value in group:
        meanings = comparison.evidence.meanings[name]
        text = (("outside that bin:", "in that bin:") if "_bin" in name else ("low", "high"))[value]
        absent = "" if meanings[1 - side] else " (absent from the other side)"
        phrases.append(f"{text} {meanings[side]}{absent}")
    return ", and ".join(phrases)


def parts_of(comparison: Comparison, overlap: Overlap) -> list[tuple[str, tuple[Group, ...], int]]:
    """Each list with its heading, and the side whose meanings it takes."""
    first, second = short_names(comparison.names)
    return [
        ("Both", overlap.shared, 0),
        (f"Only {first}", overlap.only_a, 0),
        (f"Only {second}", overlap.only_b, 1),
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
    a, b = short_names(comparison.names)
    return [
        (f"{a}: its own rules", evidence.own[0]),
        (f"{a}: the other's rules", evidence.crossed[1]),
        (f"{b}: its own rules", evidence.own[1]),
        (f"{b}: the other's rules", evidence.crossed[0]),
    ]


def application_rows(application: Application) -> list[tuple[str, Trial | None]]:
    """The rules at home and on the new speech, each with its name."""
    home = f"Their own test {application.trial.unit}s"
    return [(home, application.at_home), ("The new speech", application.trial)]


def agreement_headings(comparison: Comparison) -> tuple[str, ...]:
    """For the shares in common between the sides, and between two runs on each."""
    return "Between the sides", *(f"Within {name}" for name in short_names(comparison.names))


def trial_headings(unit: str) -> tuple[str, ...]:
    """For `trial_cells`."""
    if unit == "token":
        return "Tokens", "Coverage", "Balanced accuracy", "Chance"
    return "Frames", "Coverage", "Accuracy", "Commonest class"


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
    decided = f"the {first.retrained.unit}s that they decide"
    if last is first:
        return f"{start} of {decided}. The faintest noise leaves them guessing."
    best = sweep.features[int(np.argmax(last.separation))]
    further = "" if last is sweep.steps[-1] else " In more noise they only guess."
    return (
        f"{start} of {decided}. Rules made at {noise_level(last.condition)} dB "
        f"SNR get {percent(last.retrained.accuracy.value)}, and the strongest cue left there is "
        f"{feature_name(best)}.{further}"
    )


def application_finding(application: Application) -> str:
    trial, home = application.trial, application.at_home
    if trial.accuracy.value is None:
        return f"The rules decide none of the new {trial.unit}s."
    if trial.unit == "token":
        whole = trial.coverage.value == 1
        some = "" if whole else f"the {percent(trial.coverage.value)} that they decide of "
        return (
            f"With no training, the rules are right for {trial.accuracy} of {some}the "
            f"{trial.frames:,} new tokens, with the classes weighted equally, against "
            f"{percent(home.accuracy.value)} for held-out tokens of their own corpus. "
            f"Chance is {percent(trial.majority)}."
        )
    return (
        f"With no training, the rules decide {percent(trial.coverage.value)} of the new frames and "
        f"get {percent(trial.accuracy.value)} of those right, against "
        f"{percent(home.accuracy.value)} on their own test frames. Always guessing the commonest "
        f"class would score {percent(trial.majority)}."
    )
