"""A fusion result in words, and as the rows of its table."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.dataset.accuracy import FEWEST_CLUSTERS, percent
from engine.fusion.gains import Bootstrap, Gain
from engine.fusion.mixes import Trials
from engine.fusion.result import MEAN, FusionResult, System

_TITLES = {
    "ann": "Network",
    "svm": "SVM",
    "adaboost": "AdaBoost",
    "mean": "Plain mean",
    "unweighted-product": "Unweighted product",
    "stacking": "Stacking",
    "product": "Product",
    "dombi": "Dombi",
    "generalized-dombi": "Generalized Dombi",
    "aggregative": "Aggregative",
}
SHARED_SENTENCES = (
    "Every TIMIT speaker reads sa1 and sa2, which flatters the scores. Exclude the files sa*."
)
_SYMBOLS = {"alpha": "α", "gamma": "γ", "nu": "ν"}


@dataclass(frozen=True, eq=False)
class Row:
    """A system with its gains. A gain is None where it would be over the system itself."""

    system: System
    over_single: Gain | None
    over_mean: Gain | None


def title(name: str) -> str:
    """The name of a system or generator, as people read it. Any other name stays as it is."""
    kind, _, number = name.rpartition("-")
    return (
        f"{_TITLES[kind]} {number}"
        if number.isdigit() and kind in _TITLES
        else _TITLES.get(name, name)
    )


def table(result: FusionResult) -> list[Row]:
    bootstrap, rivals = Bootstrap(result), (result.best_single, result.system(MEAN))
    return [
        Row(each, *(None if each is rival else bootstrap.gain(each, rival) for rival in rivals))
        for each in result.systems
    ]


def finding(result: FusionResult) -> str:
    chosen, bootstrap = result.chosen, Bootstrap(result)
    scored = "contrast tokens" if result.material.settings.scope == "contrast" else "phones"
    over_single = compare(bootstrap.gain(chosen, result.best_single), "the best single classifier")
    over_mean = compare(bootstrap.gain(chosen, result.system(MEAN)), "the plain mean")
    return (
        f"The {title(chosen.name)} uninorm scores {percent(chosen.test)} on test {scored}: "
        f"{over_single}, and {over_mean}."
    )


def compare(gain: Gain, rival: str, resampled: str = "recordings") -> str:
    """A gain in words, with whether it could be chance."""
    if gain.value == 0:
        return f"the same as {rival}"
    size = "under 0.1" if abs(gain.value) < 0.0005 else f"{100 * abs(gain.value):.1f}"
    change = f"{size} points {'above' if gain.value > 0 else 'below'} {rival}"
    if gain.low is None:
        return f"{change} (too few {resampled} to rule out chance)"
    return f"{change} ({'could be' if gain.could_be_chance else 'unlikely to be'} chance)"


def describe_mix(trials: Trials, row: int) -> str:
    weights = zip(trials.classifiers, trials.weights[row], strict=True)
    parts = [f"{weight:.2f} for {title(name)}" for name, weight in weights]
    parts += [f"{_SYMBOLS[name]} = {value:.3g}" for name, value in trials.parameters(row).items()]
    if trials.neutral == "prior":
        parts.append("ν = each phone's prior")
    return ", ".join(parts).replace("= -", "= −")


def describe_trial(trials: Trials, row: int) -> str:
    """A screened trial's score is an estimate, and says so."""
    score = f"{'' if trials.exact[row] else 'about '}{percent(trials.accuracy[row])}"
    return (
        f"{title(trials.generator)} scores {score} on the validation set with weights "
        f"{describe_mix(trials, row)} and an insertion penalty of {trials.penalty[row]:.2f}."
    )


def describe_intervals(result: FusionResult) -> str:
    bootstrap = Bootstrap(result)
    phones = f"The test set holds {result.chosen.reference_count:,} phones"
    if bootstrap.count < FEWEST_CLUSTERS:
        return f"{phones}. Intervals need at least {FEWEST_CLUSTERS} test recordings."
    text = (
        f"{phones}. Gains are in points of test accuracy, with 95% intervals from a paired "
        f"bootstrap over its {bootstrap.count:,} {bootstrap.unit}."
    )
    if bootstrap.unit == "recordings":
        text += " It has too few speakers to resample, so other speakers may vary more."
    return text


def warnings(result: FusionResult) -> list[str]:
    material = result.material
    found = list(material.notes)
    if set(material.speakers("train")) & set(material.speakers("test")):
        found.insert(0, material.split)
    tested = (piece.key.lower() for piece in material.sets["test"])
    if any(PurePosixPath(key).stem in ("sa1", "sa2") for key in tested):
        found.insert(0, SHARED_SENTENCES)
    if material.synthetic:
        found.append("This is synthetic speech with model-made labels, not evidence about people.")
    return found
