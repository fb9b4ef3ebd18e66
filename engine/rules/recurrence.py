"""In how many runs each condition of an analysis comes back."""

from dataclasses import dataclass

from engine.dataset.model import Variable
from engine.rules.clauses import Clause, clauses_of
from engine.rules.result import Run, Stability


@dataclass(frozen=True)
class Recurrence:
    """Counts of the runs in which a rule for the class asks the same of the feature."""

    same_frame: int
    any_frame: int  # neighbouring frames are nearly the same, and swap by chance
    runs: int


class Recurrences:
    def __init__(self, stability: Stability, variables: tuple[Variable, ...]) -> None:
        self._variables = variables
        self._runs = [self._conditions(run) for run in stability.runs]

    def of(self, clause: Clause, target: int) -> Recurrence:
        wanted = self._key(clause, target)
        return Recurrence(
            same_frame=sum(wanted in run for run in self._runs),
            any_frame=sum(any(key[1:] == wanted[1:] for key in run) for run in self._runs),
            runs=len(self._runs),
        )

    def _conditions(self, run: Run) -> set[tuple[int, str, str, int]]:
        return {
            self._key(clause, rule.target)
            for rule in run.rules.rules
            for clause in clauses_of(rule, run.quantizer)
        }

    def _key(self, clause: Clause, target: int) -> tuple[int, str, str, int]:
        variable = self._variables[clause.variable]
        return variable.frame, variable.feature.name, clause.direction, target
