"""The references that ECMAScript expressions make."""

from tree_sitter import Node

from codetray.graph.facts import SUPER
from codetray.languages.typescript.extraction.chains import DOTTED, NAMES, chain_of, first_child
from codetray.languages.typescript.extraction.imports import load_module, loaded_module
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker


def use_name(
    walker: ScriptWalker, node: Node | None, kind: str, scope: ScriptScope, whole: Node | None = None
) -> None:
    """Refer to a name.

    What a dotted name is taken from is read as well. Anything that is no name is just visited.
    """
    if node is None or not (node.type in NAMES or node.type in DOTTED):
        walker.visit(node, scope)
        return
    walker.use(whole or node, node, kind, chain_of(walker, node, scope), scope)
    if node.type in DOTTED:
        walker.visit(node.child_by_field_name(DOTTED[node.type][0]), scope)


def _name(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    if (name := walker.text(node)) not in scope.bound:
        walker.use(node, node, "reads", name, scope)


def _dotted_name(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    use_name(walker, node, "reads", scope)


def _call(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    if module := loaded_module(walker, node):
        load_module(walker, node, module, scope)
        return
    called = node.child_by_field_name("function")
    walker.visit_children(node, scope, but=called)
    # The grammar takes `await f<T>()` for a call of `await f`.
    while called and called.type in ("await_expression", "non_null_expression"):
        called = first_child(called)
    if called and called.type == "super":
        walker.use(node, called, "calls", f"{SUPER}.constructor", scope)
    elif called:
        use_name(walker, called, "method_call" if called.type in DOTTED else "calls", scope, node)


def _new(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    kind = node.child_by_field_name("constructor")
    walker.visit_children(node, scope, but=kind)
    use_name(walker, kind, "instantiates", scope, node)


def _decorator(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    named = first_child(node)
    if named and named.type == "call_expression":
        walker.visit(named.child_by_field_name("arguments"), scope)
        named = named.child_by_field_name("function")
    use_name(walker, named, "annotates", scope)


def _element(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    name = node.child_by_field_name("name")
    walker.visit_children(node, scope, but=name)
    # A lower-case tag is HTML's.
    if name and (name.type in DOTTED or not walker.text(name)[:1].islower()):
        use_name(walker, name, "reads", scope)


def _nothing(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    pass


HANDLERS: dict[str, ScriptHandler] = {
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
