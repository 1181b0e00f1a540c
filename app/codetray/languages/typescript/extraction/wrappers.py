"""What an expression stands in for: the component inside `memo(...)`, or the one that `lazy(...)` loads."""

import re

from tree_sitter import Node

from codetray.graph.facts import MAX_STEPS
from codetray.languages.typescript.extraction.chains import (
    FUNCTIONS,
    NAMES,
    arguments_of,
    called_name,
    loaded_module,
    members_of,
    result_of,
    unwrapped,
    value_of,
)
from codetray.languages.typescript.extraction.walker import ScriptScope, ScriptWalker, literal_name
from codetray.languages.typescript.marks import STAND_IN

# These give something that is used in place of their first argument.
_WRAPPER = re.compile(
    r"memo|forwardRef|observer|connect|inject(Intl)?|styled|compose|hot|markRaw|defineComponent|with[A-Z]\w*"
    r"|debounce|throttle|memoize\w*|once|cache|curry|partial|promisify|useCallback|wrap\w*|asyncHandler"
)
_COMPONENT_NAME = re.compile(r"(\w+\.)*[A-Z]\w*[a-z]\w*")
_NAMED = frozenset({*NAMES, "member_expression"})


def is_component_name(name: str) -> bool:
    return bool(_COMPONENT_NAME.fullmatch(name))


def note_aliases(
    walker: ScriptWalker, node: Node, kind: str, name: str, parent: int, value: Node, scope: ScriptScope
) -> None:
    """Give a variable that was just defined a hidden twin for each further thing that it stands in for.

    The variable keeps its own value too, so nothing that is taken from it becomes certain by a twin.
    """
    variable = walker.symbols[-1]
    is_component = name == "default" or is_component_name(name)
    if variable.name == name and (is_component or _WRAPPER.fullmatch(called_name(walker, value))):
        variable.marks = STAND_IN
    for chain in aliased(walker, value, scope, is_component=is_component):
        if (name, chain) != (variable.name, variable.value):
            twin = walker.symbols[walker.define(node, kind, name, parent, value=chain)]
            twin.hidden, twin.value_scope, twin.marks = True, scope.index, STAND_IN


def aliased(walker: ScriptWalker, value: Node, scope: ScriptScope, *, is_component: bool) -> list[str]:
    """Return the chains of what an expression stands in for."""
    chains = []
    for one in wrapped(walker, value, is_component=is_component):
        if one.type not in FUNCTIONS:
            chains.append(value_of(walker, one, scope))
        else:
            chains.append(
                walker.field_text(one, "name") if one.id in walker.shown else _lazily_loaded(walker, one)
            )
    return list(filter(None, chains))


def wrapped(walker: ScriptWalker, value: Node, *, is_component: bool) -> list[Node]:
    """Return the names and functions inside an expression's wrappers, casts and choices.

    Where the result `is_component`, any call wraps those of its arguments that are named like one.
    """
    found, pending = [], [value]
    for _ in range(MAX_STEPS):
        if not pending:
            break
        node = unwrapped(pending.pop())
        if node.type in _NAMED or node.type in FUNCTIONS or loaded_module(walker, node):
            found.append(node)
        elif node.type == "call_expression":
            pending += _wrapped_by(walker, node, is_component)
        elif node.type == "ternary_expression":
            pending += filter(None, map(node.child_by_field_name, ("consequence", "alternative")))
        elif node.type == "binary_expression" and walker.field_text(node, "operator") in ("||", "??"):
            pending += node.named_children
    return found


def loading_then(walker: ScriptWalker, call: Node) -> Node | None:
    """Return the `import()` in `import("m").then(...)`, if a call is like that."""
    called = call.child_by_field_name("function") if called_name(walker, call) == "then" else None
    loading = called.child_by_field_name("object") if called else None
    return loading if loaded_module(walker, loading) else None


def _wrapped_by(walker: ScriptWalker, call: Node, is_component: bool) -> list[Node]:
    called, name, arguments = (
        call.child_by_field_name("function"),
        called_name(walker, call),
        arguments_of(call),
    )
    receiver = called.child_by_field_name("object") if called else None
    if receiver and (name == "bind" or (name == "attrs" and receiver.type == "call_expression")):
        return [receiver]
    if called and called.type == "call_expression":
        # `connect(mapState)(Cart)` wraps what comes last, and `styled(Cart)({})` what comes first.
        name = called_name(walker, called)
        if name in ("styled", "attrs"):
            return [called]
    loaders = [members_of(walker, one).get("loader", (one, one))[1] for one in arguments[:1]]
    if any(_lazily_loaded(walker, one) for one in loaders):
        return loaders
    if _WRAPPER.fullmatch(name):
        return arguments[:1]
    return [
        one
        for one in (arguments if is_component else ())
        if one.type == "call_expression" or (one.type in _NAMED and is_component_name(walker.text(one)))
    ]


def _lazily_loaded(walker: ScriptWalker, function: Node) -> str:
    """Return the chain of the export that a function such as `() => import("m")` gives."""
    result = result_of(function) if function.type in FUNCTIONS else None
    if result is None:
        return ""
    if loaded_module(walker, result):
        return f"{literal_name(result)}.default"
    if loading := loading_then(walker, result):
        result = next(map(result_of, arguments_of(result)), None)
    if result is None:
        return ""
    export = members_of(walker, result).get("default", (result, result))[1]
    owner = export.child_by_field_name("object")
    loading = loading or (unwrapped(owner) if owner else None)
    if export.type not in _NAMED or not loading or not loaded_module(walker, loading):
        return ""
    return f"{literal_name(loading)}.{walker.field_text(export, 'property') or walker.text(export)}"
