"""TypeScript's type expressions and aliases."""

from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import PART
from codetray.languages.typescript.extraction.chains import declared_value, first_child
from codetray.languages.typescript.extraction.classes import define_members
from codetray.languages.typescript.extraction.functions import declare_generics
from codetray.languages.typescript.extraction.uses import use_name
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker


def _alias(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    index = walker.declare(node, "type", node.child_by_field_name("name"), scope.index, scope.visibility)
    inner = scope.on_behalf_of(index)
    value = node.child_by_field_name("value")
    walker.visit(value, inner)
    declare_generics(walker, node, inner)
    walker.symbols[index].value = declared_value(walker, value, inner)


def _object_type(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    """Read an object type. Its members are hidden, so what they use belongs to the definition around it."""
    hidden = not walker.shown.get(node.id)
    define_members(walker, node, walker.hold(node, scope), replace(scope, keeps_source=hidden), hidden=hidden)


def _intersection(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    pending = [node]
    while pending:
        part = pending.pop()
        if part.type == "intersection_type":
            pending += reversed(part.named_children)
            continue
        if value := declared_value(walker, part, scope):
            symbol = walker.symbols[walker.define(part, "field", PART, walker.hold(node, scope), value=value)]
            symbol.hidden, symbol.value_scope = True, scope.index
        walker.visit(part, scope)


def _type_name(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    if walker.text(node) not in scope.generics:
        use_name(walker, node, "uses_type", scope)


def _generic(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    """Read a type parameter, the key of a mapped type, or what `infer` names."""
    if name := first_child(node):
        scope.generics.setdefault(walker.text(name), "")
    walker.visit_children(node, scope, but=name)


def _annotated_name(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    """Read a parameter or a tuple's element in a type, where its name refers to nothing."""
    name = node.child_by_field_name("pattern") or node.child_by_field_name("name")
    walker.visit_children(node, scope, but=name)


HANDLERS: dict[str, ScriptHandler] = {
    "type_alias_declaration": _alias,
    "object_type": _object_type,
    "intersection_type": _intersection,
    "type_identifier": _type_name,
    "nested_type_identifier": _type_name,
    "type_parameter": _generic,
    "mapped_type_clause": _generic,
    "infer_type": _generic,
    "required_parameter": _annotated_name,
    "optional_parameter": _annotated_name,
    "index_signature": _annotated_name,
    "type_predicate": _annotated_name,
}
