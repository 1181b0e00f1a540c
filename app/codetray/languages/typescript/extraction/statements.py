"""Variable declarations, namespaces and comments."""

from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import MAX_STEPS, NOTHING
from codetray.languages.typescript.extraction.chains import FUNCTIONS, declared_value, value_of
from codetray.languages.typescript.extraction.classes import define_class
from codetray.languages.typescript.extraction.functions import define_function
from codetray.languages.typescript.extraction.imports import bind_loaded
from codetray.languages.typescript.extraction.patterns import bind
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker


def _declarator(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if target is None or bind_loaded(walker, node, scope):
        return
    annotation = node.child_by_field_name("type")
    walker.visit(annotation, scope)
    if value and target.type == "identifier" and value.type in FUNCTIONS:
        define_function(walker, node, value, "function", target, scope, scope.visibility)
    elif value and target.type == "identifier" and value.type == "class":
        define_class(walker, value, scope, target)
    else:
        assigned = value_of(walker, value, scope) if value else NOTHING
        held = declared_value(walker, annotation, scope) if annotation else assigned
        bind(walker, target, node, _variable_kind(scope), held, scope)
        walker.visit(value, scope)


def _loop(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    target = node.child_by_field_name("left") if node.child_by_field_name("kind") else None
    walker.visit_children(node, scope, but=target)
    if target:
        bind(walker, target, target, "local", "", scope)


def _catch(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    walker.visit(node.child_by_field_name("body"), scope)
    if target := node.child_by_field_name("parameter"):
        bind(walker, target, target, "param", "", scope)


def _variable_kind(scope: ScriptScope) -> str:
    return "local" if scope.is_local else "const"


def _namespace(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    index = scope.index
    name = walker.field_text(node, "name")
    for part in [name.strip("'\"")] if name.startswith(("'", '"')) else name.split(".")[:MAX_STEPS]:
        index = walker.define(node, "namespace", part, index, scope.visibility)
    walker.visit(
        node.child_by_field_name("body"), replace(scope, index=index, source=index, visibility="module")
    )


def _comment(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    walker.define(node, "comment", str(node.start_byte), scope.source)


HANDLERS: dict[str, ScriptHandler] = {
    "variable_declarator": _declarator,
    "for_in_statement": _loop,
    "catch_clause": _catch,
    "internal_module": _namespace,
    "module": _namespace,
    "comment": _comment,
}
