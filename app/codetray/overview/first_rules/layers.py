"""Finding the parts of the code that others use, and that never use those in turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from posixpath import basename, splitext
from typing import NamedTuple

from codetray.analysis.scopes import Scope
from codetray.languages.registry import FOLDER_STEMS
from codetray.overview.boxes import boxes_of, holds
from codetray.overview.first_rules.usage import FileUses
from codetray.overview.survey import CountedFile
from codetray.rules.files.writing import as_glob

# A folder with this share of the source has an architecture of its own.
_MAIN_SHARE = 0.2
# A part with less than this share of its folder is a detail.
_LEAST_SHARE = 0.01
_MOST_USERS = 3
# A user of a layer, and a layer itself, count only if they have this share of the greatest one's weight.
_LEAST_USER, _LEAST_LAYER = 0.25, 0.05
# Each rule that is chosen in a folder makes the next there count this much, so that other folders get a turn.
_REPEAT_FACTOR = 0.8


class CodePart(NamedTuple):
    """A folder or a file among its neighbours in the folder `within`. A folder's path ends with a slash."""

    path: str
    within: str
    sources: frozenset[str]
    lines: int

    @property
    def name(self) -> str:
        """Its path from the folder that it is `within`."""
        return as_glob(self.path.removeprefix(self.within).removesuffix("/").removesuffix("/src"))

    @property
    def short_name(self) -> str:
        return splitext(basename(self.name))[0]

    @property
    def glob(self) -> str:
        return as_glob(self.path) + "**" * self.path.endswith("/")


class Layer(NamedTuple):
    """A part, and on how many lines each of some `users` uses it. Only its `stray_tests` use any of those."""

    part: CodePart
    users: dict[CodePart, int]
    stray_tests: frozenset[str]

    @property
    def weight(self) -> float:
        return sum(_weight(self.part, user, places) for user, places in self.users.items())


def main_parts(usage: FileUses) -> Iterator[list[CodePart]]:
    """Yield the parts of the top folder, and of each folder that has much of the source, outermost first."""
    sources = usage.in_scope(Scope.SOURCE)
    least_lines = _MAIN_SHARE * sum(one.lines for one in sources)
    pending = [("", sources)]
    for folder, files in pending:
        yield (parts := _parts(folder, files))
        main = (one for one in parts if one.path.endswith("/") and one.lines >= least_lines)
        pending += [(one.path, [usage.files[path] for path in sorted(one.sources)]) for one in main]


def layers(usage: FileUses) -> list[Layer]:
    """Return the layers, starting with those that say the most about the architecture."""
    ranked: list[tuple[float, Layer]] = []
    for parts in main_parts(usage):
        found = filter(None, (_layer(usage, part, parts) for part in parts))
        by_weight = sorted(found, key=lambda one: -one.weight)
        ranked += [(one.weight * _REPEAT_FACTOR**rank, one) for rank, one in enumerate(by_weight)]
    ranked.sort(key=lambda one: -one[0])
    return [layer for _, layer in ranked if layer.weight >= _LEAST_LAYER * ranked[0][0]]


def _parts(folder: str, files: Sequence[CountedFile]) -> list[CodePart]:
    """Return the boxes that the map has for a folder, but for groups, details and the folder's own module."""
    least_lines = _LEAST_SHARE * sum(one.lines for one in files)
    return [
        CodePart(path, folder, frozenset(one.path for one in files if holds((path,), one.path)), box.lines)
        for box in boxes_of(files, (folder,))
        if box.kind != "group" and box.lines >= least_lines
        if splitext(basename(path := box.members[0]))[0] not in FOLDER_STEMS
    ]


def _layer(usage: FileUses, part: CodePart, neighbours: Sequence[CodePart]) -> Layer | None:
    users: dict[CodePart, int] = {}
    strays: dict[CodePart, Counter[str]] = {}
    inside = _files_in(usage, part)
    for other in neighbours:
        if other is not part and (places := usage.places(other.sources, part.sources).total()):
            strays[other] = usage.places(inside, _files_in(usage, other))
            if all(usage.files[path].scope is Scope.TESTS for path in strays[other]):
                users[other] = places
    weights = {one: _weight(part, one, places) for one, places in users.items()}
    main = [one for one in users if weights[one] >= _LEAST_USER * max(weights.values())]
    main = sorted(main, key=lambda one: -weights[one])[:_MOST_USERS]
    stray_tests = frozenset(path for one in main for path in strays[one])
    return Layer(part, {one: users[one] for one in main}, stray_tests) if main else None


def _files_in(usage: FileUses, part: CodePart) -> set[str]:
    """Return all that a part's glob matches, which includes its tests and its generated code."""
    return {path for path in usage.files if holds((part.path,), path)}


def _weight(part: CodePart, user: CodePart, places: int) -> float:
    """A boundary matters if much goes across it, and if there is much code on both of its sides."""
    return sqrt(places * min(part.lines, user.lines))
