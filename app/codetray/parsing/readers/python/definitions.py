"""Python's classes, functions, type aliases and comments."""

from collections.abc import Sequence

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, NONE, NOTHING, SELF
from codetray.parsing.readers.python.chains import declared_value
from codetray.parsing.readers.python.uses import use_name, use_types
from codetray.parsing.readers.python.walk import Handler, Scope, Walk

_SPLATS = ("list_splat_pattern", "dictionary_splat_pattern")
_PARAMETERS = ("identifier", "typed_parameter", "default_parameter", "typed_default_parameter", *_SPLATS)


def _decorated(walk: Walk, node: Node, scope: Scope) -> None:
    definition = node.child_by_field_name("definition")
    if definition is None:
        walk.visit_children(node, scope)
        return
    decorators = []
    for child in node.named_children:
        if child.type == "decorator":
            decorators += child.named_children[:1]
        elif child.type == "comment":
            _comment(walk, child, scope)
    index = len(walk.symbols)
    if definition.type == "class_definition":
        _class(walk, definition, scope)
    else:
        _function(walk, definition, scope, [walk.text(one) for one in decorators])
    for decorator in decorators:
        called = decorator.child_by_field_name("function") if decorator.type == "call" else None
        walk.visit(called and decorator.child_by_field_name("arguments"), scope)
        use_name(walk, called or decorator, called or decorator, "annotates", scope, index)


def _class(walk: Walk, node: Node, scope: Scope) -> None:
    index = _define(walk, node, "class", node.child_by_field_name("name"), scope)
    _enter(walk, node, Scope(index, "class", _around(scope)))
    bases = node.child_by_field_name("superclasses")
    for base in bases.named_children if bases else ():
        generic = base.child_by_field_name("value") if base.type == "subscript" else None
        for argument in base.children_by_field_name("subscript"):
            use_types(walk, argument, scope, index)
        use_name(walk, generic or base, generic or base, "extends", scope, index)


def _function(walk: Walk, node: Node, scope: Scope, decorators: Sequence[str] = ()) -> None:
    is_async = walk.source.startswith(b"async", node.start_byte)
    kind = "method" if scope.kind == "class" else "async_function" if is_async else "function"
    index = _define(walk, node, kind, node.child_by_field_name("name"), scope)
    symbol = walk.symbols[index]
    inner = Scope(index, "function", _around(scope), scope.receiver, scope.owner)
    _enter(walk, node, inner)
    has_receiver = kind == "method" and "staticmethod" not in decorators
    symbol.parameters = f"({','.join(_parameters(walk, node, scope, inner, has_receiver))})"
    is_setter = any(one.endswith((".setter", ".deleter")) for one in decorators)
    symbol.is_getter = is_setter or any(one.endswith("property") for one in decorators)
    if annotation := node.child_by_field_name("return_type"):
        use_types(walk, annotation, scope, index)
        symbol.value = declared_value(walk.text(annotation))
        symbol.value_scope = _home_of_type(symbol.value, node, scope)
    if is_setter:
        symbol.value = NOTHING
    elif annotation is None:
        walk.infer_result(index, inner.results)


def _parameters(walk: Walk, function: Node, outer: Scope, inner: Scope, has_receiver: bool) -> list[str]:
    """Defines them, and returns them as the moniker lists them."""
    listed = []
    parameters = function.child_by_field_name("parameters")
    for node in parameters.named_children if parameters else ():
        if node.type not in _PARAMETERS:
            walk.visit(node, inner)
            continue
        name_node = node.named_children[0] if node.named_child_count else node
        is_splat = node.type in _SPLATS or name_node.type in _SPLATS
        name = walk.text(name_node).lstrip("* ")
        value, entry = "", name
        if annotation := node.child_by_field_name("type"):
            use_types(walk, annotation, outer, inner.index)
            value = declared_value(walk.text(annotation))
            entry = f"{name}:{''.join(walk.text(annotation).split())}"
        if has_receiver and not is_splat:
            inner.receiver, inner.owner, value = name, outer.index, f"{SELF}.{INSTANCE}"
        elif name == inner.receiver:
            inner.receiver = ""
        if not (has_receiver and name in ("self", "cls")):
            listed.append(entry)
        has_receiver = False
        value = FOREIGN if is_splat else value
        walk.variables.bind(node, "param", name, inner.index, value, _home_of_type(value, function, outer))
        inner.bound[name] = 0
        walk.visit(node.child_by_field_name("value"), outer)
    return listed


def _lambda(walk: Walk, node: Node, scope: Scope) -> None:
    """It is no definition, so its params count as the enclosing scope's."""
    walk.visit(node.child_by_field_name("body"), scope)
    parameters = node.child_by_field_name("parameters")
    for one in parameters.named_children if parameters else ():
        if one.type in _PARAMETERS:
            name = walk.text(one.named_children[0] if one.named_child_count else one)
            walk.variables.bind(one, "param", name, scope.index)
            scope.bound.setdefault(name, one.end_byte)
            walk.visit(one.child_by_field_name("value"), scope)


def _type_alias(walk: Walk, node: Node, scope: Scope) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    name = left.named_children[0] if left and left.named_child_count else None
    if name and name.type == "generic_type":
        name = name.named_children[0]
    # The grammar also takes `type(x).y = z` for an alias.
    if name is None or name.type != "identifier" or right is None:
        walk.visit_children(node, scope)
        return
    index = _define(walk, node, "type", name, scope)
    walk.symbols[index].value = declared_value(walk.text(right))
    use_types(walk, right, scope, index)


def _body(walk: Walk, node: Node, scope: Scope) -> None:
    walk.visit_children(node, scope)
    first = next((one for one in node.named_children if one.type != "comment"), None)
    if first and first.type == "expression_statement" and first.children[0].type == "string":
        _comment(walk, first, scope)  # A docstring.


def _comment(walk: Walk, node: Node, scope: Scope) -> None:
    walk.define(node, "comment", str(node.start_byte), scope.index)


def _define(walk: Walk, node: Node, kind: str, name_node: Node | None, scope: Scope) -> int:
    name = walk.text(name_node) if name_node else ""
    is_public = not name.startswith("_") or (name.startswith("__") and name.endswith("__"))
    visibility = "public" if is_public else "private" if name.startswith("__") else "module"
    if scope.kind == "class":
        scope.bound.setdefault(name, node.end_byte)
    return walk.define(node, kind, name, scope.index, visibility)


def _enter(walk: Walk, definition: Node, inner: Scope) -> None:
    for child in reversed(definition.named_children):
        if child.type == "block":
            _body(walk, child, inner)
        elif child.type == "comment":
            walk.visit(child, inner)


def _around(scope: Scope) -> int:
    return scope.around if scope.kind == "class" else scope.index


def _home_of_type(value: str, function: Node, outer: Scope) -> int:
    return NONE if not value or value.startswith("<") else outer.home_of(value, function.start_byte)


HANDLERS: dict[str, Handler] = {
    "module": _body,
    "decorated_definition": _decorated,
    "class_definition": _class,
    "function_definition": _function,
    "lambda": _lambda,
    "type_alias_statement": _type_alias,
    "comment": _comment,
}
