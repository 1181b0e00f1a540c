"""Python expressions and annotations, as chains."""

import re

from tree_sitter import Node

from codetray.graph.facts import CALL, FOREIGN, INSTANCE, MAX_STEPS, NOTHING, SELF, SUPER, UNKNOWN
from codetray.languages.python.extraction.walker import PythonScope, PythonWalker

_LITERALS = frozenset(
    {"string", "concatenated_string", "integer", "float", "true", "false", "list", "tuple", "set"}
    | {"dictionary", "list_comprehension", "set_comprehension", "dictionary_comprehension"}
)
_BUILT_VALUES = frozenset(
    f"{name}.{CALL}" for name in ("list", "dict", "set", "frozenset", "tuple", "str", "int", "sorted")
)
_WRAPPERS = frozenset(
    {"Optional", "Union", "Final", "ClassVar", "Required", "NotRequired", "Type", "type", "Awaitable"}
)
_VAGUE = frozenset({"Any", "object", "TypeAlias", *_WRAPPERS})
_TYPE_TOKEN = re.compile(r"(\w[\w.]*)\s*(\[?)|[\[\],]")


def chain_of(walker: PythonWalker, node: Node | None, scope: PythonScope) -> str:
    steps: list[str] = []
    first = UNKNOWN
    while node is not None and len(steps) < MAX_STEPS:
        kind = node.type
        if kind == "identifier":
            first = walker.text(node)
            if first == scope.receiver:
                first = SELF
            elif first == "super" and steps and steps[-1] == CALL:
                first = SUPER
                steps.pop()
            break
        if kind == "attribute":
            name = node.child_by_field_name("attribute")
            steps.append(walker.text(name) if name else UNKNOWN)
            node = node.child_by_field_name("object")
        elif kind == "call":
            steps.append(CALL)
            node = node.child_by_field_name("function")
        elif kind in ("await", "parenthesized_expression") and node.named_child_count:
            node = node.named_children[-1]
        else:
            first = FOREIGN if kind in _LITERALS else NOTHING if kind == "none" else UNKNOWN
            break
    return ".".join((first, *reversed(steps))) if steps else first


def value_of(walker: PythonWalker, node: Node | None, scope: PythonScope) -> str:
    """Return the chain of an expression's value, which is empty if it cannot be followed."""
    chain = chain_of(walker, node, scope)
    return "" if chain.startswith(UNKNOWN) else FOREIGN if chain in _BUILT_VALUES else chain


def declared_value(annotation: str) -> str:
    """Return the chain of the one type that an annotation leaves without `None` and wrappers.

    The annotation is read as text, so that quotes make no difference.
    """
    names = set()
    counts = [True]  # For each open bracket, whether what comes next in it is the type itself.
    openers = [""]
    for token in _TYPE_TOKEN.finditer(annotation):
        name = (token[1] or "").rpartition(".")[2]
        is_wrapper = bool(token[2]) and (name in _WRAPPERS or name == "Annotated")
        if name and counts[-1] and not is_wrapper and name != "None":
            names.add(token[1])
        if token[0].endswith("["):
            counts.append(counts[-1] and is_wrapper)
            openers.append(name)
        elif token[0] == "]" and len(counts) > 1:
            del counts[-1], openers[-1]
        elif token[0] == "," and openers[-1] == "Annotated":
            counts[-1] = False
    if len(names) != 1:
        return ""
    chain = names.pop()
    name = chain.rpartition(".")[2]
    return "" if name in _VAGUE else f"{SELF if name == 'Self' else chain}.{INSTANCE}"
