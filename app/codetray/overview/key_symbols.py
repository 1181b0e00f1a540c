"""Ranking definitions by how much the rest of the code is built on them."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from codetray.analysis.scopes import Scope, is_inline_test
from codetray.graph.facts import MINOR_KINDS, MODULE
from codetray.graph.units import Definition, Unit
from codetray.languages.registry import is_code, spec_of
from codetray.overview.links import DefinitionKey, key_of, lines_of
from codetray.overview.survey import CountedFile, Survey
from codetray.system.lazy import lazy_property

_MOST_RANKED = 300
_MOST_FILES_READ = 25
_SHAPE_WEIGHTS = {"type": 1.0, "namespace": 0.8, "callable": 0.7, "value": 0.35}
# What is private or is called a helper counts for less.
_LESSER_NAME = re.compile(r"^_|(?:Util|Helper)s?$")
_PRIVATE_WEIGHT = 0.5
_EXPORTED_WEIGHT = 2.0
_EXPORT_USERS = 3
# A user in the definition's own folder says less than one in another, and a test or an example less still.
_NEIGHBOUR_WEIGHT = 0.5
_TEST_WEIGHT = 0.3
_MOST_TESTS = 50
_MOST_LINES = 1500
# In a file's weight, each use of it and a main count for so many lines.
_LINES_PER_USER = 15
_MAIN_LINES = 1000
# Build scripts, style sheets and templates can be long, and say little of how a program is arranged.
LESSER_WEIGHT = 0.1
# Each further definition from one file or one folder counts for less, so that the first few span the code.
_SAME_FILE = 0.8
_SAME_FOLDER = 0.9
_MOST_FROM_FOLDER = 4


class Popularity:
    """How much each definition of a folder's code is used. `exported` are those that it offers to others."""

    def __init__(self, survey: Survey, exported: Collection[Definition]) -> None:
        self._survey = survey
        self._graph = survey.snapshot.graph
        self._code = {
            one.path for one in survey.code() if is_code(one.language) and not survey.is_tooling(one.path)
        }
        self._mains = {path for path, found in survey.starts().items() if found.main}
        self._not_source = {path for path, one in survey.all_files.items() if one.scope is not Scope.SOURCE}
        self._exported = set(map(key_of, exported))
        self._users: dict[DefinitionKey, float] = defaultdict(float)
        self._file_users: dict[str, float] = defaultdict(float)
        self._extensions = Counter[DefinitionKey]()
        for path, links in survey.links().items():
            self._extensions.update(links.extensions)
            folder = path.rpartition("/")[0]
            for key in links.definitions:
                weight = _NEIGHBOUR_WEIGHT if key[0].rpartition("/")[0] == folder else 1
                self._users[key] += weight
                self._file_users[key[0]] += weight

    @lazy_property
    def used(self) -> list[DefinitionKey]:
        """The definitions that other files use or may import, in rough order of importance."""
        keys = (one for one in self._exported.union(self._users) if one[0] in self._code)
        return sorted(
            keys, key=lambda one: (-self._users.get(one, 0) - _EXPORT_USERS * (one in self._exported), one)
        )

    @lazy_property
    def key_symbols(self) -> list[Definition]:
        """The most important of those definitions in order, with one of each name."""
        found = (
            Definition(unit, number)
            for path, number in self.used[:_MOST_RANKED]
            for unit in self._graph.units([path])
        )
        scores, in_file, in_folder = {}, Counter[str](), Counter[str]()
        plain = {one: self.score(one) for one in found if _is_notable(one)}
        for one in _distinct(sorted(plain, key=plain.__getitem__, reverse=True)):
            path, folder = one.unit.path, posixpath.dirname(one.unit.path)
            crowding = _SAME_FILE ** in_file[path] * _SAME_FOLDER ** min(in_folder[folder], _MOST_FROM_FOLDER)
            scores[one] = plain[one] * crowding
            in_file[path] += 1
            in_folder[folder] += 1
        return sorted(scores, key=lambda one: -scores[one])

    def weighed(self, file: CountedFile) -> CountedFile:
        """Return a file with its weight, which grows with its size and its users."""
        weight = min(file.lines, _MOST_LINES) + _LINES_PER_USER * self._file_users.get(file.path, 0)
        weight += _MAIN_LINES * (file.path in self._mains)
        is_lesser = self._survey.is_tooling(file.path) or not spec_of(file.language).is_parsed
        return file._replace(weight=weight * (LESSER_WEIGHT if is_lesser else 1))

    def defined_in(self, files: Sequence[CountedFile], most: int | None = None) -> list[Definition]:
        """Return what some files, or the `most` important of them, define. The most important comes first."""
        units = self._graph.units(one.path for one in by_weight(files)[:most] if is_code(one.language))
        found = (one for unit in units for one in _outermost(unit))
        return _distinct(sorted(found, key=lambda one: self._score(one, 0), reverse=True))

    def main_names(self, files: Sequence[CountedFile]) -> list[str]:
        """Return the names that say best what some files are for. Private ones and lone values do not."""
        found = self.defined_in(files, _MOST_FILES_READ)
        telling = [one for one in found if one.symbol.shape != "value" or key_of(one) in self._users]
        return [one.name for one in [one for one in telling if one.name[0] != "_"] or telling]

    def score(self, one: Definition) -> float:
        """Return how important a definition is. A library's tests show what it is used through."""
        sources = self._survey.snapshot.definitions.sources
        # A plain word in lower case is as likely to be any variable's or method's name.
        spelling = () if one.name.isalpha() and one.name.islower() else sources.mentioning(one.name)
        tests = len(self._not_source.intersection(spelling))
        return self._score(one, min(tests / (len(sources.names.defining(one.name)) or 1), _MOST_TESTS))

    def _score(self, one: Definition, tests: float) -> float:
        """Weigh users against size. A helper of three lines may have the most users, and says the least."""
        key = key_of(one)
        weight = _SHAPE_WEIGHTS.get(one.symbol.shape, 0) * (_EXPORTED_WEIGHT if key in self._exported else 1)
        if _LESSER_NAME.search(one.name) or one.symbol.visibility in ("private", "module"):
            weight *= _PRIVATE_WEIGHT
        users = self._users.get(key, 0) + _TEST_WEIGHT * tests
        lines = min(self._lines(one), _MOST_LINES)
        return weight * math.pow(users + 0.5, 0.7) * math.pow(math.log2(2 + lines), 1.5)

    def _lines(self, one: Definition) -> int:
        """Return a definition's size. An exported alias or instance is as large as what it stands for."""
        held = self._graph.linker.value_of(one) if key_of(one) in self._exported else None
        same = (other for other in (one, *(held or ())) if isinstance(other, Definition))
        return max(lines_of(other) + self._extensions[key_of(other)] for other in same)


def by_weight(files: Sequence[CountedFile]) -> list[CountedFile]:
    return sorted(files, key=lambda one: -one.weight)


def _distinct(definitions: Iterable[Definition]) -> list[Definition]:
    """Return the first definition of each name."""
    found: dict[str, Definition] = {}
    for one in definitions:
        found.setdefault(one.name, one)
    return list(found.values())


def _outermost(unit: Unit) -> Iterator[Definition]:
    """Yield a file's definitions that are in no type, function or module of tests."""
    # This has the symbols whose types count, and says whether their other members do too.
    wrappers = {MODULE: True}
    for number, symbol in enumerate(unit.symbols):
        if symbol.parent not in wrappers or symbol.kind == "impl":
            continue
        one = Definition(unit, number)
        if is_inline_test(one) or not (wrappers[symbol.parent] or symbol.shape in ("type", "namespace")):
            continue
        if is_notable := _is_notable(one):
            yield one
        # A hidden symbol may be PHP's namespace, an extension, or an object that functions are assigned to.
        if symbol.shape == "namespace" or (symbol.hidden and symbol.shape != "callable"):
            wrappers[number] = not is_notable and symbol.shape != "type"


def _is_notable(one: Definition) -> bool:
    """Return whether a definition has a name and is more than a namespace, which a module of functions is."""
    symbol = one.symbol
    if not one.number or symbol.hidden or not symbol.name or symbol.kind in MINOR_KINDS:
        return False
    members = (other for other in one.unit.symbols if other.parent == one.number)
    return symbol.shape != "namespace" or any(other.shape == "callable" for other in members)
