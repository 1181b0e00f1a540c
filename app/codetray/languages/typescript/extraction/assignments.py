"""Assignments, by which scripts also export things and give objects their methods."""

from tree_sitter import Node

from codetray.graph.facts import MODULE, SELF
from codetray.languages.typescript.extraction.chains import (
    FUNCTIONS,
    chain_of,
    function_target,
    unwrapped,
    value_of,
)
from codetray.languages.typescript.extraction.exports import (
    EXPORTS,
    export_member,
    export_object,
    export_value,
)
from codetray.languages.typescript.extraction.functions import define_function
from codetray.languages.typescript.extraction.patterns import assign
from codetray.languages.typescript.extraction.uses import use_name
from codetray.languages.typescript.extraction.walker import (
    ScriptHandler,
    ScriptScope,
    ScriptWalker,
    literal_name,
)
from codetray.languages.typescript.extraction.wrappers import aliased, is_component_name
from codetray.languages.typescript.marks import GLOBAL, STAND_IN, WHOLE
from codetray.languages.typescript.runtime import GLOBAL_OBJECTS


def _assignment(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if target is None or value is None:
        return
    chain = chain_of(walker, target, scope)
    owner, _, name = chain.rpartition(".")
    key = target.child_by_field_name("property")
    is_top = scope.index == MODULE
    is_defining = is_top or owner.endswith(".prototype")
    if is_top and chain == "module.exports" and value.type == "object":
        export_object(walker, value, scope)
    elif is_top and chain == "module.exports":
        export_value(walker, value, (WHOLE, "default"), scope)
    elif is_top and key and owner in EXPORTS:
        export_member(walker, node, key, value, scope)
    elif target.type == "object_pattern":
        walker.visit(value, scope)
        assign(walker, target, value_of(walker, value, scope), scope)
    elif key and _add_member(walker, node, key, value, scope, is_defining):
        walker.visit(target.child_by_field_name("object"), scope)
    else:
        walker.visit(value, scope)
        if not scope.binds(chain):
            use_name(walker, target, "writes", scope)
        if owner == SELF:
            held = value_of(walker, value, scope)
            walker.variables.bind(target, "field", name, scope.owner, held, scope.index, hidden=True)
        elif target.type == "identifier":
            walker.variables.rebind(name, scope.index, value_of(walker, value, scope))


def _add_member(
    walker: ScriptWalker, node: Node, key: Node, value: Node, scope: ScriptScope, is_defining: bool
) -> bool:
    """Note what `Cart.prototype.add = ...` adds to an object, and return whether that is a definition.

    Only a receiver of unknown type leads to such a member, or the bare name of a global one.
    """
    marks = GLOBAL if _is_global(walker, node.child_by_field_name("left")) else ""
    if is_defining and value.type in FUNCTIONS:
        index = define_function(walker, node, value, "method", key, scope, "public", walker.hold(node, scope))
        walker.symbols[index].marks = marks
        return True
    method = function_target(value) if is_defining else None
    if method and method.parent and (first_name := walker.field_text(method, "property")):
        symbol = walker.symbols[walker.declare(node, "field", key, walker.hold(node, scope), "public")]
        symbol.value = f"{literal_name(method.parent)}.{first_name}"
        symbol.value_scope, symbol.marks = scope.index, marks or STAND_IN
        walker.visit(value, scope)
        return True
    name = walker.text(key)
    is_component = is_component_name(name)
    for chain in aliased(walker, value, scope, is_component=is_component) if is_defining or marks else ():
        index = walker.variables.bind(
            node, "field", name, walker.hold(node, scope), chain, scope.index, hidden=True
        )
        walker.symbols[index].marks = marks or (STAND_IN if is_component else "")
    return False


def _is_global(walker: ScriptWalker, target: Node | None) -> bool:
    owner = target.child_by_field_name("object") if target else None
    return owner is not None and walker.text(unwrapped(owner)) in (*GLOBAL_OBJECTS, "self")


HANDLERS: dict[str, ScriptHandler] = {"assignment_expression": _assignment}
