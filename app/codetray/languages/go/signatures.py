"""Writes a Go method's signature in one form, without the names of its parameters."""

import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from codetray.languages.common.typed_walker import parts, parts_of
from codetray.languages.go.marks import ANY_TYPE, NEXT, RESULTS

_NEEDLESS_SPACE = re.compile(r"(?<!\w) | (?!\w)")


def signature_of(method: Node, source: bytes, type_parameters: Container[str]) -> str:
    """Return the types of a method's parameters and results."""
    sides = ((_spelled(one, source, type_parameters) for one in side) for side in _sides(method))
    return RESULTS.join(map(NEXT.join, sides))


def _sides(function: Node) -> tuple[list[Node], list[Node]]:
    """Return a node for each parameter and for each result. `a, b int` gives its node twice."""
    result = function.child_by_field_name("result")
    results = [result] if result and result.type != "parameter_list" else list(_each(parts(result)))
    return list(_each(parts_of(function, "parameters"))), results


def _each(declarations: list[Node]) -> Iterator[Node]:
    for one in declarations:
        yield from [one] * max(len(one.children_by_field_name("name")), 1)


def _spelled(whole: Node, source: bytes, type_parameters: Container[str]) -> str:
    words: list[str] = []
    pending: list[Node | str] = [whole]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            words.append(node)
        elif len(words) + len(pending) > 200:  # Nested lists of names multiply.
            return ANY_TYPE
        elif node.child_count:
            pending += reversed(_pieces(node))
        elif not node.is_extra:
            text = source[node.start_byte : node.end_byte].decode(errors="replace")
            words.append(ANY_TYPE if text in type_parameters or text == NEXT else text)
    return _NEEDLESS_SPACE.sub("", " ".join(words)).replace("interface{}", "any")


def _pieces(node: Node) -> list[Node | str]:
    if node.type == "function_type":
        parameters, results = ([piece for one in side for piece in (one, ",")] for side in _sides(node))
        return ["func(", *parameters, ")(", *results, ")"]
    if node.type.endswith("parameter_declaration"):
        return [*["..."] * node.type.startswith("variadic"), *node.children_by_field_name("type")]
    return [*(parts(node) if node.type == "parenthesized_type" else node.children)]
