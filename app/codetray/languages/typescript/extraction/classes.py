"""The things that have members: classes, interfaces and enums."""

from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import NOTHING, SELF
from codetray.languages.typescript.extraction.chains import declared_value, value_of
from codetray.languages.typescript.extraction.functions import declare_generics, define_function, is_overload
from codetray.languages.typescript.extraction.uses import use_name
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.marks import SIGNATURE, STATIC

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_CLAUSES = {"extends_clause": "extends", "extends_type_clause": "extends", "implements_clause": "implements"}


def define_class(
    walker: ScriptWalker, node: Node, scope: ScriptScope, name: Node | None, decorators: Sequence[Node] = ()
) -> int:
    kind = "interface" if node.type == "interface_declaration" else "class"
    index = walker.declare(node, kind, name, scope.index, scope.visibility)
    outside = scope.on_behalf_of(index)
    declare_generics(walker, node, outside)
    for part in (*decorators, *node.named_children):
        if part.type == "decorator":
            walker.visit(part, outside)
        elif part.type in ("class_heritage", "extends_type_clause"):
            for clause in part.named_children if part.type == "class_heritage" else [part]:
                # JavaScript's grammar has the base itself where TypeScript's has a clause.
                for base in clause.named_children if clause.type in _CLAUSES else [clause]:
                    _use_base(walker, base, _CLAUSES.get(clause.type, "extends"), outside)
    if body := node.child_by_field_name("body"):
        define_members(walker, body, index, replace(outside, this=SELF, owner=index))
    return index


def _use_base(walker: ScriptWalker, base: Node, kind: str, scope: ScriptScope) -> None:
    if base.type == "generic_type":
        walker.visit(base.child_by_field_name("type_arguments"), scope)
        base = base.child_by_field_name("name") or base
    use_name(walker, base, kind, scope)


def define_members(
    walker: ScriptWalker, body: Node, owner: int, scope: ScriptScope, *, hidden: bool = False
) -> None:
    decorators = []
    for node in body.named_children:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
        if node.type == "decorator":
            decorators.append(node)
        elif name and (node.type in _METHODS or node.type in _FIELDS):
            index = _member(walker, node, name, owner, scope)
            walker.symbols[index].hidden = hidden or (
                node.type == "method_signature" and is_overload(walker, node)
            )
            if body.type != "class_body":
                walker.symbols[index].marks = SIGNATURE
            elif any(child.type in ("static", "static get") for child in node.children):
                walker.symbols[index].marks = STATIC
            for decorator in (*decorators, *node.children_by_field_name("decorator")):
                walker.visit(decorator, scope.on_behalf_of(index))
            decorators.clear()
        else:
            walker.visit(node, scope.inside(owner, SELF) if node.type == "class_static_block" else scope)


def _member(walker: ScriptWalker, node: Node, name: Node, owner: int, scope: ScriptScope) -> int:
    modifiers = (
        walker.text(child) for child in node.named_children if child.type == "accessibility_modifier"
    )
    visibility = next(modifiers, "public")
    walker.visit(name, scope)
    if node.type in _METHODS:
        kind = "constructor" if walker.text(name) == "constructor" else "method"
        return define_function(walker, node, node, kind, name, scope, visibility, owner)
    index = walker.declare(node, "field", name, owner, visibility)
    inner = scope.inside(index, scope.this)
    annotation, value = node.child_by_field_name("type"), node.child_by_field_name("value")
    assigned = value_of(walker, value, inner) if value else NOTHING
    symbol = walker.symbols[index]
    symbol.value, symbol.value_scope = (
        declared_value(walker, annotation, inner) if annotation else assigned,
        index,
    )
    walker.visit(value, inner)
    walker.visit(annotation, inner)
    return index


def _class(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    name = node.child_by_field_name("name")
    symbol = walker.symbols[define_class(walker, node, scope, name)]
    if name is None:
        symbol.name = "__class_{}_{}".format(*node.start_point)


def _enum(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    index = walker.declare(node, "enum", node.child_by_field_name("name"), scope.index, scope.visibility)
    inner = scope.inside(index, scope.this)
    body = node.child_by_field_name("body")
    for one in body.named_children if body else ():
        if one.type != "comment":
            walker.declare(one, "enum_constant", one.child_by_field_name("name") or one, index, "")
        walker.visit(one, inner)


HANDLERS: dict[str, ScriptHandler] = {
    "class_declaration": _class,
    "abstract_class_declaration": _class,
    "class": _class,
    "interface_declaration": _class,
    "enum_declaration": _enum,
}
