"""The references that Python expressions and annotations make."""

import re

from tree_sitter import Node

from codetray.graph.facts import MAX_STEPS, SELF
from codetray.parsing.readers.python.chains import chain_of
from codetray.parsing.readers.python.walk import Handler, Scope, Walk

_DOTTED_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")


def use_name(walk: Walk, node: Node, whole: Node, kind: str, scope: Scope, source: int) -> None:
    """`node` is a name or an attribute, and what the attribute is taken from is read as well."""
    if node.type not in ("identifier", "attribute"):
        walk.visit(node, scope)
        return
    chain = chain_of(walk, node, scope)
    walk.use(whole, node, kind, chain, scope, source)
    # Most attributes are taken from `self` or a local, whose reads are left out.
    owner = chain.rpartition(".")[0]
    if owner and owner != SELF and not (scope.kind == "function" and owner in scope.bound):
        walk.visit(node.child_by_field_name("object"), scope)


def use_types(walk: Walk, annotation: Node, scope: Scope, source: int) -> None:
    pending = [annotation]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in ("identifier", "attribute"):
            use_name(walk, node, node, "uses_type", scope, source)
        elif kind == "string_content":
            for name in _DOTTED_NAME.findall(walk.text(node)):
                if name != "None":
                    walk.use(node, node, "uses_type", name, scope, source)
        elif kind == "call":
            walk.visit(node, scope)
        elif kind in ("generic_type", "subscript"):
            head, *arguments = node.named_children
            # The strings in these two are values, not types.
            name = walk.text(head).rpartition(".")[2] if head.type != "subscript" else ""
            if name in ("Literal", "Annotated") and arguments:
                arguments = arguments[0].named_children if kind == "generic_type" else arguments
                for value in arguments[name == "Annotated" :]:
                    walk.visit(value, scope)
                arguments = arguments[: name == "Annotated"]
            pending += (*reversed(arguments), head)
        else:
            pending += reversed(node.named_children)


def _identifier(walk: Walk, node: Node, scope: Scope) -> None:
    name = walk.text(node)
    if name != scope.receiver and not (scope.kind == "function" and name in scope.bound):
        walk.use(node, node, "reads", name, scope)


def _attribute(walk: Walk, node: Node, scope: Scope) -> None:
    use_name(walk, node, node, "reads", scope, scope.index)


def _call(walk: Walk, node: Node, scope: Scope) -> None:
    walk.visit(node.child_by_field_name("arguments"), scope)
    if called := node.child_by_field_name("function"):
        kind = "method_call" if called.type == "attribute" else "calls"
        use_name(walk, called, node, kind, scope, scope.index)


def _keyword_argument(walk: Walk, node: Node, scope: Scope) -> None:
    walk.visit(node.child_by_field_name("value"), scope)


def _string(walk: Walk, node: Node, scope: Scope) -> None:
    if walk.source.find(b"{", node.start_byte, node.end_byte) >= 0:
        walk.visit_children(node, scope)


def _dotted_name(walk: Walk, node: Node, scope: Scope) -> None:
    """As a `case` names a class or a constant."""
    chain = ""
    for name in node.named_children[:MAX_STEPS]:
        chain = f"{chain}.{walk.text(name)}" if chain else walk.text(name)
        walk.use(name, name, "reads", chain, scope)


HANDLERS: dict[str, Handler] = {
    "identifier": _identifier,
    "attribute": _attribute,
    "call": _call,
    "keyword_argument": _keyword_argument,
    "string": _string,
    "dotted_name": _dotted_name,
}
