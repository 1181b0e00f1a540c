"""Calls, among them those that load a module or register a component."""

from tree_sitter import Node

from codetray.graph.facts import SUPER
from codetray.languages.typescript.extraction.chains import (
    DOTTED,
    FUNCTIONS,
    arguments_of,
    called_name,
    chain_of,
    first_child,
    loaded_module,
)
from codetray.languages.typescript.extraction.functions import define_callback
from codetray.languages.typescript.extraction.imports import load_module
from codetray.languages.typescript.extraction.options import read_options
from codetray.languages.typescript.extraction.strings import STRING_TAKERS, read_strings
from codetray.languages.typescript.extraction.uses import use_name
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.extraction.wrappers import aliased, loading_then
from codetray.languages.typescript.marks import REGISTERED, camel_case, pascal_case

# For each of Vue's ways to register something for all templates, the name that their references end in.
_REGISTRARS = {
    "component": pascal_case,
    "directive": lambda name: f"v{pascal_case(name)}",
    "filter": camel_case,
}
_TAKE_OPTIONS = frozenset({"defineComponent", "defineNuxtComponent", "createApp", "Vue"})


def _call(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    if module := loaded_module(walker, node):
        load_module(walker, node, module, scope)
        return
    called, name = node.child_by_field_name("function"), called_name(walker, node)
    if name == "then" and (loading := loading_then(walker, node)):
        _visit_callbacks(walker, node, chain_of(walker, loading, scope), scope)
    else:
        walker.visit_children(node, scope, but=called)
    if name in _REGISTRARS:
        _register(walker, node, name, scope)
    elif name in _TAKE_OPTIONS:
        _read_options(walker, node, scope)
    elif name in STRING_TAKERS:
        read_strings(walker, node, name, scope)
    # The grammar takes `await f<T>()` for a call of `await f`.
    while called and called.type in ("await_expression", "non_null_expression"):
        called = first_child(called)
    if called and called.type == "super":
        walker.use(node, called, "calls", f"{SUPER}.constructor", scope)
    elif called and loaded_module(walker, called):
        walker.visit(called, scope)
        walker.use(node, called, "calls", chain_of(walker, called, scope), scope)
    elif called:
        use_name(walker, called, "method_call" if called.type in DOTTED else "calls", scope, node)


def _visit_callbacks(walker: ScriptWalker, then: Node, module: str, scope: ScriptScope) -> None:
    """Read the arguments of `import("m").then(...)`, the first of which is given the module."""
    for position, argument in enumerate(arguments_of(then)):
        if position == 0 and argument.type in FUNCTIONS:
            define_callback(walker, argument, scope, module)
        else:
            walker.visit(argument, scope)


def _register(walker: ScriptWalker, call: Node, registrar: str, scope: ScriptScope) -> None:
    arguments = arguments_of(call)
    if len(arguments) != 2 or arguments[0].type != "string":
        return
    for chain in aliased(walker, arguments[1], scope, is_component=True):
        symbol = walker.symbols[walker.define(call, "const", REGISTERED, scope.index, value=chain)]
        symbol.hidden, symbol.marks = True, _REGISTRARS[registrar](walker.key(arguments[0]))


def _read_options(walker: ScriptWalker, call: Node, scope: ScriptScope) -> None:
    for argument in arguments_of(call)[:1]:
        if argument.type == "object":
            read_options(walker, argument, scope)


def _new(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    kind, name = node.child_by_field_name("constructor"), called_name(walker, node)
    if name in _TAKE_OPTIONS:
        _read_options(walker, node, scope)
    elif name in STRING_TAKERS:
        read_strings(walker, node, name, scope)
    walker.visit_children(node, scope, but=kind)
    use_name(walker, kind, "instantiates", scope, node)


HANDLERS: dict[str, ScriptHandler] = {"call_expression": _call, "new_expression": _new}
