"""Reading the arguments of a Python call, and the strings among them."""

from collections.abc import Iterator

from tree_sitter import Node

from codetray.languages.python.extraction.walker import PythonWalker

_NOT_POSITIONAL = ("keyword_argument", "dictionary_splat", "comment")


def callee(walker: PythonWalker, node: Node) -> str:
    """Return what a call or a decorator calls, as it is written."""
    return walker.text((node.child_by_field_name("function") if node.type == "call" else None) or node)


def positional(call: Node) -> list[Node]:
    return [one for one in _arguments(call) if one.type not in _NOT_POSITIONAL]


def keywords(walker: PythonWalker, call: Node) -> dict[str, Node]:
    """Return the value of each keyword argument."""
    named = (one.named_children for one in _arguments(call) if one.type == "keyword_argument")
    return {walker.text(parts[0]): parts[-1] for parts in named}


def strings(node: Node | None) -> Iterator[Node]:
    """Yield in order the content of each string in an expression."""
    pending = [node] if node else []
    while pending:
        node = pending.pop()
        if node.type == "string_content":
            yield node
        else:
            pending += reversed(node.named_children)


def _arguments(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return arguments.named_children if arguments and arguments.type == "argument_list" else []
