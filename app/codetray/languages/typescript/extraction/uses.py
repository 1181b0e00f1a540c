"""The references that ECMAScript expressions make."""

from tree_sitter import Node

from codetray.languages.typescript.extraction.chains import DOTTED, NAMES, chain_of, first_child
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
    if not scope.binds(name := walker.text(node)):
        walker.use(node, node, "reads", name, scope)


def _dotted_name(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    use_name(walker, node, "reads", scope)


def _decorator(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    named = first_child(node)
    if named and named.type == "call_expression":
        walker.visit(named.child_by_field_name("arguments"), scope)
        named = named.child_by_field_name("function")
    use_name(walker, named, "annotates", scope)


def _element(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    name = node.child_by_field_name("name")
    walker.visit_children(node, scope, but=name)
    if name and _is_component(walker, name):
        use_name(walker, name, "calls", scope)
        for attribute in node.children_by_field_name("attribute"):
            if attribute.type == "jsx_attribute" and (key := first_child(attribute)):
                walker.use_key(key, scope, chain_of(walker, name, scope))


def _paired_element(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    """Read an element with children. Its closing tag counts only on a line that the other does not name."""
    closing = node.child_by_field_name("close_tag")
    walker.visit_children(node, scope, but=closing)
    name = closing.child_by_field_name("name") if closing else None
    if name and name.start_point[0] != node.start_point[0] and _is_component(walker, name):
        use_name(walker, name, "references", scope)


def _is_component(walker: ScriptWalker, tag: Node) -> bool:
    """Return whether a tag names something in the code. One in lower case is HTML's."""
    return tag.type in DOTTED or not walker.text(tag)[:1].islower()


def _nothing(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    pass


HANDLERS: dict[str, ScriptHandler] = {
    "identifier": _name,
    "shorthand_property_identifier": _name,
    "member_expression": _dotted_name,
    "nested_identifier": _dotted_name,
    "decorator": _decorator,
    "jsx_element": _paired_element,
    "jsx_opening_element": _element,
    "jsx_self_closing_element": _element,
    "jsx_closing_element": _nothing,
    "string": _nothing,
}
