"""What can be told about the types of a language that is linked by name, knowing each by its last name."""

from collections.abc import Callable, Iterator

from codetray.graph.facts import BASE_KINDS, MODULE
from codetray.graph.units import Definition, Unit
from codetray.languages.common.by_name_marks import ALIAS, BASE, marked_name


def owner_of(member: Definition) -> Definition | None:
    """Return the type, module or extension that a definition is written directly in."""
    parent = member.parent
    return parent if parent and _is_type(parent) else None


def type_around(inner: Definition) -> Definition | None:
    """Return a definition itself if it is a type, a module or an extension, or else the nearest around it."""
    around = (Definition(inner.unit, index) for index in inner.unit.outwards(inner.number))
    return next(filter(_is_type, around), None)


def _is_type(definition: Definition) -> bool:
    return definition.number != MODULE and definition.symbol.shape in ("type", "namespace")


class NamedTypes:
    """Answers questions about types. Those that share a name count as one, so it errs towards kinship."""

    def __init__(self, mentioning: Callable[[str], Iterator[Unit]]) -> None:
        self._mentioning = mentioning
        self._definitions: dict[str, list[Definition]] = {}
        self._owners: dict[str, frozenset[str]] = {}
        self._users: dict[str, frozenset[Unit]] = {}
        self._heirs: dict[str, frozenset[str]] = {}

    def definitions_of(self, name: str) -> list[Definition]:
        """Return all that have a name, leaving out the extensions."""
        if name not in self._definitions:
            self._definitions[name] = [
                Definition(unit, number)
                for unit in self._mentioning(name)
                for number, symbol in enumerate(unit.symbols)
                if symbol.name == name and not symbol.hidden
            ]
        return self._definitions[name]

    def owners_of(self, member: str) -> frozenset[str]:
        """Return the types that define a member of this name."""
        if member not in self._owners:
            owners = filter(None, map(owner_of, self.definitions_of(member)))
            self._owners[member] = frozenset(owner.name for owner in owners)
        return self._owners[member]

    def users_of(self, name: str) -> frozenset[Unit]:
        """Return the files that name a type."""
        if name not in self._users:
            self._users[name] = frozenset(unit for unit in self._mentioning(name) if unit.references_to(name))
        return self._users[name]

    def heirs_of(self, name: str) -> frozenset[str]:
        """Return a type and those that have its members: its subtypes, what mixes it in, and its aliases."""
        if name not in self._heirs:
            found, pending = {name}, [name]
            while pending:
                new = set(self._direct_heirs(pending.pop())) - found
                found |= new
                pending += new
            self._heirs[name] = frozenset(found)
        return self._heirs[name]

    def _direct_heirs(self, name: str) -> Iterator[str]:
        for unit in self._mentioning(name):
            for reference in unit.references_to(name):
                source = Definition(unit, reference.source)
                if alias := marked_name(reference.marks, ALIAS):
                    yield alias
                elif BASE in reference.marks.split():
                    yield source.name
                elif reference.kind in BASE_KINDS and (heir := type_around(source)):
                    yield heir.name
