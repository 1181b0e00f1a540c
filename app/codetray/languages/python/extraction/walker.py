"""Python's scopes, and the walker that records uses in them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from codetray.graph.facts import BLOCK, MODULE, NONE, Reference
from codetray.languages.common.walker import Walker
from codetray.languages.python.marks import INJECTED


@dataclass(slots=True)
class PythonScope:
    """A module, a class body or a function, as the walker sees it.

    A lambda or a comprehension is a function too, but it is no definition and its symbol is a block.
    """

    index: int
    source: int  # The definition that the uses in it belong to.
    kind: str  # "module", "class" or "function".
    around: int = MODULE  # The nearest scope outside it that is not a class.
    receiver: str = ""  # What `self` is called here.
    owner: int = NONE  # The class of `self`.
    bound: dict[str, int] = field(default_factory=dict)  # The offset from which each name has a value.
    shared: set[str] = field(default_factory=set)  # These are `global` or `nonlocal`.
    results: set[str] = field(default_factory=set)
    host: "PythonScope | None" = None  # For a comprehension, the scope in which `:=` binds.
    # The parameters in reach that pytest fills, each with its function. They are not in `bound`.
    injected: Mapping[str, int] = field(default_factory=dict)
    test_marks: tuple[Node, ...] = ()  # The decorators that apply to every test in it.

    @property
    def around_inner(self) -> int:
        """The `around` of a scope inside it."""
        return self.around if self.kind == "class" else self.index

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

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.mentions_type_checking = b"TYPE_CHECKING" in source
        self._blocks: dict[int, int] = {}  # The definition that each block lies in.

    def use(
        self, node: Node, name: Node, kind: str, chain: str, scope: PythonScope, source: int = NONE
    ) -> None:
        """Record a use of a chain.

        `source` is the definition that the use belongs to, if that is not the scope's.
        """
        source = scope.source if source == NONE else source
        if chain in scope.injected and chain not in scope.bound:
            self.suggest(name, "reads", chain, scope, INJECTED).scope = scope.injected[chain]
            if kind == "reads" and scope.injected[chain] == scope.source:
                return
        self.refer(node, name, kind, source, chain)
        home = scope.home_of(chain, node.start_byte) if scope.kind == "class" else scope.index
        if home != source:
            self.facts.references[-1].scope = home

    def suggest(
        self, name: Node, kind: str, chain: str, scope: PythonScope, marks: str = "", source: int = NONE
    ) -> Reference:
        """Record a tentative use of a chain that ends with `name`, and return it."""
        source = scope.source if source == NONE else source
        line, start = name.start_point[0] + 1, name.start_byte
        reference = Reference(kind, source, chain, line, line, line, start, name.end_byte, marks=marks)
        if (home := scope.home_of(chain, start)) != source:
            reference.scope = home
        self.facts.tentative.append(reference)
        return reference

    def open_block(self, node: Node, outer: PythonScope) -> PythonScope:
        """Return the scope of a lambda or a comprehension."""
        index = self.define(node, BLOCK, "", outer.index)
        self.symbols[index].hidden = True
        self._blocks[index] = outer.source
        inner = PythonScope(index, outer.source, "function", outer.around_inner, outer.receiver, outer.owner)
        if outer.kind == "function":
            inner.bound, inner.injected = outer.bound.copy(), outer.injected
        return inner

    def hide_namesakes_in_blocks(self) -> None:
        """Hide each variable of a block whose definition has another of its name. Blocks have no moniker."""
        if not self._blocks:
            return
        taken = {(one.parent, one.name) for one in self.symbols}
        for one in self.symbols:
            if one.parent in self._blocks and not one.hidden:
                key = self._blocks[one.parent], one.name
                one.hidden = key in taken
                taken.add(key)
