"""The references that Python expressions and annotations make."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from codetray.graph.facts import MAX_STEPS, SELF
from codetray.languages.python.extraction.chains import chain_of
from codetray.languages.python.extraction.walker import PythonHandler, PythonScope, PythonWalker

# What stands in the brackets of `Literal` is matched only to pass over it.
_DOTTED_NAME = re.compile(r"(?<=Literal)\[[^\[\]]*\]|([^\W\d]\w*(?:\.\w+)*)")


def use_name(
    walker: PythonWalker, node: Node, whole: Node, kind: str, scope: PythonScope, source: int
) -> str:
    """Refer to a name or an attribute, and read what the attribute is taken from.

    Return its chain, which is empty for any other expression.
    """
    if node.type not in ("identifier", "attribute"):
        walker.visit(node, scope)
        return ""
    chain = chain_of(walker, node, scope)
    walker.use(whole, node, kind, chain, scope, source)
    # Most attributes are taken from `self` or a local, whose reads are left out.
    owner = chain.rpartition(".")[0]
    if owner and owner != SELF and not (scope.kind == "function" and owner in scope.bound):
        walker.visit(node.child_by_field_name("object"), scope)
    return chain


def use_types(walker: PythonWalker, annotation: Node, scope: PythonScope, source: int) -> None:
    for node, is_type in _parts_of_type(walker, annotation):
        if not is_type:
            walker.visit(node, scope)
        elif node.type != "string_content":
            use_name(walker, node, node, "uses_type", scope, source)
        else:
            for chain, line, is_whole in _quoted_names(walker, node):
                if is_whole:
                    walker.use(node, node, "uses_type", chain, scope, source)
                    walker.facts.references[-1].line = line
                else:
                    walker.suggest(node, "reads", chain, scope, source=source).line = line


def suggest_quoted_types(walker: PythonWalker, expressions: Iterable[Node], scope: PythonScope) -> None:
    """Record the names in the strings of expressions that stand for types, though they are no annotations."""
    for expression in expressions:
        for node, is_type in _parts_of_type(walker, expression):
            if is_type and node.type == "string_content":
                for chain, line, is_whole in _quoted_names(walker, node):
                    walker.suggest(node, "uses_type" if is_whole else "reads", chain, scope).line = line


def _parts_of_type(walker: PythonWalker, annotation: Node) -> Iterator[tuple[Node, bool]]:
    """Yield the names, strings and values in an annotation, and whether each stands for a type."""
    pending = [annotation]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in ("identifier", "attribute", "string_content", "call"):
            yield node, kind != "call"
        elif kind in ("generic_type", "subscript"):
            head, *arguments = node.named_children
            # The strings in these two are values, not types.
            name = walker.text(head).rpartition(".")[2] if head.type != "subscript" else ""
            if name in ("Literal", "Annotated") and arguments:
                arguments = arguments[0].named_children if kind == "generic_type" else arguments
                yield from ((value, False) for value in arguments[name == "Annotated" :])
                arguments = arguments[: name == "Annotated"]
            pending += (*reversed(arguments), head)
        else:
            pending += reversed(node.named_children)


def _quoted_names(walker: PythonWalker, content: Node) -> Iterator[tuple[str, int, bool]]:
    """Yield each chain in a quoted type with its line, and whether it is whole or leads to a longer one."""
    for line, text in enumerate(walker.text(content).split("\n"), content.start_point[0] + 1):
        for name in _DOTTED_NAME.findall(text):
            steps = name.split(".")[:MAX_STEPS] if name not in ("", "None") else []
            for length in range(len(steps), 0, -1):
                yield ".".join(steps[:length]), line, length == len(steps)


def _identifier(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    name = walker.text(node)
    if name != scope.receiver and not (scope.kind == "function" and name in scope.bound):
        walker.use(node, node, "reads", name, scope)


def _attribute(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    use_name(walker, node, node, "reads", scope, scope.source)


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
    "keyword_argument": _keyword_argument,
    "string": _string,
    "dotted_name": _dotted_name,
}
