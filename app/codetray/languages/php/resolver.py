"""The resolver for PHP."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from codetray.graph.facts import (
    ANY_ROLE,
    BLOCK,
    CALL,
    INSTANCE,
    SELF,
    SUPER,
    UNKNOWN,
    Import,
    Reference,
    Symbol,
)
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.resolutions import is_one
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Use, Value
from codetray.languages.common.typed_resolver import TypedResolver
from codetray.languages.php import magic
from codetray.languages.php.hierarchy import ClassHierarchy
from codetray.languages.php.marks import (
    CALLABLE,
    CLOSURE,
    DEFINED,
    FILE,
    NAMED_ARGUMENT,
    PROMOTED,
    SEPARATOR,
    UNSURE,
    VARIABLE,
    WORD,
)

_SHAPES = {INSTANCE: "type", CALL: "callable", "": "value"}  # What each role asks for.

# Only in the facts of release 0.1.0, which linked PHP by name, do these have an unknown receiver.
_ONCE_BY_NAME = ("calls", "instantiates", "extends", "implements")


class PhpResolver(TypedResolver):
    """Resolves namespaces wherever their files lie, traits, and the files that `require` names."""

    has_overloads = True  # A property and a method may share a name.
    module_separator = SEPARATOR

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._by_name: dict[str, dict[str, list[Definition]]] = {}
        self._hierarchy = ClassHierarchy(graph, self)

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        if imported.marks == FILE:
            return self._file(unit, imported.module)
        if imported.module.startswith(SEPARATOR):
            return (Package(self, imported.module),)
        paths = [
            one.path for one in self.mentioning(imported.module) if imported.module in one.facts.packages
        ]
        return (Package(self, SEPARATOR + imported.module, tuple(paths)),) if paths else OUTSIDE

    def further_member(self, owner: Value, name: str) -> Resolution:
        if not isinstance(owner, Package):
            return None
        found = self._in_namespace(owner.name.removesuffix(UNSURE), name)
        inner = f"{owner.name}{SEPARATOR}{name}".lstrip(SEPARATOR)
        if not found and any(inner in unit.facts.packages for unit in self.mentioning(inner)):
            return (Package(self, SEPARATOR + inner),)
        return found or (None if owner.name.endswith(UNSURE) else OUTSIDE)

    def in_reach(self, unit: Unit, scope: int, name: str, role: str, found: Resolution) -> Resolution:
        """Look in the namespace for what the file lacks, and then for a global function or constant."""
        if name.startswith(SEPARATOR):
            return (Package(self, name),)
        if found is not None:
            return found
        namespaces = [_namespace_around(unit, scope), *[SEPARATOR] * (role != INSTANCE)]
        fitting = (self.fitting(self._in_namespace(one, name), role) for one in namespaces)
        return next(filter(None, fitting), OUTSIDE)

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        if not resolution or role == ANY_ROLE:
            return resolution
        definitions = (one for one in resolution if isinstance(one, Definition))
        found = [
            one for one in definitions if one.symbol.shape == _SHAPES[role] and one.symbol.marks != CLOSURE
        ]
        if found and found[0].symbol.hidden:
            return self._adapted(found[0])
        return tuple(one for one in found if not one.symbol.hidden) or None

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        role = CALL if reference.marks == CALLABLE or reference.kind == "method_call" else ""
        first, _, name = reference.chain.partition(".")
        if first == SUPER and name.isidentifier() and unit.symbols[reference.source].shape != "type":
            resolution = self.fitting(self._hierarchy.of_parent(unit, reference.source, name), role)
        elif reference.marks == CALLABLE:
            resolution = self.graph.linker.evaluate(unit, reference.source, reference.chain, CALL)
        if reference.marks == NAMED_ARGUMENT:
            definitions = (one for one in resolution or () if isinstance(one, Definition))
            return tuple(one for one in definitions if one.symbol.marks == PROMOTED)
        return None if resolution == OUTSIDE and self._is_held_by_library(unit, reference) else resolution

    def _is_held_by_library(self, unit: Unit, reference: Reference) -> bool:
        """Return whether a receiver is the property of a library's object, which can hold anything."""
        receiver = reference.chain.rpartition(".")[0]
        if "." not in receiver or not receiver.rpartition(".")[2].isidentifier():
            return False
        return self.graph.linker.evaluate(unit, reference.source, receiver) == OUTSIDE

    def same_signature(self, member: Symbol, inherited: Symbol) -> bool:
        return member.kind == inherited.kind or member.shape == inherited.shape == "callable"

    def can_override(self, member: Definition, inherited: Definition) -> bool:
        is_closed = inherited.symbol.kind == "constructor" or (
            inherited.symbol.visibility == "private" and _owner_kind(inherited) != "trait"
        )
        return not is_closed and self.same_signature(member.symbol, inherited.symbol)

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return the definitions of one name in one scope, of which only one can run."""
        unit, symbol = definition.unit, definition.symbol
        twins = unit.children[symbol.parent, symbol.name]
        if len(twins) == 1 or symbol.hidden:
            return (definition,)
        alike = (Definition(unit, one) for one in twins if not unit.symbols[one].hidden)
        return [one for one in alike if (one.symbol.kind, one.symbol.marks) == (symbol.kind, symbol.marks)]

    def parts(self, kind: Definition) -> Iterable[Definition]:
        return [one for one in self.declarations(kind) if one != kind]

    def other_names(self, definition: Definition) -> Iterable[str]:
        symbol, owner = definition.symbol, definition.parent
        if symbol.kind != "method" or owner is None:
            return ()
        aliases = (
            one.name
            for unit in (self.mentioning(owner.name) if owner.symbol.kind == "trait" else ())
            for one in unit.symbols
            if one.hidden and one.name != symbol.name and one.value.endswith(f".{symbol.name}")
        )
        return dict.fromkeys([*aliases, *magic.names_as_method(symbol), *magic.names_as_property(symbol)])

    def follows_aliases(self, target: Definition) -> bool:
        return False

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        symbol, name = target.symbol, reference.chain.rpartition(".")[2]
        if reference.marks == VARIABLE or symbol.marks == CLOSURE:
            return reference.marks == VARIABLE and symbol.marks == CLOSURE
        if reference.chain == f"{UNKNOWN}.{name}" and reference.kind in _ONCE_BY_NAME:
            return True
        is_hidden = (
            symbol.visibility == "private" and unit is not target.unit and _owner_kind(target) != "trait"
        )
        if is_hidden and not reference.chain.startswith(SELF):
            return False
        if reference.marks == WORD:
            return symbol.shape != "value" and name not in magic.names_as_property(symbol)
        if not target.is_member:
            return reference.kind == "uses_type" and symbol.shape == "type"
        if reference.kind == "method_call" or reference.marks == CALLABLE:
            return symbol.shape == "callable" and name not in magic.names_as_property(symbol)
        if reference.kind not in ("reads", "writes"):
            return False
        return symbol.shape == "value" or (
            name not in magic.names_as_method(symbol) and self._hierarchy.may_read_as_property(target)
        )

    def may_reach(self, resolution: tuple[Value, ...], target: Definition) -> bool:
        """Allow for a receiver that has a library's type too, or gets the method from a trait or a base."""
        if target.symbol.shape != "callable" or not target.is_member:
            return False
        if not resolution:
            return target.symbol.visibility != "private" and self._hierarchy.may_be_foreign(target)
        return any(
            isinstance(one, Definition) and self._hierarchy.stands_in(target, one) for one in resolution
        )

    def implied_uses(self, target: Definition) -> Iterator[Use]:
        """Yield the attributes that run a constructor."""
        if target.symbol.kind == "constructor" and (kind := target.parent):
            for unit in self.mentioning(kind.name):
                for one in unit.references:
                    if one.kind == "annotates" and kind in (found := self.graph.linker.link(unit, one) or ()):
                        source = Definition(unit, one.source)
                        yield Use(source, one.line, one.kind, target, one.chain, is_one(found))

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        if imported.marks != FILE:
            return self._by_convention(unit, imported.module, imported.member)
        folder = posixpath.dirname(unit.path) if imported.module.startswith(".") else ""
        *folders, name = posixpath.normpath(posixpath.join(folder, imported.module)).split("/")
        stem = posixpath.splitext(name)[0]
        return (*self.root(unit), *(("dir", one) for one in folders if one), ("module", stem))

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        namespace, *rest = names
        if not namespace.startswith(SEPARATOR) or not rest:
            return None
        return (*self._by_convention(unit, namespace, rest[0]), *self.steps(rest[1:], reference))

    def _by_convention(self, unit: Unit, namespace: str, name: str) -> Moniker:
        """Return where PSR-4 would put a name, with a folder for each part of its namespace."""
        folders = [("dir", one) for one in namespace.removesuffix(UNSURE).split(SEPARATOR) if one]
        if not folders:
            return ("external_pkg", "php"), ("path", name)
        return (*self.root(unit), *folders, ("module", name), ("path", name))

    def _in_namespace(self, namespace: str, name: str) -> tuple[Definition, ...]:
        if name not in self._by_name:
            found = defaultdict(list)
            for unit in self.mentioning(name):
                for (_, key), numbers in unit.children.items():
                    for one in (Definition(unit, number) for number in numbers) if key == name else ():
                        if not (one.is_member or one.symbol.hidden or one.symbol.marks == CLOSURE):
                            found[_namespace_of(one).lower()].append(one)
            self._by_name[name] = dict(found)
        return tuple(self._by_name[name].get(namespace.lower(), ()))

    def _adapted(self, rule: Definition) -> Resolution:
        """Return the method that a trait's `as` or `insteadof` rule gives a name to."""
        linker, symbol = self.graph.linker, rule.symbol
        return linker.once(
            (rule, "rule", 0), lambda: linker.evaluate(rule.unit, symbol.parent, symbol.value, CALL)
        )

    def _file(self, unit: Unit, written: str) -> Resolution:
        """Return the file beside this one, or else the only one whose path ends as written."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), written))
        if found := self.graph.unit(beside):
            return (Definition(found),)
        ending = "/" + posixpath.normpath(written).lstrip("./")
        paths = [
            one
            for one in self.paths_by_file_name.get(posixpath.basename(ending), ())
            if f"/{one}".endswith(ending)
        ]
        return tuple(map(Definition, self.graph.units(paths))) or None


def _namespace_around(unit: Unit, scope: int) -> str:
    blocks = (unit.symbols[one] for one in unit.outwards(scope) if unit.symbols[one].kind == BLOCK)
    return next((block.name for block in blocks), SEPARATOR)


def _namespace_of(definition: Definition) -> str:
    mark, _, namespace = definition.symbol.marks.partition(" ")
    return SEPARATOR + namespace if mark == DEFINED else _namespace_around(definition.unit, definition.number)


def _owner_kind(member: Definition) -> str:
    return member.unit.symbols[member.symbol.parent].kind
