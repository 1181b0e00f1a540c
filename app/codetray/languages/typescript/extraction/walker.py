"""ECMAScript's scopes, and the walker that records definitions and uses in them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from codetray.graph.facts import NONE, OBJECT, UNKNOWN
from codetray.languages.common.walker import Walker


@dataclass(slots=True)
class ScriptScope:
    """A module, a namespace, a class or a function, as the walker sees it."""

    index: int  # Where names are defined and looked up.
    source: int  # What references belong to.
    this: str = UNKNOWN
    owner: int = NONE  # The class that `this` is of, where it is `SELF`.
    is_local: bool = False
    visibility: str = "module"  # The visibility of what is defined here.
    bound: set[str] = field(default_factory=set)  # The params and locals so far.
    generics: dict[str, str] = field(default_factory=dict)  # Type parameters, with their constraints' values.
    results: set[str] = field(default_factory=set)

    def inside(self, index: int, this: str) -> "ScriptScope":
        return ScriptScope(index, index, this, self.owner, is_local=True, generics=dict(self.generics))

    def on_behalf_of(self, source: int) -> "ScriptScope":
        return replace(self, source=source, generics=dict(self.generics))


ScriptHandler = Callable[["ScriptWalker", Node, ScriptScope], None]


class ScriptWalker(Walker[ScriptScope]):
    """A walker that knows how TypeScript and JavaScript declare and export names."""

    def field_text(self, node: Node, field: str) -> str:
        child = node.child_by_field_name(field)
        return self.text(child) if child else ""

    def use(self, node: Node, name: Node, kind: str, chain: str, scope: ScriptScope) -> None:
        self.refer(node, name, kind, scope.source, chain)
        if scope.index != scope.source:
            self.facts.references[-1].scope = scope.index

    def declare(self, node: Node, kind: str, name: Node | None, parent: int, visibility: str) -> int:
        """Define what a node declares. If it has no name, it is a default export."""
        index = self.define(node, kind, self.key(name) if name else "default", parent, visibility)
        if name and (line := name.start_point[0] + 1) != self.symbols[index].start_line:
            self.symbols[index].name_line = line
        return index

    def key(self, name: Node) -> str:
        return self.text(name).strip("'\"")

    def hold(self, literal: Node, scope: ScriptScope) -> int:
        """Define a hidden symbol for an object or an object type, through which chains find its members."""
        return self.variables.bind(
            literal, "const", literal_name(literal), scope.index, OBJECT, NONE, hidden=True
        )


def literal_name(literal: Node) -> str:
    return f"<{literal.end_byte - literal.start_byte}@{literal.start_byte}>"
