"""The questions that linking asks of a language, answered for those that are linked by name alone."""

import posixpath
from collections.abc import Iterable
from typing import TYPE_CHECKING

from codetray.graph.facts import (
    ANY_ROLE,
    CALL,
    CALL_KINDS,
    INSTANCE,
    NONE,
    OBJECT,
    SELF,
    Import,
    Reference,
    Symbol,
)
from codetray.graph.monikers import Moniker
from codetray.graph.units import Definition, Package, Resolution, Unit, Value

if TYPE_CHECKING:
    from codetray.graph.graph import Graph


class Resolver:
    """One serves a whole graph, so it may remember what it works out about the files."""

    members_in_scope = False  # A method can use its type's members by their bare names.
    has_overloads = False  # Callables of one name in one scope are different things.
    has_extensions = False  # A type can get members in other blocks or files.
    names_by_role = False  # A type, a callable and a value can have the same name in one scope.
    by_name = False  # Its references say too little to tell a method's call from a function's.
    exports_bind = True  # What a file re-exports, it can also use.
    unnamed_kinds: frozenset[str] = frozenset()  # Definitions that no chain refers to.
    default_exports: frozenset[str] = frozenset()  # Names that every module may export something under.

    def __init__(self, graph: "Graph") -> None:
        self.graph = graph

    @property
    def family(self) -> str:
        """The name of the group of languages whose files can refer to each other."""
        return str(id(self))

    def tag(self, unit: Unit) -> str:
        return unit.language

    def location(self, unit: Unit) -> Moniker:
        """The moniker of the file's module."""
        return self.by_folders(unit, "dir")

    def by_folders(self, unit: Unit, kind: str) -> Moniker:
        *folders, name = unit.path.split("/")
        stem = posixpath.splitext(name)[0]
        return (*self.root(unit), *((kind, folder) for folder in folders), ("module", stem))

    def root(self, unit: Unit) -> Moniker:
        language = ("lang", self.tag(unit))
        for folder, source_set in (("main", "main"), ("test", "test"), ("tests", "test")):
            if f"/src/{folder}/" in f"/{unit.path}":
                return ("srcset", source_set), language
        return (language,)

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """What `imported.module` names."""
        return None

    def further_member(self, owner: Value, name: str) -> Resolution:
        """Of a module or a package that defines and imports no such name: a submodule, say."""
        return None

    def ambient(self, unit: Unit) -> Iterable[Value]:
        """The modules and packages whose members the file can use without importing them."""
        return ()

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        """Of a name that nothing in reach defines: `OUTSIDE` for what the language has built in."""
        return None

    def is_offered(self, definition: Definition, name: str) -> bool:
        """Whether a wildcard import of its module brings it in."""
        return True

    def fitting(self, meaning: Resolution, role: str) -> Resolution:
        """Of the things with one name, those that suit the role that `Linker.evaluate` describes."""
        if not meaning or not self.names_by_role or role == ANY_ROLE:
            return meaning
        named = [one for one in meaning if isinstance(one, Package) or one.symbol.kind != "constructor"]
        if role == INSTANCE:
            return tuple(one for one in named if _shape(one) in ("type", "namespace")) or None
        return tuple([one for one in named if (_shape(one) == "callable") == (role == CALL)] or named) or None

    def parts(self, kind: Definition) -> Iterable[Definition]:
        """The other declarations of a type that is declared in several places."""
        return ()

    def same_signature(self, member: Symbol, inherited: Symbol) -> bool:
        """Whether a member takes the place of an ancestor's namesake."""
        return True

    def may_reach(self, meaning: tuple[Value, ...], target: Definition) -> bool:
        """Whether a method call that links to `meaning`, which may be `OUTSIDE`, could still run `target`."""
        return False

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        """The moniker of what is imported, as far as this file alone tells."""
        return (("external_pkg", imported.module), *[("path", imported.member)] * bool(imported.member))

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        """The moniker of what is referred to, as far as this file alone tells, and the confidence in it."""
        if reference.imported != NONE:
            return _imported(self.import_target(unit, unit.facts.imports[reference.imported]))
        first, *rest = reference.chain.split(".")
        names = [step for step in rest if step[:1] not in "({"]
        for scope in unit.outwards(reference.source if reference.scope == NONE else reference.scope):
            is_own_type = first == SELF and unit.symbols[scope].shape == "type"
            if not is_own_type and self._is_closed(unit, scope, reference):
                continue
            if found := [scope] if is_own_type else unit.children.get((scope, first)):
                for name in names:
                    found = found and unit.children.get((found[0], name))
                if not found:
                    break
                shown = min(found, key=lambda index: unit.symbols[index].hidden)
                is_local = unit.symbols[shown].kind in ("param", "local")
                return unit.moniker(shown), "local" if is_local else "resolved"
            if imports := unit.imports.get((scope, first)):
                return _imported((*self.import_target(unit, imports[0]), *(("path", name) for name in names)))
        kind = "path" if reference.kind not in CALL_KINDS else "method" if names else "function"
        return (*unit.moniker(), (kind, names[-1] if names else first)), "unresolved"

    def _is_closed(self, unit: Unit, scope: int, reference: Reference) -> bool:
        """Whether the names in a scope around a reference are out of its reach."""
        symbol = unit.symbols[scope]
        is_inside = scope == (reference.source if reference.scope == NONE else reference.scope)
        return symbol.value == OBJECT or (symbol.shape == "type" and not (self.members_in_scope or is_inside))


def _shape(value: Value) -> str:
    return "namespace" if isinstance(value, Package) else value.symbol.shape


def _imported(target: Moniker) -> tuple[Moniker, str]:
    return target, "external" if target[0][0] in ("sdk", "external_pkg") else "imported"
