"""Variable declarations, namespaces and comments."""

from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import MAX_STEPS, NOTHING
from codetray.parsing.readers.ecmascript.chains import FUNCTIONS, declared_value, value_of
from codetray.parsing.readers.ecmascript.classes import define_class
from codetray.parsing.readers.ecmascript.functions import define_function
from codetray.parsing.readers.ecmascript.imports import bind_loaded
from codetray.parsing.readers.ecmascript.patterns import bind
from codetray.parsing.readers.ecmascript.walk import Handler, Scope, Walk


def _declarator(walk: Walk, node: Node, scope: Scope) -> None:
    target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if target is None or bind_loaded(walk, node, scope):
        return
    annotation = node.child_by_field_name("type")
    walk.visit(annotation, scope)
    if value and target.type == "identifier" and value.type in FUNCTIONS:
        define_function(walk, node, value, "function", target, scope, scope.visibility)
    elif value and target.type == "identifier" and value.type == "class":
        define_class(walk, value, scope, target)
    else:
        assigned = value_of(walk, value, scope) if value else NOTHING
        held = declared_value(walk, annotation, scope) if annotation else assigned
        bind(walk, target, node, _variable_kind(scope), held, scope)
        walk.visit(value, scope)


def _loop(walk: Walk, node: Node, scope: Scope) -> None:
    target = node.child_by_field_name("left") if node.child_by_field_name("kind") else None
    walk.visit_children(node, scope, but=target)
    if target:
        bind(walk, target, target, "local", "", scope)


def _catch(walk: Walk, node: Node, scope: Scope) -> None:
    walk.visit(node.child_by_field_name("body"), scope)
    if target := node.child_by_field_name("parameter"):
        bind(walk, target, target, "param", "", scope)


def _variable_kind(scope: Scope) -> str:
    return "local" if scope.is_local else "const"


def _namespace(walk: Walk, node: Node, scope: Scope) -> None:
    index = scope.index
    name = walk.field_text(node, "name")
    for part in [name.strip("'\"")] if name.startswith(("'", '"')) else name.split(".")[:MAX_STEPS]:
        index = walk.define(node, "namespace", part, index, scope.visibility)
    walk.visit(
        node.child_by_field_name("body"), replace(scope, index=index, source=index, visibility="module")
    )


def _comment(walk: Walk, node: Node, scope: Scope) -> None:
    walk.define(node, "comment", str(node.start_byte), scope.source)


HANDLERS: dict[str, Handler] = {
    "variable_declarator": _declarator,
    "for_in_statement": _loop,
    "catch_clause": _catch,
    "internal_module": _namespace,
    "module": _namespace,
    "comment": _comment,
}
