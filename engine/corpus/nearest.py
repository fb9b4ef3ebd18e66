"""Find the folder whose path is most like another, without comparing it with each."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import combinations

Folders = tuple[str, ...]
Closeness = tuple[bool, int]  # whether two folders are the same, and how many names they share

MOST_NAMES = 10  # the innermost names of a path that are searched by
MOST_TIES = 8  # that are returned: two are enough to show that the choice is open


def closeness(first: Folders, second: Folders) -> Closeness:
    """A value that is greater the more alike two paths are."""
    return first == second, len(_names(first) & _names(second))


@lru_cache(maxsize=20_000)
def _names(folders: Folders) -> frozenset[str]:
    return frozenset(map(str.casefold, folders))


class Places:
    """The folders that hold audio of one name."""

    def __init__(self, places: Sequence[Folders], asked_names: Collection[str]) -> None:
        """`asked_names` are those, in lower case, of all the folders that will be asked about."""
        self._all = set(places)
        self._known_names = set().union(*map(_names, places))
        self._with_path: dict[Folders, tuple[Folders, ...]] = {}
        self._found: dict[Folders, list[Folders]] = {}
        for place in places:
            path = tuple(name for name in map(str.casefold, place) if name in asked_names)
            self._with_path[path] = (*self._with_path.get(path, ())[: MOST_TIES - 1], place)

    @cached_property
    def _with_name(self) -> dict[str, set[Folders]]:
        holders = defaultdict(set)
        for place in self._all:
            for name in _names(place):
                holders[name].add(place)
        return holders

    def nearest(self, folders: Folders) -> list[Folders]:
        """The places that share most names with `folders`; some of them, if many do."""
        if folders in self._all:
            return [folders]
        shared = tuple(name for name in map(str.casefold, folders) if name in self._known_names)
        # A parallel tree has the same names in the same order, which tells 1/2 from 2/1.
        if shared and shared in self._with_path:
            return list(self._with_path[shared])
        if shared not in self._found:
            self._found[shared] = sorted(self._sharing_most(shared))[:MOST_TIES]
        return self._found[shared]

    def _sharing_most(self, shared: Folders) -> set[Folders]:
        holders = [self._with_name[name] for name in set(shared[-MOST_NAMES:])]
        holders.sort(key=len)
        for size in range(len(holders), 0, -1):
            groups = (set.intersection(*group) for group in combinations(holders, size))
            if found := set().union(*groups):
                return found
        return self._all
