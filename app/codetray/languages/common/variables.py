"""Variables of languages in which one name can be given many values."""

from msgspec.structs import replace
from tree_sitter import Node

from codetray.graph.facts import INSTANCE, NONE, NOTHING
from codetray.languages.common.facts_builder import FactsBuilder


class Variables:
    """The variables of one file, with every value that each is given.

    A variable is defined where it is first bound. Each further value is a hidden twin of it.
    """

    def __init__(self, builder: FactsBuilder) -> None:
        self._builder = builder
        self._first: dict[tuple[int, str, bool], int] = {}

    def bind(
        self,
        node: Node,
        kind: str,
        name: str,
        parent: int,
        value: str = "",
        value_scope: int = NONE,
        *,
        hidden: bool = False,
    ) -> int:
        """Define a variable or give it one more value, and return the index of its symbol."""
        symbols = self._builder.symbols
        index = self._first.setdefault((parent, name, hidden), len(symbols))
        value_scope = value_scope if value and value_scope != parent else NONE
        if index == len(symbols):
            self._builder.define(node, kind, name, parent, value=value)
            symbols[index].hidden, symbols[index].value_scope = hidden, value_scope
            return index
        self._add_value(index, value, value_scope)
        return index

    def index_of(self, name: str, parent: int) -> int:
        """Return the index of a variable that has been bound in `parent`, or `NONE`."""
        return self._first.get((parent, name, False), NONE)

    def rebind(self, name: str, scope: int, value: str) -> None:
        """Give one more value to the nearest variable of that name, if there is one so far."""
        parent = scope
        while parent != NONE and (parent, name, False) not in self._first:
            parent = self._builder.symbols[parent].parent
        if parent != NONE:
            self._add_value(self._first[parent, name, False], value, NONE if scope == parent else scope)

    def _add_value(self, index: int, value: str, value_scope: int) -> None:
        first = self._builder.symbols[index]
        if not first.value or value == NOTHING or (value, value_scope) == (first.value, first.value_scope):
            return
        if value and first.value != NOTHING:
            self._builder.symbols.append(replace(first, value=value, value_scope=value_scope, hidden=True))
        elif not first.value.endswith(INSTANCE):
            first.value, first.value_scope = value, value_scope
