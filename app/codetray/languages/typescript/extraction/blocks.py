"""Blocks, loops and `catch`, which keep what they declare to themselves."""

from tree_sitter import Node

from codetray.graph.facts import BLOCK, MODULE
from codetray.languages.typescript.extraction.patterns import bind
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker

_LEXICAL = frozenset({"lexical_declaration", "class_declaration"})
_MAX_DEPTH = 24  # A deeper block shares the scope around it, so that looking up a name stays cheap.


def _open(walker: ScriptWalker, node: Node, scope: ScriptScope) -> ScriptScope:
    """Return the scope of a block.

    One that exports something under a condition is part of its module, since other files look there.
    """
    is_exporting = scope.index == MODULE and walker.source.find(b"export", *node.byte_range) >= 0
    if is_exporting or len(scope.around) >= _MAX_DEPTH:
        return scope
    index = walker.define(node, BLOCK, "", scope.index)
    walker.symbols[index].hidden = True
    return scope.block(index)


def _block(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    declares = any(one.type in _LEXICAL for one in node.named_children)
    walker.visit_children(node, _open(walker, node, scope) if declares else scope)


def _switch(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    declares = any(one.type in _LEXICAL for case in node.named_children for one in case.named_children)
    walker.visit_children(node, _open(walker, node, scope) if declares else scope)


def _loop(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    keyword, target = walker.field_text(node, "kind"), node.child_by_field_name("left")
    if not keyword or target is None:
        walker.visit_children(node, scope)
        return
    inner = scope if keyword == "var" else _open(walker, node, scope)
    rows = node.child_by_field_name("right")
    walker.visit(rows, scope)
    for part in reversed(node.named_children):
        if part not in (target, rows):
            walker.visit(part, inner)
    bind(walker, target, target, "local", "", inner, scope.hoisted if keyword == "var" else inner)


def _catch(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    if target := node.child_by_field_name("parameter"):
        scope = _open(walker, node, scope)
        bind(walker, target, target, "param", "", scope)
    walker.visit(node.child_by_field_name("body"), scope)


HANDLERS: dict[str, ScriptHandler] = {
    "statement_block": _block,
    "for_statement": _block,
    "switch_body": _switch,
    "for_in_statement": _loop,
    "catch_clause": _catch,
}
