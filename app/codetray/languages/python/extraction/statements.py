"""Python's ways of binding a variable, and of giving a function its result."""

from tree_sitter import Node

from codetray.graph.facts import CALL, MODULE, NOTHING, SELF
from codetray.languages.python.extraction.chains import chain_of, declared_value, value_of
from codetray.languages.python.extraction.imports import offer
from codetray.languages.python.extraction.uses import use_name, use_types
from codetray.languages.python.extraction.walker import PythonHandler, PythonScope, PythonWalker

_PATTERNS = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target"}
    | {"tuple", "list", "list_splat", "parenthesized_expression"}
)


def _bind(walker: PythonWalker, target: Node | None, value: str, statement: Node, scope: PythonScope) -> None:
    pending = [(target, value)] if target else []
    while pending:
        node, value = pending.pop()
        if node.type == "identifier":
            _bind_name(walker, node, value, statement, scope)
        elif node.type == "attribute":
            use_name(walker, node, node, "writes", scope, scope.index)
            receiver, _, name = chain_of(walker, node, scope).rpartition(".")
            if receiver == SELF:
                walker.variables.bind(node, "path", name, scope.owner, value, scope.index, hidden=True)
        elif node.type in _PATTERNS:
            pending += ((part, "") for part in reversed(node.named_children))
        else:
            walker.visit(node, scope)


def _bind_name(walker: PythonWalker, node: Node, value: str, statement: Node, scope: PythonScope) -> None:
    name = walker.text(node)
    if name in scope.shared:
        walker.use(node, node, "writes", name, scope)
        walker.variables.rebind(name, scope.index, value)
        return
    kind = "path" if scope.kind != "function" and statement.type == "assignment" else "local"
    index = walker.variables.bind(node, kind, name, scope.index, value, scope.home_of(value, node.start_byte))
    if walker.symbols[index].start != node.start_byte and scope.kind != "function":
        walker.use(node, node, "writes", name, scope)
    scope.bound.setdefault(name, statement.end_byte if kind == "path" else node.end_byte)


def _assignment(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    target, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    walker.visit(right, scope)
    value = ""
    if annotation := node.child_by_field_name("type"):
        use_types(walker, annotation, scope, scope.index)
        value = declared_value(walker.text(annotation))
    _bind(walker, target, value or value_of(walker, right, scope), node, scope)
    if scope.index == MODULE and target and walker.text(target) == "__all__":
        offer(walker, right)


def _augmented_assignment(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    target = node.child_by_field_name("left")
    walker.visit_children(node, scope)
    if scope.index == MODULE and target and walker.text(target) == "__all__":
        offer(walker, node.child_by_field_name("right"))


def _named_expression(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    right = node.child_by_field_name("value")
    walker.visit(right, scope)
    _bind(walker, node.child_by_field_name("name"), value_of(walker, right, scope), node, scope)


def _loop(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    target = node.child_by_field_name("left")
    walker.visit_children(node, scope, but=target)
    _bind(walker, target, "", node, scope)


def _comprehension(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    """Read a comprehension.

    Its variables count as the enclosing scope's. They are bound before the body that comes first.
    """
    body = node.child_by_field_name("body")
    walker.visit(body, scope)
    walker.visit_children(node, scope, but=body)


def _with_item(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    _bind_alias(walker, node, f".__enter__.{CALL}", scope)


def _except_clause(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    _bind_alias(walker, node, f".{CALL}", scope)


def _bind_alias(walker: PythonWalker, node: Node, steps: str, scope: PythonScope) -> None:
    """Bind the name after `as`.

    `steps` lead from what stands before `as` to what the name after it holds.
    """
    for child in reversed(node.named_children):
        if child.type == "as_pattern" and (alias := child.child_by_field_name("alias")):
            subject = child.named_children[0]
            value = value_of(walker, subject, scope) if subject.type != "tuple" else ""
            target = alias.named_children[0] if alias.named_child_count == 1 else alias
            _bind(walker, target, value and value + steps, node, scope)
            walker.visit(subject, scope)
        else:
            walker.visit(child, scope)


def _case_pattern(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    """Bind the bare names in a `case` pattern, except those of classes and keywords."""
    for position, child in enumerate(node.named_children):
        is_keyword = position == 0 and node.type == "keyword_pattern"
        is_class = position == 0 and node.type == "class_pattern"
        if child.type == "dotted_name" and child.named_child_count == 1 and not is_class:
            _bind(walker, child.named_children[0], "", node, scope)
        elif child.type != "identifier":
            walker.visit(child, scope)
        elif not is_keyword:
            _bind(walker, child, "", node, scope)


def _share(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    scope.shared.update(map(walker.text, node.named_children))


def _return(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    for result in node.named_children:
        if (value := value_of(walker, result, scope)) != NOTHING:
            scope.results.add(value)
        walker.visit(result, scope)


def _yield(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    scope.results.add("")
    walker.visit_children(node, scope)


HANDLERS: dict[str, PythonHandler] = {
    "assignment": _assignment,
    "augmented_assignment": _augmented_assignment,
    "named_expression": _named_expression,
    "for_statement": _loop,
    "for_in_clause": _loop,
    "list_comprehension": _comprehension,
    "set_comprehension": _comprehension,
    "dictionary_comprehension": _comprehension,
    "generator_expression": _comprehension,
    "with_item": _with_item,
    "except_clause": _except_clause,
    "case_pattern": _case_pattern,
    "class_pattern": _case_pattern,
    "keyword_pattern": _case_pattern,
    "splat_pattern": _case_pattern,
    "as_pattern": _case_pattern,
    "global_statement": _share,
    "nonlocal_statement": _share,
    "return_statement": _return,
    "yield": _yield,
}
