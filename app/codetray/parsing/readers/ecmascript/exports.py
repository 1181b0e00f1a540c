"""`export`, and assignments, since CommonJS exports by them."""

from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import MODULE, SELF, WILDCARD, Import
from codetray.parsing.readers.ecmascript.chains import FUNCTIONS, NAMES, chain_of, first_child, value_of
from codetray.parsing.readers.ecmascript.classes import define_class
from codetray.parsing.readers.ecmascript.functions import define_function
from codetray.parsing.readers.ecmascript.imports import WHOLE, loaded_module
from codetray.parsing.readers.ecmascript.uses import use_name
from codetray.parsing.readers.ecmascript.walk import Handler, Scope, Walk

_EXPORTS = ("module.exports", "exports")


def _export(walk: Walk, node: Node, scope: Scope) -> None:
    public = replace(scope, visibility="public")
    tokens = {child.type for child in node.children}
    if declaration := node.child_by_field_name("declaration"):
        if "default" in tokens:
            _offer(walk, "default", walk.field_text(declaration, "name"))
        if "decorator" in tokens and declaration.type.endswith("class_declaration"):
            decorators = node.children_by_field_name("decorator")
            define_class(walk, declaration, public, declaration.child_by_field_name("name"), decorators)
        else:
            walk.visit(declaration, public)
    elif "default" in tokens:
        _export_value(walk, node.child_by_field_name("value"), ("default",), scope)
    elif "=" in tokens:
        _export_value(walk, first_child(node), (WHOLE, "default"), scope)
    else:
        _export_names(walk, node, scope)


def _export_names(walk: Walk, node: Node, scope: Scope) -> None:
    module = walk.field_text(node, "source").strip("'\"")
    clause = first_child(node)
    if clause and clause.type == "export_clause":
        for one in clause.named_children:
            if name := one.child_by_field_name("name"):
                local = walk.key(one.child_by_field_name("alias") or name)
                walk.bring_in(
                    node, name, "reexports", Import(scope.index, local, module, walk.key(name), True)
                )
    elif clause and module:
        alias = first_child(clause) if clause.type == "namespace_export" else None
        local = walk.key(alias) if alias else WILDCARD
        walk.bring_in(node, node, "reexports", Import(scope.index, local, module, "", True))


def _export_value(walk: Walk, value: Node | None, names: tuple[str, ...], scope: Scope) -> None:
    if value is None:
        return
    if module := loaded_module(walk, value):
        for name in names:
            walk.facts.imports.append(Import(MODULE, name, module, WHOLE, True))
    own_name = value.child_by_field_name("name")
    if value.type in FUNCTIONS:
        chain = walk.symbols[define_function(walk, value, value, "function", own_name, scope, "public")].name
    elif value.type == "class":
        chain = walk.symbols[define_class(walk, value, replace(scope, visibility="public"), own_name)].name
    else:
        chain = "" if module else value_of(walk, value, scope)
        walk.visit(value, scope)
    for name in names:
        _offer(walk, name, chain)


def _export_member(walk: Walk, node: Node, key: Node, value: Node, scope: Scope) -> None:
    if value.type in FUNCTIONS or value.type == "method_definition":
        define_function(walk, node, value, "function", key, scope, "public")
    elif value.type == "class":
        define_class(walk, value, replace(scope, visibility="public"), key)
    elif value.type in NAMES or loaded_module(walk, value):
        _export_value(walk, value, (walk.key(key),), scope)
    else:
        index = walk.variables.bind(node, "const", walk.key(key), MODULE, value_of(walk, value, scope))
        walk.symbols[index].visibility = "public"
        walk.visit(value, scope)


def _export_object(walk: Walk, literal: Node, scope: Scope) -> None:
    for one in literal.named_children:
        key = one.child_by_field_name("key") or one.child_by_field_name("name") or one
        if key.type in ("property_identifier", "shorthand_property_identifier", "string"):
            _export_member(walk, one, key, one.child_by_field_name("value") or one, scope)
        elif module := loaded_module(walk, first_child(one)):
            walk.bring_in(one, one, "reexports", Import(MODULE, WILDCARD, module, "", True))
        else:
            walk.visit(one, scope)


def _offer(walk: Walk, name: str, chain: str) -> None:
    if chain:
        walk.facts.imports.append(Import(MODULE, name, "", chain, True))


def _assignment(walk: Walk, node: Node, scope: Scope) -> None:
    target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if target is None or value is None:
        return
    chain = chain_of(walk, target, scope)
    owner, _, name = chain.rpartition(".")
    key = target.child_by_field_name("property")
    is_top = scope.index == MODULE
    if is_top and chain == "module.exports" and value.type == "object":
        _export_object(walk, value, scope)
    elif is_top and chain == "module.exports":
        _export_value(walk, value, (WHOLE, "default"), scope)
    elif is_top and key and owner in _EXPORTS:
        _export_member(walk, node, key, value, scope)
    elif is_top and key and value.type in FUNCTIONS:
        # As in `Cart.prototype.add = function () {}`, which only a receiver of unknown type leads to.
        define_function(walk, node, value, "method", key, scope, "public", walk.hold(node, scope))
        walk.visit(target.child_by_field_name("object"), scope)
    else:
        walk.visit(value, scope)
        if chain not in scope.bound:
            use_name(walk, target, "writes", scope)
        if owner == SELF:
            walk.variables.bind(
                target, "field", name, scope.owner, value_of(walk, value, scope), scope.index, hidden=True
            )
        elif target.type == "identifier":
            walk.variables.rebind(name, scope.index, value_of(walk, value, scope))


HANDLERS: dict[str, Handler] = {"export_statement": _export, "assignment_expression": _assignment}
