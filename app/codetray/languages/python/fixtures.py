"""Finding the fixture that pytest gives to whoever asks for a name."""

import re
from collections.abc import Iterator

from codetray.graph.facts import MODULE, WILDCARD
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Resolution, Value
from codetray.languages.python.marks import FIXTURE, PLUGIN, RENAMED, marked
from codetray.languages.python.modules import PythonModules

_TEST_FILE = re.compile(r"(?:^|/)(?:conftest|test_[^/]*|[^/]*_test)\.py$")
_NEAR_TESTS = re.compile(r"(?:^|[/_])(?:conftest|tests?|testing)[/_.]")

_Fixtures = tuple[Definition, ...]


def is_fixture(definition: Definition) -> bool:
    return definition.symbol.marks.startswith(FIXTURE)


def renamed(fixture: Definition) -> list[str]:
    """Return the name that a fixture is given with `name=`, if any."""
    return marked(fixture.symbol.marks, RENAMED)


class PytestFixtures:
    """The fixtures of a repository. A requester is the function, class or module that asks for one."""

    def __init__(self, graph: Graph, modules: PythonModules) -> None:
        self._linker = graph.linker
        self._modules = modules

    def certain(self, requester: Definition, name: str) -> Resolution:
        """Return the fixture that a requester gets, unless it only happens to be named like a test."""
        unit = requester.unit
        is_for_pytest = (
            is_fixture(requester) or _NEAR_TESTS.search(unit.path) or (MODULE, "pytest") in unit.imports
        )
        return self._nearest(requester, name) or None if is_for_pytest else None

    def may_serve(self, fixture: Definition, requester: Definition, name: str) -> bool:
        """Return whether a requester gets a fixture in any test."""
        nearest = self._nearest(requester, name)
        if fixture in nearest:
            return True
        if not is_fixture(fixture) or fixture == requester or [name] != (renamed(fixture) or [fixture.name]):
            return False
        # A plugin can be loaded by an entry point or an option, neither of which is in the code.
        if not nearest and not fixture.is_member and not _TEST_FILE.search(fixture.unit.path):
            return True
        # What is shared with other tests gets the fixtures of the test that is running.
        if is_fixture(requester):
            own = (renamed(requester) or [requester.name])[0]
            return own != name and any(requester in found for found in self._in_reach(fixture, own))
        heirs = (one for one in _classes_under(fixture) if requester.parent in self._linker.mro(one))
        return requester.is_member and any(fixture in self._nearest(one, name) for one in heirs)

    def _nearest(self, requester: Definition, name: str) -> _Fixtures:
        """Return the nearest fixture. One that asks for its own name gets the one that it overrides."""
        return next((found for found in self._in_reach(requester, name) if requester not in found), ())

    def _in_reach(self, place: Definition, name: str) -> Iterator[_Fixtures]:
        """Yield the fixtures of one name that can be seen from a place, the nearest first."""
        return filter(None, (self._offered(holder, name) for holder in self._holders(place)))

    def _holders(self, place: Definition) -> Iterator[Value]:
        """Yield the classes and modules that pytest takes fixtures from, in its order."""
        unit = place.unit
        for index in unit.outwards(place.number):
            if unit.symbols[index].kind == "class":
                yield from self._linker.mro(Definition(unit, index))
        modules = [Definition(one) for one in (unit, *self._modules.conftests(unit))]
        for module in modules:
            yield module
            plugins = (one for one in module.unit.facts.imports if one.marks == PLUGIN)
            loaded = [found for one in plugins for found in self._linker.module_of(module.unit, one) or ()]
            modules += [one for one in reversed(loaded) if isinstance(one, Definition) and one not in modules]

    def _offered(self, holder: Value, name: str) -> _Fixtures:
        """Return the fixtures of one name that a class or a module defines or imports."""
        if not isinstance(holder, Definition):
            return ()
        members = _fixtures_among(self._linker.member(holder, name))
        return (
            *(one for one in members if not renamed(one) and (not holder.number or one.parent == holder)),
            *(one for one in _fixtures_among(self._renamed_in(holder)) if name in renamed(one)),
        )

    def _renamed_in(self, holder: Definition) -> Resolution:
        """Return the fixtures of a class or a module that do not go by their own names."""

        def find() -> Iterator[Value]:
            unit = holder.unit
            for number, symbol in enumerate(unit.symbols):
                if symbol.parent == holder.number and RENAMED in symbol.marks:
                    yield Definition(unit, number)
            for one in unit.facts.imports:
                if one.scope == holder.number and one.member:
                    yield from filter(renamed, _fixtures_among(self._linker.imported(unit, one)))
                elif one.scope == holder.number and one.local == WILDCARD:
                    for module in self._linker.imported(unit, one) or ():
                        yield from self._renamed_in(module) or () if isinstance(module, Definition) else ()

        return self._linker.once((holder, "renamed fixtures", 0), lambda: tuple(dict.fromkeys(find())))


def _fixtures_among(resolution: Resolution) -> _Fixtures:
    return tuple(one for one in resolution or () if isinstance(one, Definition) and is_fixture(one))


def _classes_under(fixture: Definition) -> Iterator[Definition]:
    """Yield the classes of a fixture's own file whose tests can see it."""
    unit = fixture.unit
    for number, symbol in enumerate(unit.symbols):
        if symbol.kind == "class" and fixture.symbol.parent in unit.outwards(number):
            yield Definition(unit, number)
