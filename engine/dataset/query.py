"""A class of tokens as a query: some phones, narrowed by the columns of the token table."""

from dataclasses import dataclass

from engine.choices import check_choices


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
        return self.name or " ".join(self.labels) + self._narrowing

    @property
    def title(self) -> str:
        """The name in sentences and figures, where phones stand between slashes."""
        return self.name or self.query

    @property
    def query(self) -> str:
        """What the class holds, whatever its name: "/l/ (position initial)"."""
        return f"/{' '.join(self.labels)}/{self._narrowing}"

    @property
    def plainest(self) -> "tuple[str, ...] | ClassSpec":
        """The class as the settings hold it: just its labels, if that says all."""
        return self if self.name or self.matches else self.labels

    @property
    def _narrowing(self) -> str:
        return f" ({describe_matches(self.matches)})" if self.matches else ""


def describe_matches(matches: tuple[Match, ...]) -> str:
    """Such as "position initial, word not she or wash"."""
    return ", ".join(
        f"{each.column} {'' if each.keep else 'not '}"
        + " or ".join(value or "empty" for value in each.values)
        for each in matches
    )
