"""Numbers of things and lists of things, for messages."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """Such as "1 token" or "1,200 tokens"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined_by_and(words: Iterable[str]) -> str:
    """Such as "a, b and c". There must be at least one."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
