"""Which classifiers are fused, and how the search runs."""

from dataclasses import dataclass, replace
from typing import Literal

from engine.choices import check_choices, check_range
from engine.errors import PhonoscopeError

KINDS = ("ann", "svm", "adaboost")
MOST_CLASSIFIERS = 8


@dataclass(frozen=True)
class FusionSettings:
    models: tuple[str, ...] = KINDS  # a kind may repeat: each gets its own seed
    scope: Literal["phones", "contrast"] = "phones"
    phone_map: Literal["none", "timit39", "no-stress"] = "none"  # the whole phone set only
    trials: int = 10_000  # for each generator
    # "fixed" is the paper's way: the weights sum to one, so ν cancels. The others free the sum.
    neutral: Literal["fixed", "tuned", "prior"] = "fixed"
    # "best" is the paper's way: the highest validation score wins, however slight its lead.
    selection: Literal["cautious", "best"] = "cautious"
    refine: bool = False  # after the random trials, search around the best one
    calibration: Literal["paper", "softmax"] = "paper"  # of AdaBoost; "paper" needs a network
    training_frames: int = 60_000  # past this, evenly spaced frames are used
    boosting_rounds: int = 1_000

    def __post_init__(self) -> None:
        check_choices(self)
        for model in self.models:
            if model not in KINDS:
                raise PhonoscopeError(
                    f"There is no classifier called {model!r}. Choose from: {', '.join(KINDS)}."
                )
        check_range("The number of classifiers", len(self.models), 0, MOST_CLASSIFIERS)
        check_range("The number of trials", self.trials, 1, 100_000)
        check_range("The number of training frames", self.training_frames, 1_000, 500_000)
        check_range("The number of boosting rounds", self.boosting_rounds, 10, 10_000)

    def check_enough_models(self) -> None:
        """Not checked on creation: a user who is choosing classifiers passes through one."""
        if len(self.models) < 2:
            raise PhonoscopeError(
                "Fusion needs at least two classifiers. Choose another kind as well, "
                "or the same kind twice, as in ann,svm or ann,ann."
            )

    def quick(self) -> "FusionSettings":
        """A first look: less speech, fewer trees and fewer trials."""
        return replace(self, trials=1_000, training_frames=8_000, boosting_rounds=300)

    @property
    def names(self) -> tuple[str, ...]:
        """One for each classifier: its kind, numbered where the kind repeats."""
        return tuple(
            f"{kind}-{self.models[: index + 1].count(kind)}"
            if self.models.count(kind) > 1
            else kind
            for index, kind in enumerate(self.models)
        )
