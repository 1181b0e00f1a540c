"""The resolver for Rust."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from codetray.graph.facts import (
    ANY_ROLE,
    CALL,
    INSTANCE,
    MINOR_KINDS,
    MODULE,
    OF_TYPE,
    WILDCARD,
    Import,
    Reference,
)
from codetray.graph.graph import Graph
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.rust.crates import Crates, module_around
from codetray.languages.rust.marks import DERIVE, FIELD, MACRO, PLACED, PREFIX, TEMPLATE, USE, WORD
from codetray.languages.rust.namespaces import can_name, can_stand_there, is_macro
from codetray.languages.rust.naming import RELATIVE, SDK, RustNaming
from codetray.languages.rust.scopes import FileScopes
from codetray.languages.rust.standard import PRELUDE


class RustResolver(RustNaming):
    """Resolves names through each crate's tree of modules."""

    has_extensions = True
    module_separator = "::"
    unnamed_kinds = MINOR_KINDS | {"path"}  # A `pub use` stands for what it imports.
    is_traceable = True
    layout_imports = frozenset({PLACED})

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._crates = Crates(graph)
        self._twins: dict[tuple[Unit, str], dict[object, list[Definition]]] = {}
        self._scopes: dict[Unit, FileScopes] = {}
        self._lifted: dict[str, dict[Definition | None, tuple[Definition, ...]]] = {}
        self._anything_else = Package(self, "")  # With this in a resolution, the rest is only possible.

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        first, *rest = imported.module.split("::")
        around = module_around(unit, imported.scope)
        if first in RELATIVE:
            found = self.unbound(unit, imported.scope, first)
        elif first == imported.local and not imported.member:
            found = self._crates.library(first)
        else:
            found = self._crates.children(around, first) or self.graph.linker.evaluate(
                unit, imported.scope, first, INSTANCE if rest or imported.member else ANY_ROLE
            )
        for name in rest:
            found = found and self._inside(found, name)
        return found

    def further_member(self, owner: Value, name: str) -> Resolution:
        if not isinstance(owner, Definition):
            return None
        if name == "super":
            return _only(self._crates.parent(owner))
        return self._crates.children(owner, name) or self._macros(owner, name)

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        module = module_around(unit, scope)
        if name == "self":
            return (module,)
        if name == "super":
            return _only(self._crates.parent(module))
        if name == "crate":
            return _only(self._crates.root_of(unit))
        if name in PRELUDE or name in SDK:
            return OUTSIDE
        found = self._crates.library(name) or self._crates.children(module, name)
        # In lower case it is another crate. A type may be ours all the same, if a macro defines it.
        return found or (OUTSIDE if name.islower() else None)

    def widened(self, scope: Definition, name: str, found: Resolution) -> Resolution:
        """Add what globs bring in beside what was found.

        That may be an item beside a module or a macro, as after `mod parse; pub use parse::*;`. Or two globs
        offer one name, and `cfg` leaves one of them to each build.
        """
        if scope.symbol.shape == "type":
            return None  # Even in its own heading, a type's members have no bare names.
        if name == "super":
            return None  # A glob does not bring in its module's parent.
        if not found:
            return found
        if (scope.number, name) not in scope.unit.children and (scope.number, name) not in scope.unit.imports:
            found = tuple(dict.fromkeys((*found, *self._from_globs(scope, name))))
        if not all(one.symbol.kind in ("module", "macro") for one in _definitions(found)):
            return found
        more = (one for one in self._from_globs(scope, name) if one.symbol.kind not in ("module", "macro"))
        return tuple(dict.fromkeys((*found, *more)))

    def in_reach(self, unit: Unit, scope: int, name: str, role: str, found: Resolution) -> Resolution:
        """Keep the names around an inline module out of it. Only macros come in without a `use`."""
        module = module_around(unit, scope)
        if not module.number or not found or any(map(is_macro, _definitions(found))):
            return found
        for inner in takewhile(lambda one: one >= module.number, unit.outwards(scope)):
            if (inner, name) in unit.children or (inner, name) in unit.imports:
                return found
            if self._from_globs(Definition(unit, inner), name):
                return found
        return self.unbound(unit, scope, name)

    def widest_scope(self, unit: Unit, scope: int, name: str) -> int:
        return self._scopes_of(unit).widest(scope, name)

    def alike(self, unit: Unit, references: Iterable[Reference]) -> Iterable[Sequence[Reference]]:
        return self._scopes_of(unit).alike(references)

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        if resolution and role == CALL:
            resolution = tuple(one for one in _definitions(resolution) if one.symbol.kind != "field") or None
        has_choice = resolution and (len(resolution) > 1 or role == INSTANCE)
        return super().fitting(resolution, role) if has_choice else resolution

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        marks = reference.marks.split()
        found = self._meant(unit, reference, marks, resolution)
        if not found:
            return OUTSIDE if WORD in marks else found
        is_doubtful = TEMPLATE in marks or WORD in marks or any(map(_fills_in, found))
        return (*found, self._anything_else) if is_doubtful else found

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        return can_name(reference, target) and can_stand_there(reference, target)

    def may_reach(self, resolution: tuple[Value, ...], target: Definition) -> bool:
        """Allow that a trait of the repository is implemented for a foreign type."""
        owner = target.parent
        if resolution or owner is None or owner.symbol.shape != "type":
            return False
        is_foreign = owner.symbol.hidden and self.graph.linker.value_of(owner) == (owner,)
        return is_foreign or owner.symbol.kind == "trait"

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return a definition and its twins in the same file, of which `cfg` leaves one to each build."""
        unit, symbol = definition.unit, definition.symbol
        if not definition.number or symbol.hidden or symbol.kind in self.unnamed_kinds:
            return (definition,)
        self.graph.linker.note(unit, symbol.name)
        key = unit, symbol.name
        if key not in self._twins:
            by_place: dict[object, list[Definition]] = defaultdict(list)
            for number, one in enumerate(unit.symbols):
                if one.name == symbol.name:
                    by_place[_place(Definition(unit, number))].append(Definition(unit, number))
            self._twins[key] = dict(by_place)
        return self._twins[key][_place(definition)]

    def _meant(
        self, unit: Unit, reference: Reference, marks: list[str], resolution: Resolution
    ) -> Resolution:
        """Return what a reference names, of all that bears the name."""
        if USE in marks:
            return _imported(resolution)
        if MACRO in marks:
            resolution = self._macro_named(unit, reference)
        elif DERIVE in marks:
            resolution = (*(resolution or ()), *(self._macro_named(unit, reference) or ())) or resolution
        elif resolution is None and FIELD in marks:
            resolution = self._variant_fields(unit, reference)
        elif resolution is None and reference.kind in ("instantiates", "uses_type"):
            resolution = self._evaluate(unit, reference, "")  # A variant is no type, but is written as one.
        elif resolution == OUTSIDE and PREFIX not in marks and _is_stray(unit, reference):
            return None
        if not resolution:
            return resolution
        found = tuple(one for one in _definitions(resolution) if can_name(reference, one))
        return found or (OUTSIDE if PREFIX in marks else None)

    def _macro_named(self, unit: Unit, reference: Reference) -> Resolution:
        """Return the macro that a path names, or else one that `#[macro_use]` lifts into the whole crate."""
        found = self._evaluate(unit, reference, CALL)
        if macros := tuple(filter(is_macro, _definitions(found))):
            return macros
        if "." in reference.chain:
            return None if found else found
        if reference.kind != "calls" and WORD not in reference.marks:
            return OUTSIDE
        if found == OUTSIDE and _is_imported(unit, reference):
            return OUTSIDE
        root = self._crates.root_of(unit)
        return (root and self._macros(root, reference.chain)) or (OUTSIDE if found == OUTSIDE else None)

    def _macros(self, root: Definition, name: str) -> Resolution:
        """Return the macros of this name that a crate's root offers.

        `#[macro_export]` and `#[macro_use]` lift a macro out of the module that defines it.
        """
        if root.number != MODULE or self._crates.parent(root) is not None:
            return None
        self.graph.linker.note(None, name)
        if name not in self._lifted:
            by_root = defaultdict(list)
            for unit in self.mentioning(name):
                for number in self._scopes_of(unit).macros.get(name, ()):
                    by_root[self._crates.root_of(unit)].append(Definition(unit, number))
            self._lifted[name] = {key: tuple(found) for key, found in by_root.items()}
        return self._lifted[name].get(root)

    def _scopes_of(self, unit: Unit) -> FileScopes:
        return self._scopes.get(unit) or self._scopes.setdefault(unit, FileScopes(unit))

    def _from_globs(self, scope: Definition, name: str) -> list[Definition]:
        linker, globs = self.graph.linker, scope.unit.imports.get((scope.number, WILDCARD), ())
        modules = (module for one in globs for module in linker.imported(scope.unit, one) or ())
        return [one for module in modules for one in _definitions(linker.member(module, name))]

    def _variant_fields(self, unit: Unit, reference: Reference) -> Resolution:
        owner, _, name = reference.chain.rpartition(".")
        owners = self.graph.linker.evaluate(unit, reference.source, owner.removesuffix(OF_TYPE))
        variants = [one for one in _definitions(owners) if one.symbol.kind == "enum_constant"]
        for one in variants:
            self.graph.linker.note(one.unit, name)
        fields = ((one.unit, one.unit.children.get((one.number, name), ())) for one in variants)
        return tuple(Definition(home, number) for home, numbers in fields for number in numbers) or None

    def _inside(self, modules: tuple[Value, ...], name: str) -> Resolution:
        """Return the next step of a path. Files come first, since asking for them leads nowhere else."""
        linker = self.graph.linker
        steps = [
            (one.symbol.kind == "module" and self._crates.children(one, name))
            or self.fitting(linker.member(one, name), INSTANCE)
            for one in _definitions(modules)
        ]
        found = tuple(dict.fromkeys(one for step in steps for one in step or ()))
        return found or (OUTSIDE if OUTSIDE in steps else None)

    def _evaluate(self, unit: Unit, reference: Reference, role: str) -> Resolution:
        return self.graph.linker.evaluate(unit, reference.lookup_scope, reference.chain, role)


def _definitions(resolution: Iterable[Value] | None) -> list[Definition]:
    return [one for one in resolution or () if isinstance(one, Definition)]


def _only(definition: Definition | None) -> Resolution:
    return (definition,) if definition else None


def _is_imported(unit: Unit, reference: Reference) -> bool:
    return any((scope, reference.chain) in unit.imports for scope in unit.outwards(reference.source))


def _is_stray(unit: Unit, reference: Reference) -> bool:
    """Return whether a name was taken for a crate though it stands alone, so that only a macro knows it."""
    name = reference.chain
    return (
        name.isidentifier() and name not in PRELUDE and name != "drop" and not _is_imported(unit, reference)
    )


def _fills_in(one: Value) -> bool:
    """Return whether it is a type that an `impl` gives for a trait's. A path names the trait's."""
    if isinstance(one, Package) or one.symbol.kind != "type":
        return False
    return one.is_member and one.unit.symbols[one.symbol.parent].hidden


def _imported(resolution: Resolution) -> Resolution:
    """Return what a `use` is for. It may also bring the module that holds that, or a trait's derive macro."""
    found = [one for one in _definitions(resolution) if one.symbol.kind != "module"]
    return tuple([one for one in found if one.symbol.marks != MACRO] or found) or resolution


def _place(definition: Definition) -> tuple[object, ...]:
    """Return what is equal for the twins of a definition: the headings of it and of all around it."""
    unit = definition.unit
    around = ((number, unit.symbols[number]) for number in unit.outwards(definition.number))
    return tuple((one.kind, one.name or number, one.hidden, one.marks) for number, one in around)
