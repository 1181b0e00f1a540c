"""The walker for dynamic languages: it goes through a tree in order, without recursion, and tracks scopes."""

from collections.abc import Callable, Mapping
from typing import Generic, Self, TypeVar

from tree_sitter import Node

from codetray.languages.common.facts_builder import FactsBuilder
from codetray.languages.common.variables import Variables

ScopeT = TypeVar("ScopeT")


class Walker(FactsBuilder, Generic[ScopeT]):
    """A facts builder that hands each node, with its scope, to the handler for its type."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.variables = Variables(self)
        self._pending: list[tuple[Node, ScopeT]] = []
        self._results: list[tuple[int, set[str]]] = []

    def run(
        self, root: Node, scope: ScopeT, handlers: Mapping[str, Callable[[Self, Node, ScopeT], None]]
    ) -> None:
        """Walk a whole file. A node without a handler stands for its children.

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
        """Queue a node. The one that is queued last is visited first."""
        if node is not None:
            self._pending.append((node, scope))

    def visit_children(self, node: Node, scope: ScopeT, but: Node | None = None) -> None:
        for child in reversed(node.named_children):
            if but is None or child != but:
                self._pending.append((child, scope))

    def infer_result(self, function: int, results: set[str]) -> None:
        """Take the value in `results` for a function's result, if it is the only one when the walk ends."""
        self._results.append((function, results))
