"""Binding the names in a pattern. Taking an object apart reads its members."""

from tree_sitter import Node

from codetray.graph.facts import MAX_STEPS, NOTHING, UNKNOWN
from codetray.languages.typescript.extraction.walker import ScriptScope, ScriptWalker
from codetray.languages.typescript.marks import DECLARED

_SHORTHAND = "shorthand_property_identifier_pattern"


def bind(
    walker: ScriptWalker,
    pattern: Node,
    declaration: Node,
    kind: str,
    value: str,
    scope: ScriptScope,
    home: ScriptScope | None = None,
) -> None:
    """Define the names in a pattern. They belong to `home`, if that is not the scope that it stands in."""
    home = home or scope
    pending = [(pattern, value)]
    while pending:
        node, value = pending.pop()
        if node.type in ("identifier", _SHORTHAND):
            name = walker.text(node)
            held = _member(walker, node, value, scope) if node.type == _SHORTHAND else value
            symbol = walker.symbols[
                walker.variables.bind(declaration, kind, name, home.index, held, scope.index)
            ]
            if (
                line := node.start_point[0] + 1
            ) != symbol.start_line and symbol.start == declaration.start_byte:
                symbol.name_line = line
            if kind == "const":
                symbol.visibility = scope.visibility
                symbol.marks = DECLARED if scope.is_ambient else symbol.marks
            elif scope.is_local:
                home.bound.add(name)
        elif node.type == "pair_pattern":
            key, inner = node.child_by_field_name("key"), node.child_by_field_name("value")
            walker.visit(key, scope)
            is_named = key is not None and key.type == "property_identifier"
            pending += (
                [(inner, _member(walker, key, value, scope) if key and is_named else "")] if inner else []
            )
        elif left := node.child_by_field_name("left"):
            walker.visit(node.child_by_field_name("right"), scope)
            pending.append((left, value))
        elif node.type in ("object_pattern", "array_pattern", "rest_pattern"):
            held = value if node.type == "object_pattern" else ""
            pending += ((part, held) for part in reversed(node.named_children))
        else:
            walker.visit(node, scope)


def assign(walker: ScriptWalker, pattern: Node, value: str, scope: ScriptScope) -> None:
    """Read an object pattern that gives new values to existing variables."""
    for part in pattern.named_children:
        key, target = part.child_by_field_name("key") or part, part.child_by_field_name("value") or part
        if key.type not in (_SHORTHAND, "property_identifier"):
            walker.visit(part, scope)
            continue
        held, name = _member(walker, key, value, scope), walker.text(target)
        if target.type not in ("identifier", _SHORTHAND):
            walker.visit(target, scope)
            continue
        walker.variables.rebind(name, scope.index, held)
        if not scope.binds(name):
            walker.use(target, target, "writes", name, scope)


def _member(walker: ScriptWalker, key: Node, owner: str, scope: ScriptScope) -> str:
    is_known = owner not in ("", NOTHING) and owner.count(".") < MAX_STEPS
    chain = f"{owner if is_known else UNKNOWN}.{walker.text(key)}"
    walker.use(key, key, "reads", chain, scope)
    return chain
