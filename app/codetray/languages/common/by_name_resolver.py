"""The resolver of the languages that are linked by name."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from codetray.graph.facts import CALL_KINDS, MINOR_KINDS, MODULE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Use
from codetray.languages.common.by_name_marks import (
    CALLABLE,
    GLOBAL,
    LOCAL,
    OWN,
    PRIVATE,
    RECEIVER,
    RELATIVE,
    TAIL,
    VALUE,
    marked_name,
)
from codetray.languages.common.named_types import NamedTypes, owner_of, type_around
from codetray.languages.common.resolver import BaseResolver
from codetray.languages.spec import file_stem

_TYPE_POSITIONS = frozenset({"uses_type", "extends", "implements", "instantiates"})
_FUNCTIONS = frozenset({"function", "method"})


class ByNameResolver(BaseResolver):
    """A resolver for facts that come from queries, where a use may mean anything of its name.

    It rules a definition out only where the use surely cannot mean it.
    """

    by_name = True
    has_clauses = False  # Functions of one name in one scope are clauses or overloads of one thing.
    own_members_win = False  # A bare call in a type that has such a member means no unrelated type's.
    reopens_types = False  # Types of one qualified name are one type, in whichever files they are.

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self.types = NamedTypes(self.mentioning)
        self._shared: dict[str, dict[tuple[str, str], list[Definition]]] = {}

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        symbol, marks = target.symbol, reference.marks.split()
        if symbol.kind in MINOR_KINDS or not self.suits(reference, target):
            return False
        if not target.unit.resolver.by_name:
            return True
        traits = symbol.marks.split()
        if unit is not target.unit and (OWN in marks or PRIVATE in traits):
            return False
        if LOCAL in traits:
            return OWN in marks
        if (owner := owner_of(target)) is None:
            return True
        if receiver := marked_name(reference.marks, RECEIVER):
            return self.may_have(receiver, owner, target)
        if reference.kind != "calls":
            return True
        around = type_around(Definition(unit, reference.source))
        if self.is_constructor(target):
            return target.name == owner.name or self._may_construct(around, owner)
        return around is None or not self._hides(around, owner, target.name)

    def suits(self, reference: Reference, target: Definition) -> bool:
        """Return whether a reference asks for the kind of thing that a definition is."""
        symbol, marks = target.symbol, reference.marks.split()
        if symbol.kind in _FUNCTIONS and reference.kind in _TYPE_POSITIONS:
            return False
        is_value = symbol.shape == "value" and symbol.kind != "prototype"
        if (CALLABLE if is_value else VALUE) in marks:
            return False
        return GLOBAL not in marks or not target.is_member

    def may_have(self, receiver: str, owner: Definition, member: Definition) -> bool:
        """Return whether `receiver.member` may mean the member of `owner`.

        A type can get members in ways that no query sees, so it is ruled out only if it has its own.
        """
        if receiver == owner.name:
            return True
        has_its_own = self.is_constructor(member) or receiver in self.types.owners_of(member.name)
        return not has_its_own or receiver in self.types.heirs_of(owner.name)

    def other_names(self, definition: Definition) -> Iterable[str]:
        # A keyword needs its backticks where it is defined, but not after a dot.
        return [definition.name.strip("`")] if definition.name.startswith("`") else []

    def implied_uses(self, target: Definition) -> Iterator[Use]:
        """Yield what a member's heirs do with it: they are constructed through it, or they override it."""
        if (owner := owner_of(target)) is None or PRIVATE in target.symbol.marks.split():
            return
        heirs = self.types.heirs_of(owner.name) - {owner.name}
        if self.is_constructor(target):
            for heir in sorted(heirs):
                for unit in self.mentioning(heir):
                    for one in unit.references_to(heir):
                        if one.kind in CALL_KINDS:
                            source = Definition(unit, one.source)
                            yield Use(source, one.line, one.kind, target, one.chain, False)
        elif target.symbol.shape == "callable":
            for member in self.implementations(target):
                yield Use(member, member.line, "implements", target, target.name, False)

    def implementations(self, method: Definition) -> Iterator[Definition]:
        owner = owner_of(method)
        heirs = self.types.heirs_of(owner.name) - {owner.name} if owner else ()
        for member in self.types.definitions_of(method.name) if heirs else ():
            home = owner_of(member)
            if home and home.name in heirs and member.symbol.parameters == method.symbol.parameters:
                yield member

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return the clauses and overloads of a function, or all the places that open a type."""
        if definition.number == MODULE or definition.symbol.hidden:
            return (definition,)
        if self._is_shared(definition):
            key = definition.symbol.kind, definition.qualified_name
            return self._shared_named(definition.name).get(key) or (definition,)
        unit, symbol = definition.unit, definition.symbol
        if not self.has_clauses or symbol.shape != "callable":
            return (definition,)
        siblings = (Definition(unit, number) for number in unit.children[symbol.parent, symbol.name])
        return [one for one in siblings if one.symbol.kind == symbol.kind and not self._is_shared(one)]

    def has_one_home(self, kind: Definition) -> bool:
        """Return whether the members that any file gives a type of this name belong to the same type."""
        return self.reopens_types

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Return the file at an imported path, or else every file whose path ends like it."""
        marks, spellings = imported.marks.split(), self.spellings(unit, imported.module)
        beside = self.files_beside(unit, spellings)
        if RELATIVE in marks or (beside and TAIL not in marks):
            return beside or None
        found = tuple(dict.fromkeys((*beside, *(one for one, _ in self.files_ending_in(unit, spellings)))))
        # A file's name alone may as well be that of a file somewhere else on the machine.
        is_sure = beside or TAIL not in marks or "/" in imported.module.lstrip("./")
        return (found if is_sure else self.or_outside(found, imported)) or None

    def spellings(self, unit: Unit, module: str) -> list[str]:
        """Return the paths that the name of an imported module may stand for."""
        written = posixpath.normpath(module)
        return [written, written + posixpath.splitext(unit.path)[1]]

    def files_beside(self, unit: Unit, paths: Iterable[str]) -> tuple[Definition, ...]:
        """Return the modules at these paths, which start in a file's own folder."""
        joined = (posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), path)) for path in paths)
        return tuple(Definition(one) for one in self.graph.units(dict.fromkeys(joined)) if one is not unit)

    def files_ending_in(self, unit: Unit, paths: Iterable[str]) -> Iterator[tuple[Definition, str]]:
        """Yield each other module whose path ends in one of these, with the folders that come before."""
        for path in dict.fromkeys(paths):
            ending = "/" + path.rpartition("../")[2]
            named = self.paths_by_file_name.get(posixpath.basename(path), ())
            for one in self.graph.units(other for other in named if f"/{other}".endswith(ending)):
                if one is not unit:
                    yield Definition(one), f"/{one.path}".removesuffix(ending)

    def on_load_path(self, unit: Unit, imported: Import, roots: Sequence[str]) -> Resolution:
        """Return the module that a search finds, where folders named like `roots` are usually searched.

        The first of those names is for a folder whose own folders are never searched.
        """
        found = list(self.files_ending_in(unit, self.spellings(unit, imported.module)))
        usual = tuple(one for one, root in found if not root or posixpath.basename(root) in roots)
        others = tuple(one for one, root in found if roots[0] not in root.split("/"))
        return usual or self.or_outside(others, imported)

    def or_outside(self, modules: tuple[Definition, ...], imported: Import) -> Resolution:
        """Return modules that an import only possibly means, because it may mean a library instead."""
        return (*modules, Package(self, imported.module)) if modules else OUTSIDE

    def _may_construct(self, around: Definition | None, kind: Definition) -> bool:
        """Return whether code in one type that calls its own constructor may run that of `kind`."""
        if around is None or around.symbol.kind == "module":
            return True  # It may be mixed into any type.
        heirs_of = self.types.heirs_of
        return around.name in heirs_of(kind.name) or kind.name in heirs_of(around.name)

    def _hides(self, around: Definition, owner: Definition, name: str) -> bool:
        """Return whether a bare call in the type `around` means a member of its own, not that of `owner`."""
        unit = around.unit
        if not (self.own_members_win and name[:1].isalpha() and (around.number, name) in unit.children):
            return False
        # An extension may add to an ancestor in a library, and a file that names a type may import from it.
        if owner.symbol.hidden or owner.unit is unit or unit in self.types.users_of(owner.name):
            return False
        return self.types.heirs_of(around.name).isdisjoint(self.types.heirs_of(owner.name))

    def _is_shared(self, definition: Definition) -> bool:
        """Return whether other files can declare the same thing: a type that is reopened, or an overload."""
        symbol, owner = definition.symbol, owner_of(definition)
        if PRIVATE in symbol.marks.split():
            return False
        if symbol.shape in ("type", "namespace"):
            return self.reopens_types
        return symbol.shape == "callable" and owner is not None and self.has_one_home(owner)

    def _shared_named(self, name: str) -> dict[tuple[str, str], list[Definition]]:
        """Return the shared definitions of a name, by kind and qualified name. The main one comes first."""

        def rank(one: Definition) -> tuple[bool, int]:
            home = owner_of(one) if one.symbol.shape == "callable" else one
            is_at_home = home and file_stem(one.unit.path).replace("_", "").lower() == home.name.lower()
            return not is_at_home, one.unit.path.count("/")

        if name not in self._shared:
            found = defaultdict(list)
            for one in sorted(filter(self._is_shared, self.types.definitions_of(name)), key=rank):
                found[one.symbol.kind, one.qualified_name].append(one)
            self._shared[name] = dict(found)
        return self._shared[name]
