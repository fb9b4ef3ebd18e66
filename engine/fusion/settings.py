"""Which classifiers are fused, and how the search runs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FusionSettings:
    models: tuple[str, ...] = ("ann", "svm", "adaboost")
