"""Rules factored by the conditions that they share: the rule tree, and the compact form."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Term = TypeVar("Term", bound=Hashable)


@dataclass(frozen=True)
class Branch(Generic[Term]):
    """Conditions that every rule below has. A leaf is the end of one rule."""

    terms: tuple[Term, ...]
    children: tuple["Branch[Term]", ...] = ()
    rule: int | None = None


def factor(rules: Mapping[int, Sequence[Term]]) -> tuple[Branch[Term], ...]:
    """Factor numbered conjunctions, the most widely shared condition first."""
    branches: list[Branch[Term]] = []
    left = dict(rules)
    while left:
        counts = Counter(term for terms in left.values() for term in terms)
        first = next(iter(left))
        term = max(left[first], key=counts.__getitem__, default=None)
        if term is None or counts[term] == 1:
            branches.append(Branch(tuple(left.pop(first)), rule=first))
            continue
        group = {number: left.pop(number) for number in list(left) if term in left[number]}
        shared = [each for each in group[first] if all(each in own for own in group.values())]
        rest: dict[int, Sequence[Term]] = {
            number: [each for each in own if each not in shared] for number, own in group.items()
        }
        branches.append(Branch(tuple(shared), factor(rest)))
    return tuple(branches)


def compact_form(branches: Sequence[Branch[Term]], symbol: Callable[[Term], str]) -> list[str]:
    """One formula with "and" and "or" for each branch. Any of them implies the class."""
    formulas = []
    for branch in branches:
        parts = [symbol(term) for term in branch.terms]
        if branch.children:
            inner = compact_form(branch.children, symbol)
            parts.append(f"({' ∨ '.join(f'({x})' if ' ∧ ' in x else x for x in inner)})")
        formulas.append(" ∧ ".join(parts) or "always")
    return formulas
