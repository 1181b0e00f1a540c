"""The graph's model: a file's facts at a path, what a name can stand for, and what a language must answer."""

import sys
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice, takewhile
from typing import NamedTuple

from codetray.graph.facts import (
    BASE_KINDS,
    BLOCK,
    MODULE,
    NONE,
    OBJECT,
    Facts,
    Import,
    Reference,
    Symbol,
    module_words,
)
from codetray.graph.monikers import Moniker
from codetray.system.lazy import lazy_property


class Unit:
    """One file of a graph. A graph has one unit for a path, so units are compared by identity."""

    def __init__(self, path: str, language: str, facts: Facts, resolver: "Resolver") -> None:
        self.path = path
        self.language = language
        self.facts = facts
        self.symbols = facts.symbols
        self.resolver = resolver
        self._monikers: dict[int, Moniker] = {}

    def moniker(self, index: int = MODULE) -> Moniker:
        if index not in self._monikers:
            symbol = self.symbols[index]
            if index == MODULE:
                self._monikers[index] = self.resolver.location(self)
            else:
                is_nameless = symbol.value == OBJECT or symbol.kind == BLOCK
                own = () if is_nameless else ((symbol.kind, symbol.name + symbol.parameters),)
                self._monikers[index] = (*self.moniker(symbol.parent), *own)
        return self._monikers[index]

    def outwards(self, index: int) -> Iterator[int]:
        """Yield a symbol's index and those of the symbols around it, ending with the module."""
        while index != NONE:
            yield index
            index = self.symbols[index].parent

    def references_to(self, name: str) -> list[Reference]:
        """Return the references whose chain ends in a name."""
        likely = compress(self.references, map(name.rpartition(".")[2].__eq__, self._last_names))
        return [one for one in likely if one.chain == name or one.chain.endswith(f".{name}")]

    @lazy_property
    def references(self) -> list[Reference]:
        """The references, followed by the tentative ones."""
        return self.facts.references + self.facts.tentative if self.facts.tentative else self.facts.references

    @lazy_property
    def _last_names(self) -> list[str]:
        return [sys.intern(one.chain.rpartition(".")[2]) for one in self.references]

    @lazy_property
    def children(self) -> dict[tuple[int, str], list[int]]:
        """The indexes of the symbols, by parent and name."""
        found = defaultdict(list)
        for index, symbol in enumerate(self.symbols):
            found[symbol.parent, symbol.name].append(index)
        return dict(found)

    @lazy_property
    def imports(self) -> dict[tuple[int, str], list[Import]]:
        """The imports, by scope and by the name that they give."""
        found = defaultdict(list)
        for one in self.facts.imports:
            found[one.scope, one.local].append(one)
        return dict(found)

    @lazy_property
    def extensions(self) -> dict[str, list[int]]:
        """The indexes of the blocks that extend a type, by that type's name."""
        found = defaultdict(list)
        for index, symbol in enumerate(self.symbols):
            if is_extension(symbol):
                found[symbol.name].append(index)
        return dict(found)

    @lazy_property
    def bases(self) -> dict[int, list[Reference]]:
        """The references to bases, by the index of the type or the block that names them."""
        found = defaultdict(list)
        for one in self.facts.references:
            if one.kind in BASE_KINDS:
                found[one.source].append(one)
        return dict(found)


def is_extension(symbol: Symbol) -> bool:
    """Return whether a symbol is a block that adds to a type, such as an `impl`."""
    return symbol.hidden and symbol.shape == "type"


class Definition(NamedTuple):
    """One symbol of a unit, which by default is the file's module."""

    unit: Unit
    number: int = MODULE

    @property
    def symbol(self) -> Symbol:
        return self.unit.symbols[self.number]

    @property
    def moniker(self) -> Moniker:
        return self.unit.moniker(self.number)

    @property
    def name(self) -> str:
        return self.symbol.name if self.number else self.moniker[-1][1]

    @property
    def parent(self) -> "Definition | None":
        return Definition(self.unit, self.symbol.parent) if self.number else None

    @property
    def line(self) -> int:
        """The line that its name is on."""
        return self.symbol.name_line or self.symbol.start_line

    @property
    def main_declaration(self) -> "Definition":
        """The declaration that stands for all of the same thing, such as a function for its prototypes."""
        return self.unit.resolver.declarations(self)[0]

    @property
    def is_member(self) -> bool:
        """Whether it belongs to a type or to a literal."""
        owner = self.unit.symbols[max(self.symbol.parent, MODULE)]
        return owner.shape == "type" or owner.value == OBJECT

    def holds(self, other: "Definition") -> bool:
        """Return whether another definition is this one, or lies inside it."""
        return other.unit is self.unit and self.number in self.unit.outwards(other.number)

    @property
    def qualified_name(self) -> str:
        """The dotted name within its file, such as `Cart.add`."""
        symbols = (self.unit.symbols[index] for index in self.unit.outwards(self.number) if index)
        names = [one.name for one in symbols if one is self.symbol or not one.hidden or one.shape == "type"]
        return ".".join(reversed(names)) or self.name


class Package(NamedTuple):
    """A namespace that is no single file: it holds what all of `paths` define. Its resolver names it."""

    resolver: "Resolver"
    name: str
    paths: tuple[str, ...] = ()


class Use(NamedTuple):
    """One line where a definition is used.

    `target` is None for what lies outside the repository or cannot be found, and `written` always names it.
    """

    source: Definition
    line: int
    kind: str
    target: Definition | None
    written: str
    certain: bool


Value = Definition | Package
# What an expression may be. None means that it could be anything, and () that it is nothing of these files.
Resolution = tuple[Value, ...] | None
OUTSIDE: Resolution = ()


class Resolver(ABC):
    """The questions that linking asks of a language, with the answers that suit most languages.

    One resolver serves a whole graph, so it may cache what it works out about the files. Threads share it and
    a question may be cut short, so it stores only finished values.
    """

    family: str  # The name of the group of languages whose files can refer to each other.

    members_in_scope = False  # A method can use its type's members by their bare names.
    has_overloads = False  # Callables of one name in one scope are different things.
    has_extensions = False  # A type can get members in other blocks or files.
    by_name = False  # Its references say too little to tell a method's call from a function's.
    module_separator = "."  # What stands between the parts of a module's name in an import.
    exports_bind = True  # What a file re-exports, it can also use.
    checks_types = True  # A variable with a declared type cannot be given a value of another.
    unnamed_kinds: frozenset[str] = frozenset()  # No chain refers to definitions of these kinds.
    overridable_kinds = frozenset({"method", "prototype"})  # An override of one of these counts as its use.
    default_exports: frozenset[str] = frozenset()  # Every module may export something under these names.
    # Whatever it reads of other files is asked through the linker or given to `Linker.note`, on every call.
    is_traceable = False
    layout_imports: frozenset[str] = frozenset()  # An import of such a name says where a module is.

    @abstractmethod
    def tag(self, unit: Unit) -> str:
        """Return what follows `lang:` in the file's monikers."""

    @abstractmethod
    def location(self, unit: Unit) -> Moniker:
        """Return the moniker of the file's module."""

    @abstractmethod
    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        """Return the moniker of what is imported, as far as this file alone tells."""

    @abstractmethod
    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        """Return the moniker of a reference's target as this file alone tells it, and the confidence."""

    @abstractmethod
    def is_constructor(self, definition: Definition) -> bool:
        """Return whether a call of the definition's type runs it."""

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Return the module or package that `imported.module` names."""
        return None

    def further_member(self, owner: Value, name: str) -> Resolution:
        """Return a member that a module or a package neither defines nor imports, such as a submodule."""
        return None

    def ambient(self, unit: Unit) -> Iterable[Value]:
        """Return the modules and packages whose members the file can use without importing them."""
        return ()

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        """Resolve a name that nothing in reach defines. What the language has built in is `OUTSIDE`."""
        return None

    def is_defined_in_family(self, name: str) -> bool:
        """Return whether a file of the same family, but beyond this resolver's imports, defines a name."""
        return False

    def is_offered(self, definition: Definition, name: str) -> bool:
        """Return whether a wildcard import of the module `definition` brings in `name`."""
        return True

    def import_words(self, module: Unit) -> list[str]:
        """Return words of which each import of a file has one: its name, its nearest folders', or a dot."""
        return [*module_words(".".join(module.path.split("/")[-3:]).rpartition(".")[0]), "."]

    def leads_to_file(self, definition: Definition) -> bool:
        """Return whether to look for a file's users by this definition's name before any import is found.

        That is slow for a name such as `main` or `get`, and needless where an import must show the way.
        """
        return True

    def widest_scope(self, unit: Unit, scope: int, name: str) -> int:
        """Return a scope, this one or one around it, in which a bare name means the same.

        The further out that is, the more references share one lookup.
        """
        return scope

    def alike(self, unit: Unit, references: Iterable[Reference]) -> Iterable[Sequence[Reference]]:
        """Put references in groups that have one kind and one target, both as written and as linked."""
        return zip(references)

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        """Narrow the things with one name to those that suit a role, as `Linker.evaluate` describes it."""
        return resolution

    def widened(self, scope: Definition, name: str, found: Resolution) -> Resolution:
        """Return all that a name stands for in one scope, given the first meaning that was `found` there."""
        return found

    def in_reach(self, unit: Unit, scope: int, name: str, role: str, found: Resolution) -> Resolution:
        """Return what a bare name stands for, given what was `found` in the scopes around it."""
        return found

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        """Return what a reference stands for, given what its chain alone leads to.

        This is asked of an import only if it has `marks`.
        """
        return resolution

    def parts(self, kind: Definition) -> Iterable[Definition]:
        """Return the other declarations of a type that is declared in several places."""
        return ()

    def same_signature(self, member: Symbol, inherited: Symbol) -> bool:
        """Return whether a member takes the place of an ancestor's member of the same name."""
        return True

    def may_reach(self, resolution: tuple[Value, ...], target: Definition) -> bool:
        """Return whether a method call could run `target`, though it links elsewhere or to `OUTSIDE`."""
        return False

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        """Return whether a reference of this language that cannot be resolved is a possible use of `target`.

        The reference ends in one of the target's names.
        """
        if "." in reference.chain:
            return target.is_member or target.unit.resolver.by_name
        return target.unit.symbols[target.symbol.parent].shape == "namespace"

    def takes(self, overload: Definition, call: Reference) -> bool:
        """Return whether a call's arguments suit a callable. This asks only how many there are."""
        following = islice(overload.unit.symbols, overload.number + 1, None)
        own = takewhile(lambda one: one.shape != "callable", following)
        return (
            sum(one.kind == "param" for one in own) == call.arguments or "..." in overload.symbol.parameters
        )

    def can_override(self, member: Definition, inherited: Definition) -> bool:
        """Return whether a call of an ancestor's member can run a subtype's member of the same name."""
        return self.same_signature(member.symbol, inherited.symbol)

    def is_structural(self, member: Definition) -> bool:
        """Return whether a member is that of a type which other types fit without saying so."""
        return False

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return all that declare the same thing, such as a function and its prototypes, the main one first.

        Each of them gives the same answer.
        """
        return (definition,)

    def compared_name(self, definition: Definition) -> str:
        """Return a definition's name as its language compares names, which is how rules read it."""
        return definition.name

    def side_of(self, definition: Definition) -> str:
        """Return what tells apart two things with one name in one scope, such as that one is static."""
        return ""

    def other_names(self, definition: Definition) -> Iterable[str]:
        """Return the further names that a reference to a definition may end in, such as a getter's."""
        return ()

    def implied_member(self, kind: Definition, name: str) -> Resolution:
        """Return what a member stands for that a type has without declaring it, such as a made-up getter."""
        return None

    def implementations(self, method: Definition) -> Iterable[Definition]:
        """Return the methods that a call of one may run, though their types' bases do not show it."""
        return ()

    def implied_uses(self, target: Definition) -> Iterable[Use]:
        """Return the uses that no reference spells, such as the types that happen to fit an interface."""
        return ()

    def follows_aliases(self, target: Definition) -> bool:
        """Return whether the uses of a variable that holds a definition count as its possible uses."""
        return target.symbol.shape in ("callable", "type")
