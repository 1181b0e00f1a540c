"""TypeScript's type expressions and aliases."""

from tree_sitter import Node

from codetray.graph.facts import PART
from codetray.parsing.readers.ecmascript.chains import declared_value, first_child
from codetray.parsing.readers.ecmascript.classes import define_members
from codetray.parsing.readers.ecmascript.functions import declare_generics
from codetray.parsing.readers.ecmascript.uses import use_name
from codetray.parsing.readers.ecmascript.walk import Handler, Scope, Walk


def _alias(walk: Walk, node: Node, scope: Scope) -> None:
    index = walk.declare(node, "type", node.child_by_field_name("name"), scope.index, scope.visibility)
    inner = scope.on_behalf_of(index)
    value = node.child_by_field_name("value")
    walk.visit(value, inner)
    declare_generics(walk, node, inner)
    walk.symbols[index].value = declared_value(walk, value, inner)


def _object_type(walk: Walk, node: Node, scope: Scope) -> None:
    define_members(walk, node, walk.hold(node, scope), scope, hidden=True)


def _intersection(walk: Walk, node: Node, scope: Scope) -> None:
    pending = [node]
    while pending:
        part = pending.pop()
        if part.type == "intersection_type":
            pending += reversed(part.named_children)
            continue
        if value := declared_value(walk, part, scope):
            symbol = walk.symbols[walk.define(part, "field", PART, walk.hold(node, scope), value=value)]
            symbol.hidden, symbol.value_scope = True, scope.index
        walk.visit(part, scope)


def _type_name(walk: Walk, node: Node, scope: Scope) -> None:
    if walk.text(node) not in scope.generics:
        use_name(walk, node, "uses_type", scope)


def _generic(walk: Walk, node: Node, scope: Scope) -> None:
    """A type parameter, the key of a mapped type, or what `infer` names."""
    if name := first_child(node):
        scope.generics.setdefault(walk.text(name), "")
    walk.visit_children(node, scope, but=name)


def _annotated_name(walk: Walk, node: Node, scope: Scope) -> None:
    """In a type, the name of a parameter or of a tuple's element refers to nothing."""
    name = node.child_by_field_name("pattern") or node.child_by_field_name("name")
    walk.visit_children(node, scope, but=name)


HANDLERS: dict[str, Handler] = {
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
