"""Functions, methods and callbacks."""

from tree_sitter import Node

from codetray.graph.facts import NONE, NOTHING, OBJECT, SELF, UNKNOWN
from codetray.languages.typescript.extraction.chains import declared_value, first_child, value_of
from codetray.languages.typescript.extraction.patterns import bind
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.marks import DECLARED


def define_function(
    walker: ScriptWalker,
    declaration: Node,
    function: Node,
    kind: str,
    name: Node | None,
    scope: ScriptScope,
    visibility: str,
    owner: int = NONE,
    argument: str = "",
) -> int:
    """Define a function or a method.

    `owner` is the class or the literal that it is a member of, and `argument` what its first param is given.
    """
    index = walker.declare(declaration, kind, name, scope.index if owner == NONE else owner, visibility)
    symbol = walker.symbols[index]
    if function.type == "arrow_function" or (owner != NONE and walker.symbols[owner].value != OBJECT):
        inner = scope.inside(index, scope.this)
    else:
        literal = UNKNOWN if owner == NONE else walker.symbols[owner].name
        inner = scope.inside(index, walker.receivers.get(literal, literal))
    body = function.child_by_field_name("body")
    visit_body(walker, body, inner)
    declare_generics(walker, function, inner)
    symbol.parameters = define_parameters(walker, function, inner, argument)
    accessor = next((child.type for child in function.children if child.type in ("get", "set")), None)
    symbol.is_getter = accessor is not None
    annotation = function.child_by_field_name("return_type")
    walker.visit(annotation, inner)
    if accessor == "set":
        symbol.value = NOTHING
    elif annotation:
        symbol.value, symbol.value_scope = declared_value(walker, annotation, inner), index
    elif "generator" not in function.type:
        walker.infer_result(index, inner.results)
        if body and body.type != "statement_block":
            inner.results.add(value_of(walker, body, inner))
    return index


def visit_body(walker: ScriptWalker, body: Node | None, scope: ScriptScope) -> None:
    """Queue a body whose braces open no scope beyond the one that is given."""
    if body and body.type == "statement_block":
        walker.visit_children(body, scope)
    else:
        walker.visit(body, scope)


def declare_generics(walker: ScriptWalker, declaration: Node, scope: ScriptScope) -> None:
    parameters = declaration.child_by_field_name("type_parameters")
    for one in parameters.named_children if parameters else ():
        scope.generics[walker.field_text(one, "name")] = declared_value(
            walker, one.child_by_field_name("constraint"), scope
        )
    walker.visit(parameters, scope)


def define_parameters(walker: ScriptWalker, function: Node, inner: ScriptScope, argument: str = "") -> str:
    """Define a function's parameters, and return them as its moniker lists them."""
    listed: list[str] = []
    parameters = function.child_by_field_name("parameters")
    for node in parameters.named_children if parameters else function.children_by_field_name("parameter"):
        if node.type == "comment":
            walker.visit(node, inner)
            continue
        pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
        annotation = node.child_by_field_name("type")
        # A decorator belongs to the parameter's symbol, which is the next to be defined.
        is_plain = pattern.type == "identifier" and not inner.binds(walker.text(pattern))
        for part in reversed(node.named_children) if pattern != node else ():
            if part != pattern:
                is_own = is_plain and part.type == "decorator"
                walker.visit(part, inner.on_behalf_of(len(walker.symbols)) if is_own else inner)
        value = declared_value(walker, annotation, inner)
        if pattern.type == "this":
            inner.this = value or UNKNOWN
            continue
        bind(walker, pattern, pattern, "param", value if value or listed else argument, inner)
        name = walker.text(pattern) if pattern.type == "identifier" else ""
        written = "".join(walker.text(annotation).split()).removeprefix(":") if annotation else ""
        listed.append(":".join(filter(None, (name, written))) or "_")
        is_property = any(child.type in ("accessibility_modifier", "readonly") for child in node.children)
        if is_property and inner.this == SELF:
            walker.variables.bind(pattern, "field", name, inner.owner, value, inner.index, hidden=True)
    return f"({','.join(listed)})"


def _declaration(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    define_function(walker, node, node, "function", node.child_by_field_name("name"), scope, scope.visibility)


def _signature(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    """Read a declared function, or an overload, which its implementation stands for."""
    index = len(walker.symbols)
    _declaration(walker, node, scope)
    walker.symbols[index].hidden = is_overload(walker, node)
    walker.symbols[index].marks = DECLARED if scope.is_ambient else ""


def is_overload(walker: ScriptWalker, signature: Node) -> bool:
    is_exported = signature.parent is not None and signature.parent.type == "export_statement"
    following = (signature.parent or signature if is_exported else signature).next_named_sibling
    while following and following.type in ("comment", "decorator"):
        following = following.next_named_sibling
    following = following and (following.child_by_field_name("declaration") or following)
    return following is not None and walker.field_text(following, "name") == walker.field_text(
        signature, "name"
    )


def define_callback(walker: ScriptWalker, node: Node, scope: ScriptScope, argument: str = "") -> None:
    """Read an anonymous function.

    It is a scope, but nothing that anyone looks for. Its name is the one that rules know it by.
    """
    if walker.shown.get(node.id):
        _declaration(walker, node, scope)
        return
    symbol = walker.symbols[define_function(walker, node, node, "function", None, scope, "", NONE, argument)]
    symbol.name, symbol.hidden = "__cb_{}_{}".format(*node.start_point), True


def _return(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    result = first_child(node)
    if result and (value := value_of(walker, result, scope)) != NOTHING:
        if scope.around and not scope.results:
            walker.result_scopes[scope.hoisted.index] = scope.index
        scope.results.add(value)
    walker.visit_children(node, scope)


HANDLERS: dict[str, ScriptHandler] = {
    "function_declaration": _declaration,
    "generator_function_declaration": _declaration,
    "function_signature": _signature,
    "arrow_function": define_callback,
    "function_expression": define_callback,
    "generator_function": define_callback,
    "return_statement": _return,
}
