"""Object literals."""

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, NOTHING
from codetray.languages.typescript.extraction.chains import FUNCTIONS, KEYS, key_of, value_of
from codetray.languages.typescript.extraction.functions import define_function
from codetray.languages.typescript.extraction.options import has_options, read_options
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.extraction.wrappers import is_component_name
from codetray.languages.typescript.marks import STAND_IN


def _object(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    """Read an object literal.

    Its functions are definitions. Its other members are noted only where they lead somewhere.
    """
    members = [(one, key_of(one), one.child_by_field_name("value") or one) for one in node.named_children]
    if any(value.type == "object" and has_options(walker.key(key)) for _, key, value in members):
        read_options(walker, node, scope)
    for one, key, value in members:
        is_named = key.type in KEYS
        if is_named:
            walker.use_key(key, scope)
        if value.type == "method_definition" or (is_named and value.type in FUNCTIONS):
            index = define_function(
                walker, one, value, "method", key, scope, "public", walker.hold(node, scope)
            )
            walker.symbols[index].hidden = not walker.shown.get(node.id, True)
            walker.visit(key, scope)
            continue
        if is_named and (held := value_of(walker, value, scope)) not in ("", FOREIGN, NOTHING):
            name, literal = walker.key(key), walker.hold(node, scope)
            index = walker.variables.bind(one, "field", name, literal, held, scope.index, hidden=True)
            if is_component_name(name):
                walker.symbols[index].marks = STAND_IN
        walker.visit(one, scope)


HANDLERS: dict[str, ScriptHandler] = {"object": _object}
