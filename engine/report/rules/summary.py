"""An analysis in a few plain sentences: what was found, on what data, with what settings."""

from engine.dataset.accuracy import Accuracy, percent
from engine.dataset.model import Contrast
from engine.dataset.query import describe_matches
from engine.dataset.settings import ContrastSettings, SplitSettings
from engine.network.result import Pruning
from engine.network.settings import NetworkSettings
from engine.plural import counted
from engine.rules.result import Analysis

METHOD_NAMES = {"proved": "proved", "short": "short", "kt": "KT"}
DECAY_NAMES = {"l2": "L2", "l1": "L1", "group": "group"}


def held_out(contrast: Contrast) -> str:
    """Whom the test figures are about."""
    unheard = all(
        set(contrast.speakers_of(fold.test)).isdisjoint(contrast.speakers_of(fold.train))
        for fold in contrast.folds
    )
    return f"{'speakers' if unheard else 'stretches of speech'} that the network never heard"


def one_split_caution(contrast: Contrast) -> str:
    """Empty unless the figures rest on a few speakers where more could be tested."""
    tested = len(contrast.speakers_of(contrast.folds[0].test))
    if len(contrast.folds) > 1 or tested >= min(10, len(set(contrast.tokens.speakers))):
        return ""
    return f"This one split tests only {counted(tested, 'speaker')}: use folds before you publish."


def finding(analysis: Analysis) -> str:
    if not analysis.found_something:
        return (
            f"Nothing found: on {held_out(analysis.contrast)}, the network behind these rules "
            "does no better than guessing."
        )
    counts = sorted({len(fold.rules.rules) for fold in analysis.folds})
    method, score = analysis.settings.method, analysis.score
    rules = counted(counts[-1], f"{METHOD_NAMES[method]} rule")
    if len(analysis.folds) > 1:
        fewest = f"{counts[0]}–" * (len(counts) > 1)
        rules = f"Over {len(analysis.folds)} folds together, {fewest}{rules} a fold"
    frames = f"of the frames of {held_out(analysis.contrast)}"
    right = f"the right class in {percent(score.accuracy.value)}"
    if method == "short":
        return f"{rules} and a class for everything else name {right} {frames}."
    ending = "s" * (counts == [1])
    start = f"{rules} describe{ending} {percent(score.coverage.value)} {frames}"
    if score.accuracy.value is None:
        return f"{start}."
    return f"{start}, and name{ending} {right} of those."


def pruning_finding(pruning: Pruning) -> str:
    before, folds = pruning.networks.accuracy["quantized"].frames.value, len(pruning.folds)
    start = f"Over {folds} folds together, weight" if folds > 1 else "Weight"
    return (
        f"{start} elimination removed {percent(share_removed(pruning))} of the weights. On "
        f"{held_out(pruning.networks.contrast)}, accuracy went from {percent(before)} to "
        f"{percent(pruning.accuracy.frames.value)}."
    )


def share_removed(pruning: Pruning) -> float:
    left = sum(fold.network.weight_count for fold in pruning.folds)
    return 1 - left / sum(fold.network.size for fold in pruning.folds)


def accuracies(analysis: Analysis, fold: int | None = None) -> dict[str, Accuracy]:
    """Every model's score on the test frames of one fold, or of all."""
    if fold is None:
        trained, pruned, explained = (
            analysis.networks.accuracy,
            analysis.pruning.accuracy,
            analysis.accuracy,
        )
    else:
        trained, pruned, explained = (
            analysis.networks.folds[fold].accuracy,
            analysis.pruning.folds[fold].accuracy,
            analysis.folds[fold].accuracy,
        )
    networks = {name: trained[name] for name in ("continuous", "quantized")}
    return {**networks, "pruned": pruned, "explained": explained, **trained}


def describe_settings(analysis: Analysis) -> dict[str, str]:
    """What was really run, by heading."""
    contrast, pruning = analysis.contrast, analysis.pruning.settings
    return {
        "Signal": f"{contrast.condition.describe()}, analysed at {contrast.rate:,} Hz in 25 ms "
        "frames every 10 ms",
        "Tokens": _filters(contrast.settings),
        "Features": _features(analysis),
        "Quantizer": _quantizer(analysis.networks.settings),
        "Network": _network(analysis.networks.settings),
        "Pruning": f"weight elimination with δ = {100 * pruning.delta:g} points, judged "
        f"on validation{' and training' * pruning.judge_on_training} frames",
        "Rules": _rules(analysis),
        "Split": _split(contrast.split),
        "Seed": str(contrast.seed),
    }


def _filters(settings: ContrastSettings) -> str:
    filters = [
        f"{words} {' '.join(labels)}"
        for words, labels in (
            ("preceded by", settings.preceded_by),
            ("followed by", settings.followed_by),
            ("of the speakers", settings.speakers),
        )
        if labels
    ]
    if settings.matches:
        filters.append(f"with {describe_matches(settings.matches)}")
    if settings.shortest_ms:
        filters.append(f"of at least {settings.shortest_ms:g} ms")
    if settings.longest_ms is not None:
        filters.append(f"of at most {settings.longest_ms:g} ms")
    chosen = f"only those {'; '.join(filters)}" if filters else "no filter"
    return chosen + "; classes shuffled as a control" * settings.shuffle_labels


def _features(analysis: Analysis) -> str:
    features = analysis.dataset.features
    if features.kind == "mfcc":
        kind, scaling = "12 MFCCs, energy and their deltas", "standardised for each speaker"
    else:
        count = sum(each.frame == 1 for each in analysis.networks.variables)
        kind = f"{count} phonetic cues{' (f0 and F1–F3 among them)' * features.pitch_and_formants}"
        scaling = "centred on each speaker's mean where they have a unit"
    duration = ", and the token's duration" * (analysis.networks.variables[-1].frame == 0)
    scaled = scaling if analysis.dataset.variables[0].scaling != "none" else "not scaled by speaker"
    return f"{kind} in a window of five frames, {scaled}{duration}"


def _quantizer(settings: NetworkSettings) -> str:
    return {
        "mean": "a split at the mean of the training frames",
        "equal": f"{settings.bins} equal intervals",
        "mdl": "intervals by minimum description length (Fayyad and Irani)",
        "tuned": "three thresholds a feature, at quantiles with the classes weighted equally",
    }[settings.quantizer]


def _network(network: NetworkSettings) -> str:
    decay = "no weight decay"
    if network.decay != "none":
        decay = f"{DECAY_NAMES[network.decay]} weight decay at strength {network.decay_strength:g}"
    return (
        f"{network.hidden_units} sigmoid hidden units with slope {network.slope:g}, "
        f"{decay}, stopped early on the validation frames"
    )


def _rules(analysis: Analysis) -> str:
    rules = analysis.settings
    limit = f"at most {counted(rules.rule_limit, f'{METHOD_NAMES[rules.method]} rule')}"
    if rules.method == "short":
        return f"{limit} in order, fitted to the pruned network's answers"
    if rules.method == "kt":
        k = f"k = {rules.kt_conditions}" if rules.kt_conditions else "no limit on conditions"
        return f"{limit} of the pruned network, {k}, a budget of {rules.kt_budget:,} steps"
    sizes = sorted({fold.inputs or 0 for fold in analysis.folds})
    inputs = f"{sizes[0]}–" * (len(sizes) > 1) + counted(sizes[-1], "input")
    chosen = "by the user" if rules.inputs else "on the training and validation frames"
    return f"{limit} of the network pruned to {inputs}, a size chosen {chosen}"


def _split(settings: SplitSettings) -> str:
    if settings.test_set != "random":
        return f"the corpus's own {'core ' * (settings.test_set == 'core')}test set"
    return f"{settings.folds} folds" if settings.folds > 1 else "one split"
