"""The references that ECMAScript expressions make."""

from tree_sitter import Node

from codetray.graph.facts import SUPER
from codetray.parsing.readers.ecmascript.chains import DOTTED, NAMES, chain_of, first_child
from codetray.parsing.readers.ecmascript.imports import load_module, loaded_module
from codetray.parsing.readers.ecmascript.walk import Handler, Scope, Walk


def use_name(walk: Walk, node: Node | None, kind: str, scope: Scope, whole: Node | None = None) -> None:
    """What a dotted name is taken from is read as well. Anything that is no name is just visited."""
    if node is None or not (node.type in NAMES or node.type in DOTTED):
        walk.visit(node, scope)
        return
    walk.use(whole or node, node, kind, chain_of(walk, node, scope), scope)
    if node.type in DOTTED:
        walk.visit(node.child_by_field_name(DOTTED[node.type][0]), scope)


def _name(walk: Walk, node: Node, scope: Scope) -> None:
    if (name := walk.text(node)) not in scope.bound:
        walk.use(node, node, "reads", name, scope)


def _dotted_name(walk: Walk, node: Node, scope: Scope) -> None:
    use_name(walk, node, "reads", scope)


def _call(walk: Walk, node: Node, scope: Scope) -> None:
    if module := loaded_module(walk, node):
        load_module(walk, node, module, scope)
        return
    called = node.child_by_field_name("function")
    walk.visit_children(node, scope, but=called)
    # The grammar takes `await f<T>()` for a call of `await f`.
    while called and called.type in ("await_expression", "non_null_expression"):
        called = first_child(called)
    if called and called.type == "super":
        walk.use(node, called, "calls", f"{SUPER}.constructor", scope)
    elif called:
        use_name(walk, called, "method_call" if called.type in DOTTED else "calls", scope, node)


def _new(walk: Walk, node: Node, scope: Scope) -> None:
    kind = node.child_by_field_name("constructor")
    walk.visit_children(node, scope, but=kind)
    use_name(walk, kind, "instantiates", scope, node)


def _decorator(walk: Walk, node: Node, scope: Scope) -> None:
    named = first_child(node)
    if named and named.type == "call_expression":
        walk.visit(named.child_by_field_name("arguments"), scope)
        named = named.child_by_field_name("function")
    use_name(walk, named, "annotates", scope)


def _element(walk: Walk, node: Node, scope: Scope) -> None:
    name = node.child_by_field_name("name")
    walk.visit_children(node, scope, but=name)
    # A lower-case tag is HTML's.
    if name and (name.type in DOTTED or not walk.text(name)[:1].islower()):
        use_name(walk, name, "reads", scope)


def _nothing(walk: Walk, node: Node, scope: Scope) -> None:
    pass


HANDLERS: dict[str, Handler] = {
    "identifier": _name,
    "shorthand_property_identifier": _name,
    "member_expression": _dotted_name,
    "nested_identifier": _dotted_name,
    "call_expression": _call,
    "new_expression": _new,
    "decorator": _decorator,
    "jsx_opening_element": _element,
    "jsx_self_closing_element": _element,
    "jsx_closing_element": _nothing,
    "string": _nothing,
}
