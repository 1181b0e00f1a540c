"""The strings that name a member, a store's action or a file. Rules see none of these uses."""

from tree_sitter import Node

from codetray.graph.facts import MODULE, UNKNOWN, Import
from codetray.languages.typescript.extraction.chains import arguments_of, chain_of, declared_value
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.marks import ACTION

_SENDERS = ("dispatch", "commit")
_MAPPERS = ("mapActions", "mapGetters", "mapMutations", "mapState", "mapWritableState")
STRING_TAKERS = frozenset({*_SENDERS, *_MAPPERS, "URL", "resolve"})


def read_strings(walker: ScriptWalker, call: Node, name: str, scope: ScriptScope) -> None:
    """Read the strings that are given to one of `STRING_TAKERS`."""
    arguments = arguments_of(call)
    if not arguments:
        return
    if name in _SENDERS:
        _use_action(walker, arguments[0], scope)
    elif name in _MAPPERS:
        for one in arguments[-1].named_children:
            _use_action(walker, one.child_by_field_name("value") or one, scope)
    elif path := _located_file(walker, call, arguments):
        walker.load(call, arguments[0], "imports_module", Import(MODULE, "", path), scope)
        walker.facts.tentative.append(walker.facts.references.pop())


def _located_file(walker: ScriptWalker, call: Node, arguments: list[Node]) -> str:
    """Return the path in `require.resolve(path)`, or that of a script in `new URL(path, import.meta.url)`."""
    path = walker.key(arguments[0]) if arguments[0].type == "string" else ""
    if walker.source.startswith((b"require.resolve(", b"import.meta.resolve("), call.start_byte):
        return path
    is_relative = walker.source.startswith(b"import.meta.url", arguments[-1].start_byte)
    return path if is_relative and path.endswith((".js", ".mjs", ".ts")) else ""


def _use_action(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    if node.type == "string" and (name := walker.key(node).rpartition("/")[2]).isidentifier():
        walker.use_tentatively(node, f"{UNKNOWN}.{name}", scope, ACTION)


def _subscript(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    """Read `cart["total"]`, or the type `Cart["total"]`."""
    walker.visit_children(node, scope)
    parts = node.named_children or [node]
    owner, key = parts[0], parts[-1]
    is_string = key.type in ("string", "literal_type") and walker.text(key).startswith(("'", '"'))
    if is_string and (name := walker.key(key)).isidentifier():
        follow = declared_value if node.type == "lookup_type" else chain_of
        walker.use_tentatively(key, f"{follow(walker, owner, scope) or UNKNOWN}.{name}", scope)


HANDLERS: dict[str, ScriptHandler] = {"subscript_expression": _subscript, "lookup_type": _subscript}
