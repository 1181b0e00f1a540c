"""Python's classes, functions, type aliases and comments."""

from collections.abc import Sequence

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, NONE, NOTHING, SELF
from codetray.languages.python.extraction.calls import read_strings
from codetray.languages.python.extraction.chains import declared_value
from codetray.languages.python.extraction.fixtures import inject, mark_fixture, requested, yielded_type
from codetray.languages.python.extraction.uses import use_name, use_types
from codetray.languages.python.extraction.walker import PythonHandler, PythonScope, PythonWalker

_SPLATS = ("list_splat_pattern", "dictionary_splat_pattern")
_PARAMETERS = ("identifier", "typed_parameter", "default_parameter", "typed_default_parameter", *_SPLATS)


def _decorated(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    definition = node.child_by_field_name("definition")
    if definition is None:
        walker.visit_children(node, scope)
        return
    decorators = []
    for child in node.named_children:
        if child.type == "decorator":
            decorators += child.named_children[:1]
        elif child.type == "comment":
            _comment(walker, child, scope)
    index = len(walker.symbols)
    if definition.type == "class_definition":
        _class(walker, definition, scope, decorators)
    else:
        _function(walker, definition, scope, decorators)
    for decorator in decorators:
        called = decorator.child_by_field_name("function") if decorator.type == "call" else None
        walker.visit(called and decorator.child_by_field_name("arguments"), scope)
        chain = use_name(walker, called or decorator, called or decorator, "annotates", scope, index)
        read_strings(walker, decorator, chain, scope, index)


def _class(walker: PythonWalker, node: Node, scope: PythonScope, decorators: Sequence[Node] = ()) -> None:
    index = _define(walker, node, "class", node.child_by_field_name("name"), scope)
    inner = _scope_of(index, "class", scope)
    inner.test_marks = (*decorators, *scope.test_marks)
    _enter(walker, node, inner)
    bases = node.child_by_field_name("superclasses")
    for base in bases.named_children if bases else ():
        generic = base.child_by_field_name("value") if base.type == "subscript" else None
        for argument in base.children_by_field_name("subscript"):
            use_types(walker, argument, scope, index)
        use_name(walker, generic or base, generic or base, "extends", scope, index)


def _function(walker: PythonWalker, node: Node, scope: PythonScope, decorators: Sequence[Node] = ()) -> None:
    is_async = walker.source.startswith(b"async", node.start_byte)
    kind = "method" if scope.kind == "class" else "async_function" if is_async else "function"
    index = _define(walker, node, kind, node.child_by_field_name("name"), scope)
    symbol = walker.symbols[index]
    inner = _scope_of(index, "function", scope)
    inner.receiver, inner.owner = scope.receiver, scope.owner
    _enter(walker, node, inner)
    written = [walker.text(one) for one in decorators]
    for decorator in decorators:
        mark_fixture(walker, index, decorator, scope)
    has_receiver = kind == "method" and "staticmethod" not in written
    listed, required = _parameters(walker, node, scope, inner, has_receiver)
    symbol.parameters = f"({','.join(listed)})"
    if required and (symbol.marks or (symbol.name.startswith("test") and scope.kind != "function")):
        names = requested(walker, list(required), decorators, scope)
        inject(walker, {name: required[name] for name in names}, inner)
    is_setter = any(one.endswith((".setter", ".deleter")) for one in written)
    symbol.is_getter = is_setter or any(one.endswith("property") for one in written)
    if annotation := node.child_by_field_name("return_type"):
        use_types(walker, annotation, scope, index)
        result = walker.text(annotation)
        if has_receiver and result == _receiver_annotation(walker, node):
            result = "Self"  # This is how it was written before Python had `Self`: `def copy(self: T) -> T`.
        symbol.value = declared_value(yielded_type(result) if symbol.marks else result)
        symbol.value_scope = _home_of_type(symbol.value, node, scope)
    if is_setter:
        symbol.value = NOTHING
    elif annotation is None:
        walker.infer_result(index, inner.results)


def _receiver_annotation(walker: PythonWalker, function: Node) -> str | None:
    parameters = function.child_by_field_name("parameters")
    first = parameters.named_child(0) if parameters and parameters.named_child_count else None
    annotation = first and first.child_by_field_name("type")
    return walker.text(annotation) if annotation else None


def _parameters(
    walker: PythonWalker, function: Node, outer: PythonScope, inner: PythonScope, has_receiver: bool
) -> tuple[list[str], dict[str, Node]]:
    """Define a function's parameters.

    Return them as its moniker lists them, and the names of those that a caller must pass.
    """
    listed, required = [], {}
    parameters = function.child_by_field_name("parameters")
    for node in parameters.named_children if parameters else ():
        if node.type not in _PARAMETERS:
            walker.visit(node, inner)
            continue
        name_node = node.named_children[0] if node.named_child_count else node
        is_splat = node.type in _SPLATS or name_node.type in _SPLATS
        name = walker.text(name_node).lstrip("* ")
        value, entry = "", name
        if annotation := node.child_by_field_name("type"):
            use_types(walker, annotation, outer, inner.source)
            value = declared_value(walker.text(annotation))
            entry = f"{name}:{''.join(walker.text(annotation).split())}"
        if has_receiver and not is_splat:
            inner.receiver, inner.owner, value = name, outer.index, f"{SELF}.{INSTANCE}"
        elif name == inner.receiver:
            inner.receiver = ""
        if not (has_receiver and name in ("self", "cls")):
            listed.append(entry)
        if default := node.child_by_field_name("value"):
            walker.visit(default, outer)
        elif not (has_receiver or is_splat):
            required[name] = name_node
        has_receiver = False
        value = FOREIGN if is_splat else value
        walker.variables.bind(node, "param", name, inner.index, value, _home_of_type(value, function, outer))
        inner.bound[name] = 0
    return listed, required


def _lambda(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    inner = walker.open_block(node, scope)
    walker.visit(node.child_by_field_name("body"), inner)
    _parameters(walker, node, scope, inner, has_receiver=False)


def _type_alias(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    name = left.named_children[0] if left and left.named_child_count else None
    if name and name.type == "generic_type":
        name = name.named_children[0]
    # The grammar also takes `type(x).y = z` for an alias.
    if name is None or name.type != "identifier" or right is None:
        walker.visit_children(node, scope)
        return
    index = _define(walker, node, "type", name, scope)
    walker.symbols[index].value = declared_value(walker.text(right))
    use_types(walker, right, scope, index)


def _body(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    walker.visit_children(node, scope)
    first = next((one for one in node.named_children if one.type != "comment"), None)
    if first and first.type == "expression_statement" and first.children[0].type == "string":
        walker.define(first, "comment", str(first.start_byte), scope.source)  # A docstring.


def _comment(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    walker.define_comment(node, scope.source)


def _define(walker: PythonWalker, node: Node, kind: str, name_node: Node | None, scope: PythonScope) -> int:
    name = walker.text(name_node) if name_node else ""
    is_public = not name.startswith("_") or (name.startswith("__") and name.endswith("__"))
    visibility = "public" if is_public else "private" if name.startswith("__") else "module"
    if scope.kind == "class":
        scope.bound.setdefault(name, node.end_byte)
    return walker.define(node, kind, name, scope.index, visibility)


def _enter(walker: PythonWalker, definition: Node, inner: PythonScope) -> None:
    for child in reversed(definition.named_children):
        if child.type == "block":
            _body(walker, child, inner)
        elif child.type == "comment":
            walker.visit(child, inner)
        elif child.type == "type_parameter":
            for parameter in (part for one in child.named_children for part in one.named_children):
                if parameter.type == "constrained_type":
                    use_types(walker, parameter.named_children[-1], inner, inner.index)


def _scope_of(definition: int, kind: str, outer: PythonScope) -> PythonScope:
    inner = PythonScope(definition, definition, kind, outer.around_inner)
    if outer.injected:
        inner.injected = {name: test for name, test in outer.injected.items() if name not in outer.bound}
    return inner


def _home_of_type(value: str, function: Node, outer: PythonScope) -> int:
    return NONE if not value or value.startswith("<") else outer.home_of(value, function.start_byte)


HANDLERS: dict[str, PythonHandler] = {
    "module": _body,
    "decorated_definition": _decorated,
    "class_definition": _class,
    "function_definition": _function,
    "lambda": _lambda,
    "type_alias_statement": _type_alias,
    "comment": _comment,
}
