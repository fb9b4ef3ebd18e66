"""Numbers of things and lists of things, for messages."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """Such as "1 token" or "1,200 tokens"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined_by(conjunction: str, words: Iterable[str]) -> str:
    """Such as "a, b or c". There must be at least one."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def joined_by_and(words: Iterable[str]) -> str:
    return joined_by("and", words)
