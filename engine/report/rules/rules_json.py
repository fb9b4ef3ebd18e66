"""rules.json: the rules with their exact thresholds, and a reader that applies them again."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from math import inf, isfinite
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Ints
from engine.dataset.model import Variable
from engine.errors import PhonoscopeError
from engine.report.rules.summary import describe_settings
from engine.report.rules.wording import Wording, unit_of
from engine.rules.clauses import Clause
from engine.rules.model import Rule, RuleSet
from engine.rules.result import Analysis
from engine.version import VERSION

FORMAT = 1

Test = tuple[str, tuple[tuple[float, float], ...]]  # a variable, and the ranges it may lie in


@dataclass(frozen=True)
class SavedRules:
    """One fold's rules. Their conditions index `tests`."""

    classes: tuple[str, ...]
    tests: tuple[Test, ...]
    rules: RuleSet

    def classify(self, table: Mapping[str, ArrayLike]) -> Ints:
        """Each row's index into `classes`, or −1 where no rule matches.

        `table` has a column for each variable, as frames.csv does.
        """
        x = np.zeros((np.size(table[next(iter(table))]), len(self.tests)), bool)
        for column, (variable, ranges) in zip(x.T, self.tests, strict=True):
            if variable not in table:
                raise PhonoscopeError(f"The rules need a column called {variable}.")
            values = np.asarray(table[variable], np.float64)
            for low, high in ranges:
                column |= (low <= values) & (values < high)
        return self.rules.classify(x)


def rules_json(analysis: Analysis) -> str:
    variables = [analysis.networks.variables[index] for index in used_variables(analysis)]
    document = {
        "format": FORMAT,
        "version": VERSION,
        "corpus": analysis.contrast.source.name,
        "classes": analysis.contrast.class_names,
        "settings": describe_settings(analysis),
        "warnings": analysis.warnings,
        "variables": {each.name: _variable(each) for each in variables},
        "folds": [_fold(analysis, index) for index in range(len(analysis.folds))],
    }
    return json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1) + "\n"


def read_rules(path: Path | str) -> tuple[SavedRules, ...]:
    """The rules of each fold in a rules.json."""
    try:
        document = json.loads(Path(path).read_bytes())
        if document["format"] > FORMAT:
            raise PhonoscopeError(f"{path} comes from a newer Phonoscope. Update this one.")
        return tuple(_read_fold(fold, tuple(document["classes"])) for fold in document["folds"])
    except OSError as error:
        raise PhonoscopeError(f"Could not read {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise PhonoscopeError(f"{path} is not a rules.json as Phonoscope exports it.") from error


def used_variables(analysis: Analysis) -> list[int]:
    """Those that some rule of some fold tests."""
    return sorted(
        {
            trained.quantizer.inputs[index].variable
            for trained, fold in zip(analysis.networks.folds, analysis.folds, strict=True)
            for rule in fold.rules.rules
            for index, _ in rule.conditions
        }
    )


def _variable(variable: Variable) -> dict[str, Any]:
    return {
        "feature": variable.feature.name,
        "description": variable.feature.description,
        "frame": variable.frame,
        "unit": unit_of(variable),
        "from_speaker_mean": variable.scaling != "none",
    }


def _fold(analysis: Analysis, index: int) -> dict[str, Any]:
    fold, wording = analysis.folds[index], Wording(analysis.networks, index)
    rules = [
        {
            "class": rule.target,
            "proved": rule.proved,
            "sentence": wording.sentence(rule),
            "conditions": [_condition(wording, clause) for clause in wording.clauses(rule)],
            "test": asdict(score),
        }
        for rule, score in zip(fold.rules.rules, fold.rule_scores, strict=False)
    ]
    return {"rules": rules, "otherwise": fold.rules.otherwise, "test": asdict(fold.score)}


def _condition(wording: Wording, clause: Clause) -> dict[str, Any]:
    ranges = [[end if isfinite(end) else None for end in each] for each in clause.ranges]
    return {"variable": wording.variables[clause.variable].name, "ranges": ranges}


def _read_fold(fold: dict[str, Any], classes: tuple[str, ...]) -> SavedRules:
    tests: dict[Test, int] = {}
    rules = []
    for rule in fold["rules"]:
        needs = [tests.setdefault(_read_test(each), len(tests)) for each in rule["conditions"]]
        rules.append(Rule(tuple((index, 1) for index in needs), rule["class"], rule["proved"]))
    return SavedRules(classes, tuple(tests), RuleSet(tuple(rules), fold["otherwise"]))


def _read_test(condition: dict[str, Any]) -> Test:
    return condition["variable"], tuple(
        (-inf if low is None else float(low), inf if high is None else float(high))
        for low, high in condition["ranges"]
    )
