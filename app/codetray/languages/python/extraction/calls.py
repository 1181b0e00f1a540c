"""Python's calls, and the definitions that their keywords and strings name."""

import re

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, MODULE, NOTHING, SELF, UNKNOWN
from codetray.languages.python.extraction.arguments import keywords, positional, strings
from codetray.languages.python.extraction.chains import chain_of
from codetray.languages.python.extraction.fixtures import request_by_name
from codetray.languages.python.extraction.imports import offer
from codetray.languages.python.extraction.uses import suggest_quoted_types, use_name
from codetray.languages.python.extraction.walker import PythonHandler, PythonScope, PythonWalker
from codetray.languages.python.marks import ARGUMENT, COLUMN, FIELD, SEARCHES

_REQUESTS = frozenset({"usefixtures", "getfixturevalue", "lazy_fixture"})
_ADDITIONS = frozenset({"append", "extend", "insert"})
_WITH_TELLING_STRINGS = _REQUESTS | _ADDITIONS | {"cast", "TypeVar", "NewType"}

# The keywords of these functions are about their first argument.
_OF_FIRST_ARGUMENT = {
    **{f"{module}replace": FIELD for module in ("", "dataclasses.", "copy.", "structs.", "msgspec.structs.")},
    **{f"{module}evolve": FIELD for module in ("", "attr.", "attrs.")},
    **{f"{module}partial": ARGUMENT for module in ("", "functools.")},
    **dict.fromkeys(("get_object_or_404", "get_list_or_404"), COLUMN),
}
# The keywords of these methods are about their receiver.
_OF_RECEIVER = frozenset({"_replace", "model_construct", "as_view"})
_QUERIES = frozenset(
    {"filter", "exclude", "Q"}
    | {
        a + name
        for a in ("", "a")
        for name in ("create", "get", "get_or_create", "update", "update_or_create")
    }
)
# A manager, and the calls that narrow its query.
_MANAGER = re.compile(r"\.(?:objects|_default_manager)(?:\.\w+\.\(\))*$")
_HOLDS_A_CLASS = re.compile(r"_*[A-Z]|(?:\w*_)?(?:cls|klass|class|model)_*$")


def _call(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    called, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if called is None or arguments is None:
        walker.visit_children(node, scope)
        return
    if arguments.type == "argument_list":
        walker.visit_children(arguments, scope)
    else:
        walker.visit(arguments, scope)
    kind = "method_call" if called.type == "attribute" else "calls"
    chain = use_name(walker, called, node, kind, scope, scope.source)
    if chain.rpartition(".")[2] in _WITH_TELLING_STRINGS:
        read_strings(walker, node, chain, scope, scope.source)
    elif walker.source.find(b"=", arguments.start_byte, arguments.end_byte) >= 0:
        _read_keywords(walker, node, arguments, chain or _class_called(walker, called, scope), scope)


def read_strings(walker: PythonWalker, call: Node, chain: str, scope: PythonScope, source: int) -> None:
    """Record what the strings in a call of `chain` name, if it is one that takes names."""
    owner, _, name = chain.rpartition(".")
    if name in _REQUESTS:
        request_by_name(walker, call, scope, source)
    elif name in _ADDITIONS and owner == "__all__":
        offer(walker, call)
    elif name in _ADDITIONS and owner == "sys.path":
        for last in list(strings(call))[-1:]:
            walker.symbols[MODULE].marks += f" {SEARCHES}{walker.text(last).rstrip('/').rpartition('/')[2]}"
    elif name == "cast":
        suggest_quoted_types(walker, positional(call)[:1], scope)
    elif name in ("TypeVar", "NewType"):
        suggest_quoted_types(walker, [*positional(call)[1:], *keywords(walker, call).values()], scope)


def _read_keywords(walker: PythonWalker, call: Node, arguments: Node, chain: str, scope: PythonScope) -> None:
    """Record a call's keywords as tentative uses of fields, if it may make, copy or look for an object."""
    owner, mark = _subject(walker, call, chain, scope)
    if not owner or owner.startswith((FOREIGN, NOTHING)):
        return
    for argument in arguments.named_children:
        if argument.type == "keyword_argument" and (name := argument.child(0)):
            field = walker.text(name)
            if mark == COLUMN:
                field = field.partition("__")[0]  # A lookup such as `title__startswith`.
            walker.suggest(name, "reads" if mark == COLUMN else "writes", f"{owner}.{field}", scope, mark)


def _subject(walker: PythonWalker, call: Node, chain: str, scope: PythonScope) -> tuple[str, str]:
    """Return the chain of the class or object that a call's keywords are about, if any, and their mark."""
    receiver, _, name = chain.rpartition(".")
    if mark := _OF_FIRST_ARGUMENT.get(chain):
        first = positional(call)[:1]
        return chain_of(walker, first[0], scope) if first else "", mark
    if name in _OF_RECEIVER:
        return receiver, FIELD
    if name in _QUERIES:
        if manager := _MANAGER.search(receiver):
            return receiver[: manager.start()], COLUMN
        # Dictionaries and HTTP clients have methods of these names too, but they take positional arguments.
        return "" if name in ("get", "update") and positional(call) else UNKNOWN, COLUMN
    if name == "__class__" or (chain == SELF and scope.receiver != "self"):
        return receiver or SELF, ARGUMENT
    return chain if _HOLDS_A_CLASS.match(name) else "", ARGUMENT


def _class_called(walker: PythonWalker, called: Node, scope: PythonScope) -> str:
    """Return the chain of the class in `Box[int](...)` or `type(box)(...)`."""
    if called.type == "subscript":
        return chain_of(walker, called.child_by_field_name("value"), scope)
    if called.type == "call" and walker.source.startswith(b"type(", called.start_byte):
        return "".join(f"{chain_of(walker, one, scope)}.__class__" for one in positional(called)[:1])
    return ""


HANDLERS: dict[str, PythonHandler] = {"call": _call}
