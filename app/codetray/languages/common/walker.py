"""Going through a tree in source order and without recursion, knowing the scope of each node."""

from collections.abc import Callable, Mapping
from typing import Generic, Self, TypeVar

from tree_sitter import Node

from codetray.languages.common.facts_builder import FactsBuilder
from codetray.languages.common.variables import Variables

ScopeT = TypeVar("ScopeT")


class Walker(FactsBuilder, Generic[ScopeT]):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.variables = Variables(self)
        self._pending: list[tuple[Node, ScopeT]] = []
        self._results: list[tuple[int, set[str]]] = []

    def run(
        self, root: Node, scope: ScopeT, handlers: Mapping[str, Callable[[Self, Node, ScopeT], None]]
    ) -> None:
        """A node without a handler stands for its children.

        A query finds the nodes no faster than this does, and would leave their scopes to be worked out.
        """
        pending = self._pending
        pending.append((root, scope))
        while pending:
            node, scope = pending.pop()
            if handler := handlers.get(node.type):
                handler(self, node, scope)
            else:
                for child in reversed(node.named_children):
                    pending.append((child, scope))
        for index, results in self._results:
            if len(results) == 1:
                self.symbols[index].value, self.symbols[index].value_scope = results.pop(), index

    def visit(self, node: Node | None, scope: ScopeT) -> None:
        """The node given last is visited first."""
        if node is not None:
            self._pending.append((node, scope))

    def visit_children(self, node: Node, scope: ScopeT, but: Node | None = None) -> None:
        self._pending += [(child, scope) for child in reversed(node.named_children) if child != but]

    def infer_result(self, function: int, results: set[str]) -> None:
        """If `results` holds just one value when the walk ends, that is what the function returns."""
        self._results.append((function, results))
