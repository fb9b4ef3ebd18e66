"""What a comparison, a sweep through noise and an application to new speech give.

A pair always holds side A and then side B. *Use* is the share of a class's frames that are
decided by a rule that names something. *Separation* is the area under the ROC curve of a single
measurement: 0.5 if it tells nothing about the class, and 1 if it tells all.
"""

from dataclasses import dataclass
from typing import Literal

from engine.arrays import Floats, Ints
from engine.dataset.accuracy import Accuracy, Estimate
from engine.dataset.tokens import Tokens
from engine.features.catalogue import Feature
from engine.features.settings import ConditionSettings

SMALLEST_USE = 0.15  # a smaller use, or a smaller gap in use, is not worth a word

Named = tuple[str, int]  # an input's name, and the value that a rule needs it to have
Group = tuple[Named, ...]  # one condition, or two that stand together in a rule
Direction = Literal["high", "low", "middle"]
Verdict = Literal["differs", "absent", "stands in", "redefined", "interchangeable", "chance"]


@dataclass(frozen=True)
class Overlap:
    """Each list starts with what stands in the most rules."""

    shared: tuple[Group, ...]
    only_a: tuple[Group, ...]
    only_b: tuple[Group, ...]


@dataclass(frozen=True)
class ClassOverlap:
    names: tuple[str, str]
    conditions: Overlap
    combinations: Overlap


@dataclass(frozen=True)
class Agreement:
    """Of all that two rule sets use, the share that both do."""

    unit: Literal["cues", "conditions", "combinations"]
    between: float
    within: tuple[float, float]  # two runs on the same side


@dataclass(frozen=True)
class CueDifference:
    """One cue, in whichever frames, for the class and direction in which the sides differ most."""

    feature: Feature  # as the side that uses it more describes it
    target: int
    direction: Direction
    use: tuple[float, float]  # the mean of each side's runs
    chance: float  # how far use typically differs between two runs on one side
    separation: tuple[float | None, float | None]  # None where it was not measured
    variable: str  # the cue in the frame where the rules use it most: separation is taken there
    verdict: Verdict

    @property
    def side(self) -> int:
        """The one that uses it more."""
        return int(self.use[1] > self.use[0])


@dataclass(frozen=True, eq=False)
class UseMap:
    features: tuple[str, ...]
    frames: tuple[int, ...]  # 1 to 5, and 0 for the whole token
    use: Floats  # sides × features × frames, over all classes; NaN where it was not measured
    chance: Floats  # features × frames

    @property
    def difference(self) -> Floats:
        return self.use[1] - self.use[0]


@dataclass(frozen=True)
class Trial:
    """A rule set on speech that played no part in making it."""

    frames: int
    coverage: Estimate
    accuracy: Estimate  # of the frames covered
    majority: float | None  # the share of those that are of the commonest class


@dataclass(frozen=True, eq=False)
class Evidence:
    """What needs the analyses themselves, and not just their rules."""

    descriptions: tuple[str, str]
    accuracy: tuple[Estimate, Estimate]  # of the explained networks
    runs: tuple[int, int]
    agreements: tuple[Agreement, ...]
    cues: tuple[CueDifference, ...]
    use_map: UseMap
    own: tuple[Trial, Trial]
    crossed: tuple[Trial | None, Trial | None]  # each side's rules on the other's speech
    meanings: dict[str, tuple[str, str]]  # by input name; empty on a side that lacks it


@dataclass(frozen=True, eq=False)
class Comparison:
    names: tuple[str, str]
    classes: tuple[ClassOverlap, ...]
    notes: tuple[str, ...]
    evidence: Evidence | None = None


@dataclass(frozen=True, eq=False)
class SweepStep:
    condition: ConditionSettings
    found_something: bool  # the rules made in this noise beat guessing
    continuous: Estimate  # the accuracy of that network, trained in this noise
    retrained: Trial  # rules made in this noise
    original: Trial | None  # the rules of the speech as recorded
    use: Floats  # of each feature, over all classes and frames
    separation: Floats  # of each feature, at its best frame and for its best class


@dataclass(frozen=True, eq=False)
class Sweep:
    description: str
    features: tuple[Feature, ...]
    runs: int  # at each step
    steps: tuple[SweepStep, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class AppliedRule:
    sentence: str
    target: int
    frames: int  # that it decides
    accuracy: float | None  # on those


@dataclass(frozen=True, eq=False)
class Application:
    origin: str  # where the rules come from
    speech: str  # what they were applied to
    classes: tuple[str, ...]  # in the new corpus's labels
    at_home: Trial  # on the test frames of the analysis
    trial: Trial
    network: Accuracy | None  # the explained network; None if it needs what was not recorded
    rules: tuple[AppliedRule, ...]  # with a last one for `otherwise`, if there is one
    speakers: dict[str, Trial]
    tokens: Tokens
    token_classes: Ints  # what the rules say of most of each token's frames, or NONE
    token_rules: Ints  # indexes into `rules`, or NONE
    notes: tuple[str, ...]
