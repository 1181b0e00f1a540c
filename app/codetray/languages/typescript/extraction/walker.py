"""ECMAScript's scopes, and the walker that records definitions and uses in them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from tree_sitter import Node

from codetray.graph.facts import NONE, OBJECT, UNKNOWN, Import
from codetray.languages.common.walker import Walker
from codetray.languages.typescript.marks import KEY

_MODULE_SYNTAX = ("import_statement", "export_statement")


@dataclass(slots=True)
class ScriptScope:
    """A module, a namespace, a class, a function or a block, as the walker sees it."""

    index: int  # Where names are defined and looked up.
    source: int  # What references belong to.
    this: str = UNKNOWN
    owner: int = NONE  # The class that `this` is of, where it is `SELF`.
    is_local: bool = False
    visibility: str = "module"  # The visibility of what is defined here.
    bound: set[str] = field(default_factory=set)  # The params and locals so far.
    is_ambient: bool = False  # Whether it follows `declare`.
    generics: dict[str, str] = field(default_factory=dict)  # Type parameters, with their constraints' values.
    results: set[str] = field(default_factory=set)
    around: tuple["ScriptScope", ...] = ()  # For a block, the scopes around it within its function.
    keeps_source: bool = False  # Whether the uses in what is defined here belong to `source` too.

    @property
    def hoisted(self) -> "ScriptScope":
        """The scope that a `var` belongs to."""
        return self.around[0] if self.around else self

    def binds(self, name: str) -> bool:
        """Return whether a name is a param or a local of this very function."""
        return name in self.bound or any(name in scope.bound for scope in self.around)

    def block(self, index: int) -> "ScriptScope":
        return replace(self, index=index, bound=set(), around=(*self.around, self))

    def inside(self, index: int, this: str) -> "ScriptScope":
        source = self.source if self.keeps_source else index
        return ScriptScope(index, source, this, self.owner, is_local=True, generics=dict(self.generics))

    def on_behalf_of(self, source: int) -> "ScriptScope":
        return replace(self, source=source, generics=dict(self.generics))


ScriptHandler = Callable[["ScriptWalker", Node, ScriptScope], None]


class ScriptWalker(Walker[ScriptScope]):
    """A walker that knows how TypeScript and JavaScript declare and export names."""

    is_component = False  # Whether the file is a component, which is then its own default export.
    is_module = False  # Whether it has a statement that imports or exports.

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.receivers: dict[str, str] = {}  # For a literal's name, what `this` is if not the literal.
        self.shown: dict[int, bool] = {}  # For a literal's id, whether it defines names, if that is unusual.
        self.known: dict[int, str] = {}  # For a call's id, the value that a compiler gives it.
        self.result_scopes: dict[int, int] = {}  # For a function, the block that it first returns from.

    def run(
        self,
        root: Node,
        scope: ScriptScope,
        handlers: Mapping[str, Callable[[Self, Node, ScriptScope], None]],
    ) -> None:
        self.is_module = any(one.type in _MODULE_SYNTAX for one in root.named_children)
        super().run(root, scope, handlers)
        for function, block in self.result_scopes.items():
            if self.symbols[function].value_scope == function:
                self.symbols[function].value_scope = block

    def field_text(self, node: Node, field: str) -> str:
        child = node.child_by_field_name(field)
        return self.text(child) if child else ""

    def use(self, node: Node, name: Node, kind: str, chain: str, scope: ScriptScope) -> None:
        self.refer(node, name, kind, scope.source, chain)
        if scope.index != scope.source:
            self.facts.references[-1].scope = scope.index

    def use_tentatively(self, name: Node, chain: str, scope: ScriptScope, marks: str = "") -> None:
        self.use(name, name, "references", chain, scope)
        self.facts.tentative.append(self.facts.references.pop())
        self.facts.tentative[-1].marks = marks

    def use_key(self, key: Node, scope: ScriptScope, tag: str = "") -> None:
        """Note a literal's key or a tag's attribute, which may set the field of that name in some type."""
        if (name := self.key(key)).isidentifier():
            self.use_tentatively(key, f"{UNKNOWN}.{name}", scope, f"{KEY} {tag}" if tag else KEY)

    def load(self, node: Node, name: Node, kind: str, imported: Import, scope: ScriptScope) -> None:
        """Add an import whose reference belongs to the definition around it, wherever its name does."""
        self.bring_in(node, name, kind, imported)
        self.facts.references[-1].source = scope.source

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
