"""Python's scopes, and the walker that records uses in them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tree_sitter import Node

from codetray.graph.facts import MODULE, NONE
from codetray.languages.common.walker import Walker


@dataclass(slots=True)
class PythonScope:
    """A module, a class body or a function, as the walker sees it."""

    index: int
    kind: str  # "module", "class" or "function".
    around: int = MODULE  # The nearest scope outside it that is not a class.
    receiver: str = ""  # What `self` is called here.
    owner: int = NONE  # The class of `self`.
    bound: dict[str, int] = field(default_factory=dict)  # The offset from which each name has a value.
    shared: set[str] = field(default_factory=set)  # These are `global` or `nonlocal`.
    results: set[str] = field(default_factory=set)

    def home_of(self, chain: str, offset: int) -> int:
        """Return the scope in which a chain is looked up.

        A class body sees only those of its names that it has bound so far.
        """
        if self.kind == "class" and self.bound.get(chain.partition(".")[0], offset + 1) > offset:
            return self.around
        return self.index


PythonHandler = Callable[["PythonWalker", Node, PythonScope], None]


class PythonWalker(Walker[PythonScope]):
    """A walker that knows how Python looks up names."""

    def use(
        self, node: Node, name: Node, kind: str, chain: str, scope: PythonScope, source: int = NONE
    ) -> None:
        """Record a use of a chain.

        `source` is the definition that the use belongs to, if that is not the scope's.
        """
        source = scope.index if source == NONE else source
        self.refer(node, name, kind, source, chain)
        if (home := scope.home_of(chain, node.start_byte)) != source:
            self.facts.references[-1].scope = home
