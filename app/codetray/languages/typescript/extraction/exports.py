"""What a module exports, whether by `export` or as CommonJS does."""

from dataclasses import replace

from tree_sitter import Node

from codetray.graph.facts import CALL, INSTANCE, MODULE, WILDCARD, Import
from codetray.languages.typescript.extraction.chains import (
    FUNCTIONS,
    KEYS,
    NAMES,
    chain_of,
    first_child,
    function_target,
    key_of,
    loaded_module,
    value_of,
)
from codetray.languages.typescript.extraction.classes import define_class
from codetray.languages.typescript.extraction.functions import define_function
from codetray.languages.typescript.extraction.imports import says_type
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.extraction.wrappers import note_aliases, wrapped
from codetray.languages.typescript.marks import WHOLE

EXPORTS = ("module.exports", "exports")


def _export(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    public = replace(scope, visibility="public")
    tokens = {child.type for child in node.children}
    if declaration := node.child_by_field_name("declaration"):
        if "default" in tokens:
            _offer(walker, "default", walker.field_text(declaration, "name"), scope)
        if "decorator" in tokens and declaration.type.endswith("class_declaration"):
            decorators = node.children_by_field_name("decorator")
            define_class(walker, declaration, public, declaration.child_by_field_name("name"), decorators)
        else:
            walker.visit(declaration, public)
    elif "default" in tokens:
        export_value(walker, node.child_by_field_name("value"), ("default",), scope)
    elif "=" in tokens:
        export_value(walker, first_child(node), (WHOLE, "default"), scope)
    else:
        _export_names(walker, node, scope)


def _export_names(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    module = walker.field_text(node, "source").strip("'\"")
    clause = next((one for one in node.named_children if not one.is_extra), None)
    is_erased = scope.is_ambient or says_type(node)
    if clause and clause.type == "export_clause":
        for one in clause.named_children:
            if name := one.child_by_field_name("name"):
                local = walker.key(one.child_by_field_name("alias") or name)
                imported = Import(scope.index, local, module, walker.key(name), True)
                imported.type_only = is_erased or says_type(one)
                walker.bring_in(node, name, "reexports", imported)
    elif clause and module:
        alias = first_child(clause) if clause.type == "namespace_export" else None
        local = walker.key(alias) if alias else WILDCARD
        imported = Import(scope.index, local, module, "", True, type_only=is_erased)
        walker.bring_in(node, node, "reexports", imported)


def export_value(
    walker: ScriptWalker, value: Node | None, names: tuple[str, ...], scope: ScriptScope
) -> None:
    if value is None:
        return
    if module := loaded_module(walker, value):
        for name in names:
            walker.facts.imports.append(Import(MODULE, name, module, WHOLE, True))
    own_name = value.child_by_field_name("name")
    if value.type in FUNCTIONS:
        chain = walker.symbols[
            define_function(walker, value, value, "function", own_name, scope, "public")
        ].name
    elif value.type == "class":
        chain = walker.symbols[
            define_class(walker, value, replace(scope, visibility="public"), own_name)
        ].name
    else:
        walker.visit(value, scope)
        is_plain = value.type in NAMES
        if module or (walker.is_component and not is_plain):
            return
        chain = value_of(walker, value, scope) if is_plain else _wrapped_default(walker, value, scope)
    for name in names:
        _offer(walker, name, chain, scope)


def _wrapped_default(walker: ScriptWalker, value: Node, scope: ScriptScope) -> str:
    """Return the chain of a default export.

    One like `memo(Avatar)` gets a variable to lead to `Avatar`, and `new Cart()` one that is not the class.
    """
    chain, inside = value_of(walker, value, scope), wrapped(walker, value, is_component=True)
    is_made = chain.endswith((CALL, INSTANCE))
    if not (inside or is_made) or (chain.isidentifier() and len(inside) == 1):
        return chain
    walker.variables.bind(value, "const", "default", MODULE, chain, hidden=True)
    walker.shown.update((one.id, True) for one in inside if one.child_by_field_name("name"))
    if inside:
        note_aliases(walker, value, "const", "default", MODULE, value, scope)
    return "default"


def export_member(walker: ScriptWalker, node: Node, key: Node, value: Node, scope: ScriptScope) -> None:
    if value.type in FUNCTIONS or value.type == "method_definition":
        define_function(walker, node, value, "function", key, scope, "public")
    elif value.type == "class":
        define_class(walker, value, replace(scope, visibility="public"), key)
    elif value.type in NAMES or loaded_module(walker, value):
        export_value(walker, value, (walker.key(key),), scope)
    else:
        held = _exported_function(walker, value, scope) or value_of(walker, value, scope)
        index = walker.variables.bind(node, "const", walker.key(key), MODULE, held)
        walker.symbols[index].visibility = "public"
        note_aliases(walker, node, "const", walker.key(key), MODULE, value, scope)
        walker.visit(value, scope)


def _exported_function(walker: ScriptWalker, value: Node, scope: ScriptScope) -> str:
    """Return the name of the function that an expression such as `exports.add = function () {}` defines."""
    target = function_target(value)
    owner, _, name = chain_of(walker, target, scope).rpartition(".")
    return name if owner in EXPORTS else ""


def export_object(walker: ScriptWalker, literal: Node, scope: ScriptScope) -> None:
    for one in literal.named_children:
        if (key := key_of(one)).type in KEYS:
            export_member(walker, one, key, one.child_by_field_name("value") or one, scope)
        elif module := loaded_module(walker, first_child(one)):
            walker.bring_in(one, one, "reexports", Import(MODULE, WILDCARD, module, "", True))
        else:
            walker.visit(one, scope)


def _offer(walker: ScriptWalker, name: str, chain: str, scope: ScriptScope) -> None:
    if chain:
        walker.facts.imports.append(Import(scope.index, name, "", chain, True))


HANDLERS: dict[str, ScriptHandler] = {"export_statement": _export}
