"""The walker for statically typed languages: one recursive walk in which every node gives its chain.

A local never appears in a chain. Its value does, so after `let cart = Cart::new()` the call `cart.total()`
is `Cart.new.().total`. That gets shadowing and block scopes right without the linker knowing of either.
"""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeVar

from tree_sitter import Node

from codetray.graph.facts import (
    BLOCK,
    CALL,
    FOREIGN,
    MAX_CHAIN_CHARACTERS,
    MODULE,
    NONE,
    OF_TYPE,
    UNKNOWN,
    Facts,
    Reference,
)
from codetray.languages.common.comment_symbols import define_comments
from codetray.languages.common.facts_builder import FactsBuilder, last_line

_Handler = Callable[[Any, Node, int], str | None]
HandlerT = TypeVar("HandlerT", bound=_Handler)

# What `bind` takes for a variable that a pattern, a lambda or a `catch` names. It is a hidden local.
BINDING = "binding"

_MAX_DEPTH = 80  # Each level takes a few Python frames.
_MAX_NESTING = 64  # No real code nests its definitions deeper.


def on(node_types: str) -> Callable[[HandlerT], HandlerT]:
    """Mark the method that reads these nodes. It visits their children itself, and may return a chain."""

    def mark(handler: HandlerT) -> HandlerT:
        vars(handler)["node_types"] = node_types.split()
        return handler

    return mark


class TypedWalker(FactsBuilder):
    """A facts builder that calls a subclass's `@on` methods. Other nodes stand for their children."""

    literals: ClassVar[str] = ""  # The types of the nodes that refer to nothing.
    _handlers: ClassVar[dict[str, _Handler]] = {}

    def __init_subclass__(cls) -> None:
        own = {kind: one for one in vars(cls).values() for kind in getattr(one, "node_types", ())}
        cls._handlers = cls._handlers | dict.fromkeys(cls.literals.split(), lambda *_: FOREIGN) | own

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.references = self.facts.references
        self.bound: dict[str, str] = {}  # The locals and type parameters in reach, with their values.
        self._local_names: set[tuple[int, str]] = set()  # The scope and the name of each local that is shown.
        self._depth = 0
        self._postponed: list[tuple[Node, int, dict[str, str]]] = []

    def read(self, root: Node) -> Facts:
        """Walk a whole file and return its facts."""
        # A node keeps the children that it is asked for. A cursor lets each part go as soon as it is read.
        cursor = root.walk()
        has_more = cursor.goto_first_child()
        while has_more and (part := cursor.node):
            if part.is_named:
                self.visit(part, MODULE)
            has_more = cursor.goto_next_sibling()
        while self._postponed:
            node, scope, self.bound = self._postponed.pop()
            if self._nesting(scope) < _MAX_NESTING:
                self.visit(node, scope)
        define_comments(self, root)
        return self.facts

    def _nesting(self, scope: int) -> int:
        levels = 0
        while scope != MODULE:
            scope, levels = self.symbols[scope].parent, levels + 1
        return levels

    def visit(self, node: Node | None, scope: int) -> str:
        """Read a node and return its chain.

        What lies too deep for the stack is left until the rest is done.
        """
        if node is None:
            return UNKNOWN
        if self._depth >= _MAX_DEPTH:
            self._postponed.append((node, scope, self.bound))
            return UNKNOWN
        self._depth += 1
        chain = None
        if handler := self._handlers.get(node.type):
            chain = handler(self, node, scope)
        else:
            for child in node.named_children:
                self.visit(child, scope)
        self._depth -= 1
        return chain or UNKNOWN

    def visit_all(self, nodes: Iterable[Node], scope: int) -> list[str]:
        return [self.visit(node, scope) for node in nodes]

    def visit_field(self, node: Node, field: str, scope: int) -> str:
        return self.visit(node.child_by_field_name(field), scope)

    def visit_block(self, node: Node, scope: int) -> None:
        """Read a block, and forget at its end the locals that it binds."""
        outer = self.enter()
        for child in node.named_children:
            self.visit(child, scope)
        self.bound = outer

    def enter(self) -> dict[str, str]:
        """Open a scope for locals. To close it, set `bound` to the result."""
        outer, self.bound = self.bound, self.bound.copy()
        return outer

    def visit_as(self, node: Node | None, scope: int, kind: str) -> str:
        """Read a type or an expression whose own name is used as `kind`, unlike the names inside it."""
        before = len(self.references)
        chain = self.visit(node, scope)
        if reference := self.reference_to(chain, before):
            reference.kind = kind
        return chain

    def reference_to(self, chain: str, since: int) -> Reference | None:
        """Return the last reference, if it is to `chain` and newer than `since`.

        Handlers refer to a node's own name last, after its receiver and its type arguments.
        """
        is_last = len(self.references) > since and self.references[-1].chain == chain.removesuffix(OF_TYPE)
        return self.references[-1] if is_last else None

    def name(self, node: Node, scope: int) -> str:
        """Return the chain of a bare name, and refer to it unless it is a local."""
        name = self.text(node)
        if name in self.bound:
            return self.bound[name]
        if name:  # Error recovery invents empty ones.
            self.refer(node, node, "reads", scope, name)
        return name

    def member(self, node: Node, owner: str, name: Node | None, scope: int, kind: str = "reads") -> str:
        """Refer to the member `name` of the chain `owner`, and return the longer chain."""
        if name is None:
            return UNKNOWN
        chain = f"{owner if len(owner) < MAX_CHAIN_CHARACTERS else UNKNOWN}.{self.text(name)}"
        self.refer(node, name, kind, scope, chain)
        return chain

    def named_type(self, node: Node, scope: int, chain: str) -> str:
        """Refer to a type, and return the chain of its instances."""
        if chain in self.bound or not chain:
            return self.bound.get(chain, UNKNOWN)
        self.refer(node, node, "uses_type", scope, chain)
        return chain + OF_TYPE

    def call(self, node: Node, chain: str, since: int, kind: str, arguments: int = NONE) -> str:
        """Widen the reference to `chain`, if it is newer than `since`, into the call `node`."""
        if (reference := self.reference_to(chain, since)) is None:
            return UNKNOWN
        reference.kind, reference.arguments = kind, arguments
        reference.start, reference.start_line = node.start_byte, node.start_point[0] + 1
        reference.end, reference.end_line = node.end_byte, last_line(node)
        return chain if kind == "instantiates" and chain.endswith(OF_TYPE) else f"{chain}.{CALL}"

    def suggest(
        self, node: Node, kind: str, source: int, chain: str, arguments: int = NONE, marks: str = ""
    ) -> None:
        """Add a tentative reference: one that the code implies without spelling it, or that is a label."""
        self.refer(node, node, kind, source, chain, arguments)
        self.references[-1].marks = marks
        self.facts.tentative.append(self.references.pop())

    def declare(self, node: Node, kind: str, scope: int, visibility: str = "", parameters: str = "") -> int:
        """Define what the node's `name` field names, and return the new symbol's index.

        Without a name it returns `scope`, so that what the node holds belongs there.
        """
        name = node.child_by_field_name("name")
        if name is None or name.is_missing:
            return scope
        index = self.define(node, kind, self.text(name), scope, visibility, parameters=parameters)
        if name.start_point[0] != node.start_point[0]:
            self.symbols[index].name_line = name.start_point[0] + 1
        return index

    def declare_hidden(self, node: Node, kind: str, name: str, scope: int, value: str = "") -> int:
        index = self.define(node, kind, name, scope, value=value)
        self.symbols[index].hidden = True
        return index

    def give_value(self, index: int, scope: int, value: str) -> None:
        """Set the value of the symbol that `declare` returned for `scope`, if it defined one."""
        if index != scope and value != UNKNOWN:
            self.symbols[index].value = value

    def bind(self, node: Node, name: Node | None, scope: int, value: str, kind: str = "local") -> None:
        """Give a local or a parameter its value, and define it if it is in a callable."""
        if name is not None and (text := self.text(name)) not in ("", "_"):
            self.bound[text] = value
            self.define_variable(node, kind, text, scope)

    def define_variable(self, node: Node, kind: str, name: str, scope: int) -> None:
        """Define a callable's variable. Of several locals with one moniker, only the first is shown."""
        while self.symbols[scope].kind == BLOCK:
            scope = self.symbols[scope].parent
        if self.symbols[scope].shape != "callable":
            return
        if kind == BINDING or (scope, name) in self._local_names:
            self.declare_hidden(node, "local", name, scope)
            return
        self.define(node, kind, name, scope)
        if kind == "local":
            self._local_names.add((scope, name))

    def name_extensions(self) -> None:
        """Give each block that adds to a type of this file the kind of that type, and so its moniker."""
        types = [one for one in self.symbols if one.shape == "type"]
        kinds = {(one.parent, one.name): one.kind for one in types if not one.hidden}
        for one in types:
            if one.hidden:
                one.kind = kinds.get((one.parent, one.name), one.kind)

    def field_text(self, node: Node, field: str) -> str:
        """Return the text of a node's field without whitespace."""
        child = node.child_by_field_name(field)
        return "".join(self.text(child).split()) if child else ""


def parts(node: Node | None) -> list[Node]:
    """Return a node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def parts_of(node: Node, field: str) -> list[Node]:
    return parts(node.child_by_field_name(field))


def first_of(node: Node) -> Node:
    """Return a node's first child, or the node itself if error recovery has left it without one."""
    return (node.children or [node])[0]


def child_of_type(node: Node, node_type: str) -> Node | None:
    return next((child for child in node.children if child.type == node_type), None)


def parameter_list(parameters: Iterable[str]) -> str:
    return f"({','.join(parameters)})"
