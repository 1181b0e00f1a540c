"""What has members: classes, interfaces, enums and object literals."""

from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, NOTHING, SELF
from codetray.parsing.readers.ecmascript.chains import FUNCTIONS, declared_value, value_of
from codetray.parsing.readers.ecmascript.functions import declare_generics, define_function, is_overload
from codetray.parsing.readers.ecmascript.uses import use_name
from codetray.parsing.readers.ecmascript.walk import Handler, Scope, Walk

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_CLAUSES = {"extends_clause": "extends", "extends_type_clause": "extends", "implements_clause": "implements"}


def define_class(
    walk: Walk, node: Node, scope: Scope, name: Node | None, decorators: Sequence[Node] = ()
) -> int:
    kind = "interface" if node.type == "interface_declaration" else "class"
    index = walk.declare(node, kind, name, scope.index, scope.visibility)
    outside = scope.on_behalf_of(index)
    declare_generics(walk, node, outside)
    for part in (*decorators, *node.named_children):
        if part.type == "decorator":
            walk.visit(part, outside)
        elif part.type in ("class_heritage", "extends_type_clause"):
            for clause in part.named_children if part.type == "class_heritage" else [part]:
                # JavaScript's grammar has the base itself where TypeScript's has a clause.
                for base in clause.named_children if clause.type in _CLAUSES else [clause]:
                    _use_base(walk, base, _CLAUSES.get(clause.type, "extends"), outside)
    if body := node.child_by_field_name("body"):
        define_members(walk, body, index, replace(outside, this=SELF, owner=index))
    return index


def _use_base(walk: Walk, base: Node, kind: str, scope: Scope) -> None:
    if base.type == "generic_type":
        walk.visit(base.child_by_field_name("type_arguments"), scope)
        base = base.child_by_field_name("name") or base
    use_name(walk, base, kind, scope)


def define_members(walk: Walk, body: Node, owner: int, scope: Scope, *, hidden: bool = False) -> None:
    decorators = []
    for node in body.named_children:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
        if node.type == "decorator":
            decorators.append(node)
        elif name and (node.type in _METHODS or node.type in _FIELDS):
            index = _member(walk, node, name, owner, scope)
            walk.symbols[index].hidden = hidden or (
                node.type == "method_signature" and is_overload(walk, node)
            )
            for decorator in (*decorators, *node.children_by_field_name("decorator")):
                walk.visit(decorator, scope.on_behalf_of(index))
            decorators.clear()
        else:
            walk.visit(node, scope.inside(owner, SELF) if node.type == "class_static_block" else scope)


def _member(walk: Walk, node: Node, name: Node, owner: int, scope: Scope) -> int:
    modifiers = (walk.text(child) for child in node.named_children if child.type == "accessibility_modifier")
    visibility = next(modifiers, "public")
    walk.visit(name, scope)
    if node.type in _METHODS:
        kind = "constructor" if walk.text(name) == "constructor" else "method"
        return define_function(walk, node, node, kind, name, scope, visibility, owner)
    index = walk.declare(node, "field", name, owner, visibility)
    inner = scope.inside(index, scope.this)
    annotation, value = node.child_by_field_name("type"), node.child_by_field_name("value")
    assigned = value_of(walk, value, inner) if value else NOTHING
    symbol = walk.symbols[index]
    symbol.value, symbol.value_scope = (
        declared_value(walk, annotation, inner) if annotation else assigned,
        index,
    )
    walk.visit(value, inner)
    walk.visit(annotation, inner)
    return index


def _class(walk: Walk, node: Node, scope: Scope) -> None:
    name = node.child_by_field_name("name")
    symbol = walk.symbols[define_class(walk, node, scope, name)]
    if name is None:
        symbol.name = "__class_{}_{}".format(*node.start_point)


def _enum(walk: Walk, node: Node, scope: Scope) -> None:
    index = walk.declare(node, "enum", node.child_by_field_name("name"), scope.index, scope.visibility)
    inner = scope.inside(index, scope.this)
    body = node.child_by_field_name("body")
    for one in body.named_children if body else ():
        if one.type != "comment":
            walk.declare(one, "enum_constant", one.child_by_field_name("name") or one, index, "")
        walk.visit(one, inner)


def _object(walk: Walk, node: Node, scope: Scope) -> None:
    """Its functions are definitions. Its other members are noted only where they lead somewhere."""
    for one in node.named_children:
        key = one.child_by_field_name("key") or one.child_by_field_name("name") or one
        value = one.child_by_field_name("value") or one
        is_named = key.type in ("property_identifier", "shorthand_property_identifier", "string")
        if value.type == "method_definition" or (is_named and value.type in FUNCTIONS):
            define_function(walk, one, value, "method", key, scope, "public", walk.hold(node, scope))
            walk.visit(key, scope)
            continue
        if is_named and (held := value_of(walk, value, scope)) not in ("", FOREIGN, NOTHING):
            walk.variables.bind(
                one, "field", walk.key(key), walk.hold(node, scope), held, scope.index, hidden=True
            )
        walk.visit(one, scope)


HANDLERS: dict[str, Handler] = {
    "class_declaration": _class,
    "abstract_class_declaration": _class,
    "class": _class,
    "interface_declaration": _class,
    "enum_declaration": _enum,
    "object": _object,
}
