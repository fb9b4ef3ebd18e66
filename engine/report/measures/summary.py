"""The finding of the Measures stage in a sentence, and what the reader should beware of."""

from collections.abc import Iterator

import numpy as np

from engine.dataset.confounds import Confound
from engine.effects.description import Description
from engine.effects.differences import Differences
from engine.effects.result import Measures
from engine.effects.t_tests import LEAST_FREEDOM
from engine.plural import counted, joined_by_and
from engine.report.measures.names import amount, capitalised, number

MOST_NAMED = 4
FEW_TOKENS = 30  # in a class: about what finds a difference of one standard deviation


def finding(description: Description) -> str:
    """What the measures show, in a sentence or two that could go into a paper."""
    measures, differences = description.measures, description.differences
    if differences is None:
        return _inventory(measures) + _sketch(description)
    first, second = (each.title for each in measures.selection.classes)
    if not differences.tested:
        groups = differences.design == "groups" and _group_sizes(description).min() < 2
        lacking = "two speakers in each group" if groups else "more tokens"
        return f"{_inventory(measures)} A test of their difference needs {lacking}."
    if not description.found:
        return (
            f"No difference between {first} and {second} stands out from chance "
            f"{_among(description, differences)}, among the {differences.tested} measures tried."
            f"{_too_few(description)}"
        )
    column = description.leaders[0]
    measure, unit = description.columns[column], description.unit(column)
    difference = differences.difference[column]
    words = ("longer", "shorter") if unit == "ms" else ("higher", "lower")
    low, high = sorted(differences.interval[:, column] * np.sign(difference))
    one, other = differences.means[:, column]
    gap = "points" if unit == "%" else unit
    return (
        f"{capitalised(measure.description)} is {amount(abs(difference), gap)} "
        f"{words[int(difference < 0)]} in {first} than in {second}: {number(one, unit)} against "
        f"{amount(other, unit)} (95% interval of the difference {number(low, unit)} to "
        f"{number(high, unit)}, {_basis(differences, column)})."
        f"{_scope(description, differences, column)}"
    )


def warnings(description: Description) -> list[str]:
    """The messages of `cautions`."""
    return [each.message for each in cautions(description)]


def cautions(description: Description) -> list[Confound]:
    """What changes the meaning of every figure, then the confounds, then lesser limits."""
    first = [*_about_scaling(description), *_about_signal(description.measures)]
    confounds = description.measures.selection.confounds
    return [*map(Confound, first), *confounds, *map(Confound, _limits(description))]


def _about_signal(measures: Measures) -> Iterator[str]:
    if measures.shuffled:
        yield "The classes were shuffled, as a control: nothing should be found."
    if measures.corpus.synthetic:
        yield "This is synthetic speech with model-made labels, and no evidence about human speech."
    if measures.condition.kind != "clean":
        yield f"These are measures of {measures.condition.describe()}, made from the recordings."


def _limits(description: Description) -> list[str]:
    measures = description.measures
    said = [
        *_about_speakers(description),
        *_about_recordings(description),
        *measures.selection.notes,
    ]
    if unread := {each.file for each in measures.corpus.problems}:
        said.append(f"Left out as unreadable: {counted(len(unread), 'file')}.")
    if unheard := [each.speaker for each in measures.measured.voices if not each.vowels]:
        said.append(
            f"No voiced vowel was found to set the formant ceiling and pitch range of "
            f"{_some(unheard)}. Standard values stand in, unless you have given your own."
        )
    return said


def _inventory(measures: Measures) -> str:
    classes, tokens = measures.selection.classes, measures.selection.tokens
    what = (
        counted(len(classes), "vowel") if measures.kinds == {"vowel"} else f"{len(classes)} classes"
    )
    if len(classes) <= MOST_NAMED:
        what = joined_by_and(each.title for each in classes)
    speakers = counted(len(measures.speakers), "speaker")
    return f"Measured {counted(len(tokens), 'token')} of {what}, from {speakers}."


def _sketch(description: Description) -> str:
    """A further sentence where there are no two classes to compare."""
    measures, column = description.measures, description.leaders[0]
    if description.scaling.normalisation != "none":
        return ""
    if len(measures.selection.classes) == 1:
        mean = amount(description.means[0, column], description.unit(column))
        return f" {capitalised(description.columns[column].description)} averages {mean}."
    pooled = measures.kinds == {"vowel"} and len(measures.speakers) > 1
    return " Their formants are not normalised." if pooled else ""


def _too_few(description: Description) -> str:
    first, second = description.counts.sum(axis=0)
    if min(first, second) >= FEW_TOKENS:
        return ""
    return f" With {first:,} and {second:,} tokens, even a large one could be missed."


def _group_sizes(description: Description) -> np.ndarray:
    return np.asarray((description.counts > 0).sum(axis=0))


def _among(description: Description, differences: Differences) -> str:
    if differences.design == "groups":
        return "with {} and {} speakers".format(*_group_sizes(description))
    return f"in {counted(int(differences.compared.sum()), 'speaker')}"


def _basis(differences: Differences, column: int) -> str:
    first, second = differences.speakers[:, column]
    return {
        "groups": f"over {first} and {second} speakers",
        "paired": f"over {first} speakers",
        "tokens": "over tokens",
    }[differences.design]


def _scope(description: Description, differences: Differences, column: int) -> str:
    if differences.general[column]:
        return ""
    has = (description.cells.counts[:, :, column] > 0).all(axis=1)
    names = [description.measures.speakers[each] for each in np.flatnonzero(has)]
    if len(names) == 1:
        return f" This is about one speaker, {names[0]}, and may not hold for others."
    each = "both speakers" if len(names) == 2 else f"all {len(names)} speakers"
    return f" It holds in {each}, but they are too few to speak for others."


def _about_scaling(description: Description) -> list[str]:
    if description.centring_refused:
        return [
            "The measures were not centred: the classes are groups of speakers, and centring each "
            "speaker would take away the very difference between them."
        ]
    method, differences = description.scaling.normalisation, description.differences
    if method not in ("lobanov", "nearey"):
        return []
    said = []
    if description.measures.selection.groups_of_speakers or (
        differences and differences.design == "groups"
    ):
        said.append(
            f"The classes are groups of speakers, and {method.title()} normalisation takes away "
            "any difference in formants that runs through all of a speaker's vowels. What is left "
            "is where these sounds lie in each speaker's own vowel space."
        )
    if description.measures.vowel_qualities < 3:
        said.append(
            f"{method.title()} normalisation needs each speaker's whole vowel space, but some "
            "speaker has fewer than three different vowels in the corpus."
        )
    return said


def _about_speakers(description: Description) -> list[str]:
    differences = description.differences
    if differences is None:
        return []
    if differences.design == "groups":
        said = []
        if both := int((description.counts > 0).all(axis=1).sum()):
            said.append(
                f"Both classes were heard from only {counted(both, 'speaker')}, so the classes are "
                "compared between speakers, and their voices may be what differs."
            )
        if differences.tested and not description.found and _group_sizes(description).min() < 5:
            said.append(
                "The classes are groups of speakers, so each speaker counts once however many "
                "tokens they have. With so few, only a huge difference could be found."
            )
        return said
    names = description.measures.speakers
    if not (left := [names[each] for each in np.flatnonzero(~differences.compared)]):
        return []
    return [
        f"The differences leave out {counted(len(left), 'speaker')} with tokens of only one class: "
        f"{_some(left)}. Their tokens are still in the tables and the plots."
    ]


def _about_recordings(description: Description) -> list[str]:
    differences, recordings = description.differences, description.measures.recording_of
    if differences is None or differences.design != "tokens" or not description.found:
        return []
    first, second = (set(recordings[description.classes == index].tolist()) for index in (0, 1))
    count = len(first | second)
    if first & second or count >= min(
        LEAST_FREEDOM + 2 * differences.compared.sum(), len(recordings)
    ):
        return []
    return [
        f"The tokens come from {count} recordings, none of which has both classes. The difference "
        "may be one between the recordings."
    ]


def _some(names: list[str]) -> str:
    rest = len(names) - MOST_NAMED
    return joined_by_and([*names[:MOST_NAMED], f"{rest:,} more"] if rest > 1 else names)
