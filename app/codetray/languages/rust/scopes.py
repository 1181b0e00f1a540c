"""Telling the references of a Rust file that mean the same, though they stand in different functions."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from codetray.graph.facts import BASE_KINDS, NONE, SELF, WILDCARD, Reference
from codetray.graph.units import Unit


class FileScopes:
    """The scopes of one file. Most names are bound in none of them but its modules.

    `macros` has the indexes of the macros that stand directly in a module, by name.
    """

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._modules: list[int] = []  # This has the module around each symbol, or the symbol if it is one.
        self._inner_names = {SELF}
        self.macros: dict[str, list[int]] = {}
        modules = self._modules
        for number, symbol in enumerate(unit.symbols):
            modules.append(number if symbol.kind == "module" else modules[symbol.parent])
            if number and modules[symbol.parent] != symbol.parent:
                self._inner_names.add(symbol.name)
            elif symbol.kind == "macro":
                self.macros.setdefault(symbol.name, []).append(number)
        self._inner_names.update(one.local for one in unit.facts.imports if modules[one.scope] != one.scope)

    def widest(self, scope: int, name: str) -> int:
        """Return the nearest scope that may bind a name, which at the furthest is the module."""
        module = self._modules[scope]
        if name not in self._inner_names and WILDCARD not in self._inner_names:
            return module
        unit, here = self._unit, scope
        while here != module:
            symbol = unit.symbols[here]
            if (
                (here, name) in unit.children
                or (here, name) in unit.imports
                or (here, WILDCARD) in unit.imports
            ):
                # A type's names are seen from its own heading, but not from inside its members.
                return scope if symbol.shape == "type" else here
            if name == SELF and symbol.shape == "type":
                break
            here = symbol.parent
        return here

    def alike(self, references: Iterable[Reference]) -> Iterable[list[Reference]]:
        """Group the references that differ only in where they stand, within one `widest` scope."""
        groups: dict[Hashable, list[Reference]] = defaultdict(list)
        for one in references:
            is_own = one.imported != NONE or one.kind in BASE_KINDS
            first = one.chain.partition(".")[0]
            source = one.source if is_own else self.widest(one.source, first)
            scope = NONE if one.scope == NONE else self.widest(one.scope, first)
            groups[one.chain, one.kind, one.marks, one.imported, one.arguments, source, scope].append(one)
        return groups.values()
