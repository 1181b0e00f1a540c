"""Following a chain of names to the definitions that it stands for. It never guesses."""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING

from codetray.graph.units import OUTSIDE, Definition, Meaning, Package, Unit, Value
from codetray.parsing.facts import (
    BASE_KINDS,
    CALL,
    FOREIGN,
    INSTANCE,
    NONE,
    SELF,
    SUPER,
    UNKNOWN,
    WILDCARD,
    Import,
    Reference,
)

if TYPE_CHECKING:
    from codetray.graph.graph import Graph

_MAX_DEPTH = 40


class Linker:
    """A type and its instances count as one value, since they have the same members."""

    def __init__(self, graph: "Graph") -> None:
        self._graph = graph
        self._known: dict[Hashable, Meaning] = {}
        self._depth = 0

    def link(self, unit: Unit, reference: Reference) -> Meaning:
        if reference.imported != NONE:
            return self.imported(unit, unit.facts.imports[reference.imported])
        # A base is named outside the type that it is a base of.
        scope = unit.symbols[reference.source].parent if reference.kind in BASE_KINDS else reference.source
        meaning = self.evaluate(
            unit, max(scope, 0) if reference.scope == NONE else reference.scope, reference.chain
        )
        if meaning and len(meaning) > 1 and reference.arguments != NONE:
            return tuple(one for one in meaning if _takes(one, reference.arguments)) or meaning
        return meaning

    def evaluate(self, unit: Unit, scope: int, chain: str) -> Meaning:
        before, _, step = chain.rpartition(".")
        if not before:
            return self._once((unit, scope, step), lambda: self._first_step(unit, scope, step))
        if before == SUPER:
            owner = self._enclosing_type(unit, scope)
            return _each(owner, lambda one: self._inherited(one, step, skip=1))
        meaning = self.evaluate(unit, scope, before)
        if step == CALL:
            return _each(meaning, self._result) if meaning else None
        values = _each(meaning, self.value_of)
        return values if step == INSTANCE else _each(values, lambda one: self.member(one, step))

    def imported(self, unit: Unit, one: Import) -> Meaning:
        module = self._once(
            (unit, one.scope, "import", one.module), lambda: unit.dialect.find_module(unit, one)
        )
        return _each(module, lambda found: self.member(found, one.member)) if one.member else module

    def member(self, owner: Value, name: str) -> Meaning:
        return self._once((owner, name), lambda: self._member(owner, name))

    def value_of(self, value: Value) -> Meaning:
        """What a variable holds or an alias stands for. Anything else is itself."""
        if isinstance(value, Package):
            return (value,)
        symbol = value.symbol
        is_alias = symbol.shape == "type" and symbol.value
        if not is_alias and symbol.shape != "value":
            return (value,)
        held = self._once((value, "value", 0), lambda: _each(self._declared(value), self.value_of))
        return held or (value,) if is_alias else held

    def bases(self, kind: Definition) -> tuple[Value, ...]:
        def find() -> Meaning:
            named = (
                self.link(block.unit, reference)
                for block in self.blocks(kind)
                for reference in block.unit.facts.references
                if reference.kind in BASE_KINDS and reference.source == block.number
            )
            return tuple(base for meaning in named for base in _each(meaning, self.value_of) or ())

        return self._once((kind, "bases", 0), find) or ()

    def lineage(self, kind: Value) -> tuple[Value, ...]:
        """A type and its ancestors, in the order that members are looked for: a shared one comes last."""

        def find() -> Meaning:
            bases = self.bases(kind) if isinstance(kind, Definition) else ()
            ancestors = [one for base in bases for one in self.lineage(base) if one != kind]
            return (kind, *reversed(dict.fromkeys(reversed(ancestors))))

        return self._once((kind, "lineage", 0), find) or (kind,)

    def blocks(self, kind: Definition) -> list[Definition]:
        """Where a type gets its members: its own body, and each extension of it."""

        def find() -> Meaning:
            return tuple(
                block
                for unit in self._graph.mentioning(kind.name, kind.unit.dialect)
                for number, symbol in enumerate(unit.symbols)
                if symbol.hidden and symbol.name == kind.name and symbol.shape == "type"
                if (block := Definition(unit, number)) != kind and kind in (self.value_of(block) or ())
            )

        extensions = self._once((kind, "blocks", 0), find) if kind.unit.dialect.has_extensions else None
        return [kind, *(one for one in extensions or () if isinstance(one, Definition))]

    def _first_step(self, unit: Unit, scope: int, name: str) -> Meaning:
        if name in (UNKNOWN, FOREIGN):
            return OUTSIDE if name == FOREIGN else None
        if name in (SELF, SUPER):
            owner = self._enclosing_type(unit, scope)
            return owner if name == SELF else _each(owner, lambda one: self.lineage(one)[1:2] or None)
        for index in unit.outwards(scope):
            here = Definition(unit, index)
            if here.symbol.shape != "type":
                found = self._in_scope(here, name, from_outside=False)
            elif unit.dialect.members_in_scope:
                found = _each(self.value_of(here), lambda one: self.member(one, name)) or None
            else:
                found = self._defined(here, name) if index == scope else None
            if found is not None or (index, name) in unit.imports:
                return found
        for module in unit.dialect.ambient(unit):
            if found := self.member(module, name):
                return found
        return unit.dialect.unbound(unit, scope, name)

    def _member(self, owner: Value, name: str) -> Meaning:
        if isinstance(owner, Package):
            modules = map(Definition, self._graph.units(self._holding(owner, name)))
            found = tuple(one for module in modules for one in self._in_scope(module, name) or ())
            return found or owner.dialect.further_member(owner, name)
        if owner.symbol.shape == "type":
            return self._inherited(owner, name)
        if owner.symbol.shape != "namespace":
            return None
        inside = self._in_scope(owner, name)
        return inside or owner.unit.dialect.further_member(owner, name) or inside

    def _holding(self, package: Package, name: str) -> Iterable[str]:
        paths = package.paths
        return sorted(set(paths).intersection(self._graph.sources.mentioning(name))) if paths else ()

    def _inherited(self, kind: Value, name: str, skip: int = 0) -> Meaning:
        """Unknown where no ancestor has it, since a subtype or a foreign base may."""
        found: list[Value] = []
        for ancestor in self.lineage(kind)[skip:]:
            if isinstance(ancestor, Definition):
                shadowed = {one.symbol.parameters for one in found if isinstance(one, Definition)}
                own = (one for block in self.blocks(ancestor) for one in self._defined(block, name) or ())
                found += (one for one in own if one.symbol.parameters not in shadowed)
                if found and not ancestor.unit.dialect.has_overloads:
                    break
        return tuple(found) or None

    def _in_scope(self, scope: Definition, name: str, *, from_outside: bool = True) -> Meaning:
        unit = scope.unit

        def imports(local: str) -> list[Import]:
            return [
                one for one in unit.imports.get((scope.number, local), ()) if one.exported or not from_outside
            ]

        defined = self._defined(scope, name)
        if named := imports(name):
            meanings = [self.imported(unit, one) for one in named]
            found = (*(defined or ()), *(one for meaning in meanings for one in meaning or ()))
            return tuple(dict.fromkeys(found)) or (None if None in meanings else OUTSIDE)
        for one in () if defined else reversed(imports(WILDCARD)):
            for module in self.imported(unit, one) or ():
                offered = self.member(module, name)
                if offered and (isinstance(module, Package) or unit.dialect.is_offered(module, name)):
                    return offered
        return defined

    def _defined(self, scope: Definition, name: str) -> tuple[Definition, ...] | None:
        found = [Definition(scope.unit, index) for index in scope.unit.children.get((scope.number, name), ())]
        # An extension bears its type's name, but does not define it.
        return tuple(one for one in found if not (one.symbol.hidden and one.symbol.shape == "type")) or None

    def _enclosing_type(self, unit: Unit, scope: int) -> Meaning:
        types = (index for index in unit.outwards(scope) if unit.symbols[index].shape == "type")
        return next((self.value_of(Definition(unit, index)) for index in types), None)

    def _result(self, called: Value) -> Meaning:
        def of(value: Value) -> Meaning:
            if isinstance(value, Definition) and value.symbol.shape == "callable":
                return self._once((value, "result", 0), lambda: self._declared(value))
            return (value,)

        return _each(self.value_of(called), of)

    def _declared(self, definition: Definition) -> Meaning:
        symbol = definition.symbol
        scope = symbol.parent if symbol.value_scope == NONE else symbol.value_scope
        return self.evaluate(definition.unit, scope, symbol.value) if symbol.value else None

    def _once(self, question: Hashable, answer: Callable[[], Meaning]) -> Meaning:
        """A question that leads back to itself, or too far, has no answer."""
        if question not in self._known:
            if self._depth >= _MAX_DEPTH:
                return None
            self._known[question] = None
            self._depth += 1
            try:
                self._known[question] = answer()
            except BaseException:
                del self._known[question]
                raise
            finally:
                self._depth -= 1
        return self._known[question]


def _each(meaning: Meaning, follow: Callable[[Value], Meaning]) -> Meaning:
    """Unknown if any of them leads somewhere unknown."""
    if not meaning:
        return meaning
    found: dict[Value, None] = {}
    for value in meaning:
        if (more := follow(value)) is None:
            return None
        found.update(dict.fromkeys(more))
    return tuple(found)


def _takes(value: Value, arguments: int) -> bool:
    if isinstance(value, Package) or value.symbol.shape != "callable":
        return False
    symbols = value.unit.symbols
    parameters = sum(one.kind == "param" and one.parent == value.number for one in symbols[value.number :])
    return parameters == arguments or "..." in value.symbol.parameters
