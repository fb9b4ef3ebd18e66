"""Rules in logic notation, and as sentences with units."""

from math import inf

from engine.dataset.model import Variable
from engine.network.result import Networks
from engine.rules.clauses import Clause, clauses_of
from engine.rules.model import Rule

PLACES = {
    0: "",
    1: "20 ms earlier",
    2: "10 ms earlier",
    3: "in the middle of the window",
    4: "10 ms later",
    5: "20 ms later",
}
ALWAYS = "always"


class Wording:
    """Words for the rules of one fold."""

    def __init__(self, networks: Networks, fold: int) -> None:
        self.variables = networks.variables
        self._quantizer = networks.folds[fold].quantizer
        self._classes = networks.contrast.class_titles

    def clauses(self, rule: Rule) -> list[Clause]:
        return clauses_of(rule, self._quantizer)

    def outcome(self, target: int) -> str:
        return self._classes[target]

    def sentence(self, rule: Rule) -> str:
        phrases = [self.phrase(clause) for clause in self.clauses(rule)]
        return f"{', and '.join(phrases) or ALWAYS} → {self.outcome(rule.target)}"

    def logic(self, rule: Rule) -> str:
        symbols = [self.symbol(clause) for clause in self.clauses(rule)]
        return f"{' ∧ '.join(symbols) or ALWAYS} → {self.outcome(rule.target)}"

    def phrase(self, clause: Clause) -> str:
        """Such as "centre of gravity is high (at least 2,360 Hz above…) 10 ms later"."""
        variable = self.variables[clause.variable]
        feature, direction = variable.feature, clause.direction
        limits = ", or ".join(describe_range(variable, *each) for each in clause.ranges)
        if direction in ("high", "low"):
            gloss = feature.high if direction == "high" else feature.low
            limits = f"{direction} ({gloss}: {limits})" if gloss else f"{direction} ({limits})"
        return f"{feature.description} is {limits} {PLACES[variable.frame]}".rstrip()

    def brief(self, clause: Clause) -> str:
        """Such as "high centre of gravity, +10 ms", where there is little room."""
        variable = self.variables[clause.variable]
        when = f", {signed(10 * (variable.frame - 3))} ms" if variable.frame not in (0, 3) else ""
        return f"{clause.direction} {variable.feature.description}{when}"

    def symbol(self, clause: Clause) -> str:
        """A name or its negation; a range where the variable has several thresholds."""
        variable = self.variables[clause.variable]
        if not self._quantizer.one_hot and len(self._quantizer.inputs_of[clause.variable]) == 1:
            return variable.name if clause.direction == "high" else f"¬{variable.name}"
        return f"({' ∨ '.join(_inequality(variable, *each) for each in clause.ranges)})"


def describe_range(variable: Variable, low: float, high: float) -> str:
    if variable.scaling == "none":
        if low == -inf:
            return f"below {_amount(variable, high)}"
        if high == inf:
            return f"at least {_amount(variable, low)}"
        return f"from {_number(variable, low)} to {_amount(variable, high)}"
    if high == inf:
        start, cut = "at least" if low >= 0 else "no more than", low
    elif low == -inf:
        start, cut = "less than" if high >= 0 else "more than", high
    else:
        ends = (_number(variable, low, "+"), _amount(variable, high, "+"))
        return f"between {ends[0]} and {ends[1]} from the speaker's mean"
    side = "above" if cut >= 0 else "below"
    return f"{start} {_amount(variable, abs(cut))} {side} the speaker's mean"


def unit_of(variable: Variable) -> str:
    return "SD" if variable.scaling == "speaker z" else variable.feature.unit


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def _inequality(variable: Variable, low: float, high: float) -> str:
    if high == inf:
        return f"{variable.name} ≥ {_number(variable, low)}"
    start = "" if low == -inf else f"{_number(variable, low)} ≤ "
    return f"{start}{variable.name} < {_number(variable, high)}"


def _amount(variable: Variable, value: float, sign: str = "") -> str:
    return f"{_number(variable, value, sign)} {unit_of(variable)}".rstrip()


def _number(variable: Variable, value: float, sign: str = "") -> str:
    digits = {"Hz": 0, "ms": 1, "dB": 1}.get(unit_of(variable), 2)
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")
