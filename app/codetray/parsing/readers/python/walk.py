"""Going through a Python tree in source order, without recursion, and knowing the scope of each node."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from codetray.parsing.facts import MODULE, NONE
from codetray.parsing.readers.notes import Notes
from codetray.parsing.readers.variables import Variables


@dataclass(slots=True)
class Scope:
    index: int
    kind: str  # "module", "class" or "function".
    around: int = MODULE  # The nearest scope outside it that is not a class.
    receiver: str = ""  # What `self` is called here,
    owner: int = NONE  # and its class.
    bound: dict[str, int] = field(default_factory=dict)  # The offset from which each name has a value.
    shared: set[str] = field(default_factory=set)  # Declared `global` or `nonlocal`.
    results: set[str] = field(default_factory=set)

    def home_of(self, chain: str, offset: int) -> int:
        """Where a chain is looked up. A class body sees only those of its names that it has bound so far."""
        if self.kind == "class" and self.bound.get(chain.partition(".")[0], offset + 1) > offset:
            return self.around
        return self.index


Handler = Callable[["Walk", Node, Scope], None]


class Walk(Notes):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.variables = Variables(self)
        self.undeclared: list[Scope] = []  # Functions with no return annotation.
        self._pending: list[tuple[Node, Scope]] = []

    def run(self, root: Node, handlers: Mapping[str, Handler]) -> None:
        """A node without a handler stands for its children. In Python, this outruns a query or a cursor."""
        pending = self._pending
        pending.append((root, Scope(MODULE, "module")))
        while pending:
            node, scope = pending.pop()
            if handler := handlers.get(node.type):
                handler(self, node, scope)
            else:
                for child in reversed(node.named_children):
                    pending.append((child, scope))
        for function in self.undeclared:
            if len(function.results) == 1:
                symbol = self.symbols[function.index]
                symbol.value, symbol.value_scope = function.results.pop(), function.index

    def visit(self, node: Node | None, scope: Scope) -> None:
        """The node given last is visited first."""
        if node is not None:
            self._pending.append((node, scope))

    def visit_children(self, node: Node, scope: Scope) -> None:
        self._pending += [(child, scope) for child in reversed(node.named_children)]

    def use(self, node: Node, name: Node, kind: str, chain: str, scope: Scope, source: int = NONE) -> None:
        """`source` is the definition that the use belongs to, if that is not the scope's."""
        source = scope.index if source == NONE else source
        self.refer(node, name, kind, source, chain)
        if (home := scope.home_of(chain, node.start_byte)) != source:
            self.facts.references[-1].scope = home
