"""An analysis in a few plain sentences: what was found, on what data, with what settings."""

from engine.dataset.accuracy import Accuracy, percent
from engine.dataset.model import Contrast
from engine.dataset.query import describe_matches
from engine.dataset.settings import ContrastSettings
from engine.network.result import MODEL_NAMES, Networks, Pruning
from engine.network.settings import NetworkSettings
from engine.plural import counted
from engine.report.measures.names import number
from engine.report.rules.headline import METHOD_NAMES, held_out
from engine.report.rules.wording import span_of
from engine.rules.result import Analysis, Option

NAMED_CLASSES = 6
DECAY_NAMES = {"l2": "L2", "l1": "L1", "group": "group"}


def one_split_caution(contrast: Contrast) -> str:
    """Empty unless the figures rest on a few speakers where more could be tested."""
    tested = len(contrast.speakers_of(contrast.folds[0].test))
    if len(contrast.folds) > 1 or tested >= min(10, len(set(contrast.tokens.speakers))):
        return ""
    return f"This one split tests only {counted(tested, 'speaker')}: use folds before you publish."


def scores_in_brief(analysis: Analysis) -> str:
    """The figures that go under the headline."""
    contrast, accuracy = analysis.contrast, analysis.accuracy
    if analysis.answer is None:
        return (
            f"{contrast.title}. The network behind the rules scores {accuracy.frames}, and "
            f"{percent(accuracy.balanced.value)} balanced; guessing scores "
            f"{percent(accuracy.majority)}. Fidelity is {percent(analysis.score.fidelity.value)}. "
            + one_split_caution(contrast)
        )
    recalls = zip(contrast.class_titles, accuracy.recalls, strict=True)
    by_class = ", ".join(f"{percent(share, 0)} of {title}" for title, share in recalls)
    return (
        f"The rule below, on held-out tokens: {accuracy.balanced} balanced"
        + (f"; {by_class}" if len(contrast.classes) <= NAMED_CLASSES else "")
        + ". A network on all measures: "
        f"{percent(analysis.networks.accuracy['continuous'].balanced.value)}."
    )


def describe_place(pruning: Pruning, fold: int, options: tuple[Option, ...], place: int) -> str:
    """What a place of the marker gives, in validation figures alone."""
    ladder = pruning.ladder(fold)
    accuracy = ladder[place - 1].validation_accuracy
    if pruning.final:
        text = f"{counted(place, 'threshold')}: {percent(accuracy)} on validation tokens"
        if place > 1:
            change = 100 * (accuracy - ladder[place - 2].validation_accuracy)
            text += f", {number(change, 'points', signed=True)} points for the last one"
        return f"{text}."
    text = f"{counted(place, 'input')}. On validation frames: {percent(accuracy)} right"
    if options:
        option = options[place - 1]
        text += (
            f", {percent(option.coverage)} covered by {counted(option.rules, 'rule')} of "
            f"{option.conditions:.1f} conditions on average"
        )
    return f"{text}."


def network_finding(networks: Networks) -> str:
    """The headline of the Network page."""
    contrast, scores = networks.contrast, networks.accuracy
    full, quantized = (
        percent(networks.headline(scores[x]).value) for x in ("continuous", "quantized")
    )
    weights = " with the classes weighted equally" if networks.weighs_equally else ""
    score = f"{full} of test {contrast.unit}s{weights}, and {quantized} from yes-or-no inputs alone"
    if not networks.found_something:
        return f"The network does no better than guessing at {contrast.title}: {score}."
    return f"The network gets {contrast.title} right in {score}."


def pruning_finding(pruning: Pruning) -> str:
    networks, folds = pruning.networks, len(pruning.folds)
    before = networks.headline(networks.accuracy["quantized"]).value
    accuracy = "balanced accuracy" if networks.weighs_equally else "accuracy"
    start = f"Over {folds} folds together, weight" if folds > 1 else "Weight"
    return (
        f"{start} elimination removed {percent(share_removed(pruning))} of the weights. On "
        f"{held_out(pruning.networks.contrast)}, {accuracy} went from {percent(before)} to "
        f"{percent(networks.headline(pruning.accuracy).value)}."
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


def accuracy_rows(analysis: Analysis) -> list[list[str]]:
    """A heading, and then every model's accuracy on the test speech."""
    rows = [["Model", "By frame", "By token", "Balanced"]]
    for name, score in accuracies(analysis).items():
        rows.append([MODEL_NAMES[name], *map(str, (score.frames, score.tokens, score.balanced))])
    rows.append(["Always the commonest class", percent(analysis.accuracy.majority), "", ""])
    if analysis.contrast.unit == "token":
        return [[name, "By token" if name == "Model" else x, last] for name, x, _, last in rows]
    return rows


def describe_settings(analysis: Analysis) -> dict[str, str]:
    """What was really run, by heading."""
    contrast, pruning = analysis.contrast, analysis.pruning.settings
    judged = "validation and training" if pruning.judge_on_training else "validation"
    said = {
        "Signal": f"{contrast.condition.describe()}, analysed at {contrast.rate:,} Hz in 25 ms "
        "frames every 10 ms",
        "Tokens": _filters(contrast.settings),
        "Features": _features(analysis),
        "Quantizer": _quantizer(
            analysis.networks.settings, analysis.networks.settings.quantizer, "frame"
        ),
        "Network": _network(analysis.networks.settings),
        "Pruning": f"weight elimination with δ = {100 * pruning.delta:g} points, judged "
        f"on {judged} {contrast.unit}s",
        "Rules": _rules(analysis),
        "Split": _split(contrast),
        "Seed": str(contrast.seed),
    }
    return said | _of_tokens(analysis) if contrast.unit == "token" else said


def _of_tokens(analysis: Analysis) -> dict[str, str]:
    dataset, settings = analysis.dataset, analysis.networks.settings
    count = sum(each.scaling == "none" for each in dataset.variables)
    twins = "also less the speaker's mean" if count < len(dataset.variables) else "not normalised"
    thresholds = _quantizer(settings, settings.token_quantizer, "token")
    said = {
        "Signal": f"{dataset.contrast.condition.describe()}, analysed at {dataset.rate:,} Hz",
        "Features": f"{count} measures of the whole token or of places in it, {twins}",
        "Quantizer": f"{thresholds}, rounded, on the measures that a full network relies on most",
        "Network": "sigmoid hidden units, trained with the classes weighted equally",
    }
    if settings.only or settings.without:
        without = f" but {', '.join(settings.without)}" if settings.without else ""
        said["Restricted to"] = (", ".join(settings.only) or "all") + without
    return said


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
    return f"{chosen}; classes shuffled as a control" if settings.shuffle_labels else chosen


def _features(analysis: Analysis) -> str:
    features = analysis.dataset.features
    if features.kind == "mfcc":
        kind, scaling = "12 MFCCs, energy and their deltas", "standardised for each speaker"
    else:
        count = sum(each.frame == 1 for each in analysis.networks.variables)
        tracks = " (f0 and F1–F3 among them)" if features.pitch_and_formants else ""
        kind = f"{count} phonetic cues{tracks}"
        scaling = "centred on each speaker's mean where they have a unit"
    duration = ", and the token's duration" if analysis.networks.variables[-1].frame == 0 else ""
    scaled = scaling if analysis.dataset.variables[0].scaling != "none" else "not scaled by speaker"
    return f"{kind} in a window of five frames, {scaled}{duration}"


def _quantizer(settings: NetworkSettings, kind: str, unit: str) -> str:
    return {
        "mean": f"a split at the mean of the training {unit}s",
        "equal": f"{settings.bins} equal intervals",
        "mdl": "intervals by minimum description length (Fayyad and Irani)",
        "tuned": f"{'three' if unit == 'frame' else 'up to 14'} thresholds a feature, at "
        "quantiles with the classes weighted equally",
    }[kind]


def _network(network: NetworkSettings) -> str:
    decay = "no weight decay"
    if network.decay != "none":
        decay = f"{DECAY_NAMES[network.decay]} weight decay at strength {network.decay_strength:g}"
    return (
        f"{network.hidden_units} sigmoid hidden units with slope {network.slope:g}, "
        f"{decay}, stopped early on the validation frames"
        + (", with the classes weighted equally" if network.equal_weights else "")
    )


def _rules(analysis: Analysis) -> str:
    rules = analysis.settings
    limit = f"at most {counted(rules.rule_limit, f'{METHOD_NAMES[rules.method]} rule')}"
    if rules.method == "short":
        return f"{limit} in order, fitted to the pruned network's answers"
    if rules.method == "kt":
        k = f"k = {rules.kt_conditions}" if rules.kt_conditions else "no limit on conditions"
        return f"{limit} of the pruned network, {k}, a budget of {rules.kt_budget:,} steps"
    sizes = span_of([fold.inputs or 0 for fold in analysis.folds])
    inputs = f"{sizes} {'input' if sizes == '1' else 'inputs'}"
    if analysis.answer is not None:
        chosen = "by the user" if rules.inputs else "on the training tokens"
        return f"the proved form of a network of tallies on {inputs}, a size chosen {chosen}"
    chosen = "by the user" if rules.inputs else "on the training and validation frames"
    return f"{limit} of the network pruned to {inputs}, a size chosen {chosen}"


def _split(contrast: Contrast) -> str:
    if contrast.split.test_set != "random":
        return (
            f"the corpus's own {'core test' if contrast.split.test_set == 'core' else 'test'} set"
        )
    return f"{len(contrast.folds)} folds" if len(contrast.folds) > 1 else "one split"
