"""A class of tokens as a query: some phones, narrowed by the columns of the token table."""

from dataclasses import dataclass

from engine.choices import check_choices

MOST_IN_TITLE = 4  # values of one column


@dataclass(frozen=True)
class Match:
    """Keeps the tokens that have one of `values` in `column` or, without `keep`, drops them."""

    column: str
    values: tuple[str, ...]
    keep: bool = True

    def __post_init__(self) -> None:
        check_choices(self)


@dataclass(frozen=True)
class ClassSpec:
    """The tokens that have one of `labels` and pass every one of `matches`."""

    labels: tuple[str, ...]
    name: str = ""  # the user's own; empty names the class by its query
    matches: tuple[Match, ...] = ()

    def __post_init__(self) -> None:
        check_choices(self)

    @property
    def key(self) -> str:
        """The name in tables and JSON, such as "f v", "onset" or "s (speaker_sex F)"."""
        if self.name[:1] == self.name[-1:] == "/" and self.name.count("/") == 2:
            return self.name.strip("/")
        return self.name or " ".join(self.labels) + _bracketed(describe_matches(self.matches))

    @property
    def title(self) -> str:
        """The name in sentences and figures, such as "/f v/", "onset" or "/s/ (sex F)"."""
        return self.name or f"/{' '.join(self.labels)}/{_bracketed(brief_matches(self.matches))}"

    @property
    def query(self) -> str:
        """What the class holds, whatever its name: "/l/ (position initial)"."""
        return f"/{' '.join(self.labels)}/{_bracketed(describe_matches(self.matches))}"

    @property
    def plainest(self) -> "tuple[str, ...] | ClassSpec":
        """The class as the settings hold it: just its labels, if that says all."""
        return self if self.name or self.matches else self.labels


def describe_matches(matches: tuple[Match, ...]) -> str:
    """Such as "position initial, word not she or wash"."""
    return ", ".join(
        f"{each.column} {'' if each.keep else 'not '}"
        + " or ".join(value or "empty" for value in each.values)
        for each in matches
    )


def brief_matches(matches: tuple[Match, ...]) -> str:
    """As `describe_matches`, but short: "sex F, word going or 31 others"."""
    return describe_matches(tuple(map(_brief, matches)))


def _brief(match: Match) -> Match:
    values = match.values
    if len(values) > MOST_IN_TITLE:
        values = values[0], f"{len(values) - 1} others"
    return Match(match.column.removeprefix("speaker_"), values, match.keep)


def _bracketed(text: str) -> str:
    return f" ({text})" if text else ""
