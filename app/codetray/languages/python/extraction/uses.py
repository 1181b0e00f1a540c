"""The references that Python expressions and annotations make."""

import re

from tree_sitter import Node

from codetray.graph.facts import MAX_STEPS, SELF
from codetray.languages.python.extraction.chains import chain_of
from codetray.languages.python.extraction.walker import PythonHandler, PythonScope, PythonWalker

_DOTTED_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")


def use_name(
    walker: PythonWalker, node: Node, whole: Node, kind: str, scope: PythonScope, source: int
) -> None:
    """Refer to a name or an attribute, and read what the attribute is taken from."""
    if node.type not in ("identifier", "attribute"):
        walker.visit(node, scope)
        return
    chain = chain_of(walker, node, scope)
    walker.use(whole, node, kind, chain, scope, source)
    # Most attributes are taken from `self` or a local, whose reads are left out.
    owner = chain.rpartition(".")[0]
    if owner and owner != SELF and not (scope.kind == "function" and owner in scope.bound):
        walker.visit(node.child_by_field_name("object"), scope)


def use_types(walker: PythonWalker, annotation: Node, scope: PythonScope, source: int) -> None:
    pending = [annotation]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in ("identifier", "attribute"):
            use_name(walker, node, node, "uses_type", scope, source)
        elif kind == "string_content":
            for name in _DOTTED_NAME.findall(walker.text(node)):
                if name != "None":
                    walker.use(node, node, "uses_type", name, scope, source)
        elif kind == "call":
            walker.visit(node, scope)
        elif kind in ("generic_type", "subscript"):
            head, *arguments = node.named_children
            # The strings in these two are values, not types.
            name = walker.text(head).rpartition(".")[2] if head.type != "subscript" else ""
            if name in ("Literal", "Annotated") and arguments:
                arguments = arguments[0].named_children if kind == "generic_type" else arguments
                for value in arguments[name == "Annotated" :]:
                    walker.visit(value, scope)
                arguments = arguments[: name == "Annotated"]
            pending += (*reversed(arguments), head)
        else:
            pending += reversed(node.named_children)


def _identifier(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    name = walker.text(node)
    if name != scope.receiver and not (scope.kind == "function" and name in scope.bound):
        walker.use(node, node, "reads", name, scope)


def _attribute(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    use_name(walker, node, node, "reads", scope, scope.index)


def _call(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    walker.visit(node.child_by_field_name("arguments"), scope)
    if called := node.child_by_field_name("function"):
        kind = "method_call" if called.type == "attribute" else "calls"
        use_name(walker, called, node, kind, scope, scope.index)


def _keyword_argument(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    walker.visit(node.child_by_field_name("value"), scope)


def _string(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    if walker.source.find(b"{", node.start_byte, node.end_byte) >= 0:
        walker.visit_children(node, scope)


def _dotted_name(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    """Refer to the class or the constant that a `case` names."""
    chain = ""
    for name in node.named_children[:MAX_STEPS]:
        chain = f"{chain}.{walker.text(name)}" if chain else walker.text(name)
        walker.use(name, name, "reads", chain, scope)


HANDLERS: dict[str, PythonHandler] = {
    "identifier": _identifier,
    "attribute": _attribute,
    "call": _call,
    "keyword_argument": _keyword_argument,
    "string": _string,
    "dotted_name": _dotted_name,
}
