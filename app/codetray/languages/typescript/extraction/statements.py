"""Variable declarations, namespaces and comments."""

from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import CALL, MAX_STEPS, NOTHING
from codetray.languages.typescript.extraction.chains import (
    FUNCTIONS,
    arguments_of,
    chain_of,
    declared_value,
    unwrapped,
    value_of,
)
from codetray.languages.typescript.extraction.classes import define_class
from codetray.languages.typescript.extraction.functions import define_function, visit_body
from codetray.languages.typescript.extraction.imports import bind_loaded
from codetray.languages.typescript.extraction.patterns import bind
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.extraction.wrappers import note_aliases
from codetray.languages.typescript.marks import AMBIENT

_UNPAIRED = ("comment", "rest_pattern", "spread_element")


def _declarator(
    walker: ScriptWalker, node: Node, scope: ScriptScope, home: ScriptScope | None = None
) -> None:
    """Read one variable's declaration. `home` is where a `var` is hoisted to."""
    home = home or scope
    target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if target is None or bind_loaded(walker, node, home):
        return
    annotation = node.child_by_field_name("type")
    walker.visit(annotation, scope)
    kind = "local" if scope.is_local else "const"
    is_name = target.type == "identifier"
    if value and is_name and value.type in FUNCTIONS:
        define_function(walker, node, value, "function", target, scope, scope.visibility)
    elif value and is_name and value.type == "class":
        define_class(walker, value, scope, target)
    else:
        assigned = value_of(walker, value, scope) if value else NOTHING
        held = declared_value(walker, annotation, scope) if annotation else assigned
        for part, given in (_awaited_together(walker, target, value, scope) if value else []) or [
            (target, held)
        ]:
            bind(walker, part, node, kind, given, scope, home)
        walker.visit(value, scope)
    if value and is_name and (not scope.is_local or walker.text(target)[:1].isupper()):
        note_aliases(walker, node, kind, walker.text(target), home.index, value, scope)


def _awaited_together(
    walker: ScriptWalker, target: Node, value: Node, scope: ScriptScope
) -> list[tuple[Node, str]]:
    """Return each pattern with its value, if a declaration is like `[a, b] = await Promise.all([x, y])`."""
    if target.type != "array_pattern" or chain_of(walker, value, scope) != f"Promise.all.{CALL}":
        return []
    parts = target.named_children
    given = [one for listed in arguments_of(unwrapped(value)) for one in listed.named_children]
    is_paired = len(parts) == len(given) and not any(one.type in _UNPAIRED for one in (*parts, *given))
    return [
        (part, value_of(walker, one, scope)) for part, one in zip(parts, given, strict=False) if is_paired
    ]


def _var(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    if not scope.around:
        walker.visit_children(node, scope)
        return
    for one in node.named_children:
        if one.type == "variable_declarator":
            _declarator(walker, one, scope, scope.hoisted)
        else:
            walker.visit(one, scope)


def _namespace(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    index = scope.index
    name = walker.field_text(node, "name")
    is_quoted, body = name.startswith(("'", '"')), node.child_by_field_name("body")
    for part in [name[1:-1]] if is_quoted else name.split(".")[:MAX_STEPS]:
        index = walker.define(node, "namespace", part, index, scope.visibility)
    # Within a module, such a block only adds to a module that exists elsewhere.
    if is_quoted and body and not walker.is_module:
        walker.symbols[index].marks = AMBIENT
    visit_body(walker, body, replace(scope, index=index, source=index, visibility="module", around=()))


def _ambient(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    for part in reversed(node.named_children):
        visit_body(walker, part, replace(scope, is_ambient=True))


def _comment(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    walker.define_comment(node, scope.source)


HANDLERS: dict[str, ScriptHandler] = {
    "variable_declarator": _declarator,
    "variable_declaration": _var,
    "ambient_declaration": _ambient,
    "internal_module": _namespace,
    "module": _namespace,
    "comment": _comment,
}
