"""What follows from the bases and the subtypes of PHP's classes."""

from codetray.graph.facts import BASE_KINDS, CALL
from codetray.graph.graph import Graph
from codetray.graph.resolutions import each
from codetray.graph.units import Definition, Resolution, Resolver, Unit, Value
from codetray.languages.php.marks import ABSTRACT


class ClassHierarchy:
    """The classes, interfaces and traits of a graph, seen from their members."""

    def __init__(self, graph: Graph, resolver: Resolver) -> None:
        self._graph = graph
        self._linker = graph.linker
        self._resolver = resolver
        self._subtypes: dict[Definition, list[Definition]] = {}

    def of_parent(self, unit: Unit, scope: int, name: str) -> Resolution:
        """Return what `parent::name` stands for, which passes over the class's own traits."""
        kind = next((one for one in unit.outwards(scope) if unit.symbols[one].shape == "type"), None)
        base = next((one for one in unit.references if (one.kind, one.source) == ("extends", kind)), None)
        bases = self._linker.link(unit, base) if base else None
        return each(bases, lambda one: self._linker.member(one, name))

    def stands_in(self, method: Definition, declared: Definition) -> bool:
        """Return whether some class runs a method for one that another of its bases declares."""
        owner, linker = declared.parent, self._linker
        if method.parent is None or owner in linker.mro(method.parent):
            return False
        # A trait's abstract method is found before the parent's, which is the one that runs.
        is_abstract = declared.symbol.marks == ABSTRACT
        return any(
            owner in linker.mro(kind) and (is_abstract or method in self._methods(kind, method.name))
            for kind in self._holders(method)
        )

    def may_be_foreign(self, member: Definition) -> bool:
        """Return whether an object with this member can be of a library's type as well."""
        return any(map(self._has_foreign_base, self._holders(member)))

    def may_read_as_property(self, method: Definition) -> bool:
        """Return whether a property of a method's name may run it, as a model's relation does."""
        return self.may_be_foreign(method) or any(
            self._methods(one, "__get") for one in self._holders(method)
        )

    def _methods(self, kind: Definition, name: str) -> tuple[Value, ...]:
        return self._resolver.fitting(self._linker.member(kind, name), CALL) or ()

    def _holders(self, member: Definition) -> list[Definition]:
        """Return a member's type and all that inherit from it."""
        if (kind := member.parent) is None:
            return []
        if kind not in self._subtypes:
            found, seen = [kind], {kind}
            for base in found:
                heirs = [one for one in self._heirs(base) if one not in seen]
                found += heirs
                seen.update(heirs)
            self._subtypes[kind] = found
        return self._subtypes[kind]

    def _heirs(self, base: Definition) -> list[Definition]:
        kinds = dict.fromkeys(
            Definition(unit, one.source)
            for unit in self._graph.mentioning(base.name, self._resolver)
            for one in unit.references
            if one.kind in BASE_KINDS
        )
        return [one for one in kinds if base in self._linker.bases(one)]

    def _has_foreign_base(self, kind: Definition) -> bool:
        def ancestors_with_one() -> Resolution:
            return tuple(
                ancestor
                for ancestor in self._linker.mro(kind)
                if isinstance(ancestor, Definition)
                for one in ancestor.unit.references
                if one.kind in BASE_KINDS and one.source == ancestor.number
                if not self._linker.link(ancestor.unit, one)
            )

        return bool(self._linker.once((kind, "foreign", 0), ancestors_with_one))
