"""Python's ways of binding a variable, and of giving a function its result."""

from tree_sitter import Node

from codetray.graph.facts import CALL, MODULE, NOTHING, SELF
from codetray.parsing.readers.python.chains import chain_of, declared_value, value_of
from codetray.parsing.readers.python.imports import offer
from codetray.parsing.readers.python.uses import use_name, use_types
from codetray.parsing.readers.python.walk import Handler, Scope, Walk

_PATTERNS = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target"}
    | {"tuple", "list", "list_splat", "parenthesized_expression"}
)


def _bind(walk: Walk, target: Node | None, value: str, statement: Node, scope: Scope) -> None:
    pending = [(target, value)] if target else []
    while pending:
        node, value = pending.pop()
        if node.type == "identifier":
            _bind_name(walk, node, value, statement, scope)
        elif node.type == "attribute":
            use_name(walk, node, node, "writes", scope, scope.index)
            receiver, _, name = chain_of(walk, node, scope).rpartition(".")
            if receiver == SELF:
                walk.variables.bind(node, "path", name, scope.owner, value, scope.index, hidden=True)
        elif node.type in _PATTERNS:
            pending += ((part, "") for part in reversed(node.named_children))
        else:
            walk.visit(node, scope)


def _bind_name(walk: Walk, node: Node, value: str, statement: Node, scope: Scope) -> None:
    name = walk.text(node)
    if name in scope.shared:
        walk.use(node, node, "writes", name, scope)
        walk.variables.rebind(name, scope.index, value)
        return
    kind = "path" if scope.kind != "function" and statement.type == "assignment" else "local"
    index = walk.variables.bind(node, kind, name, scope.index, value, scope.home_of(value, node.start_byte))
    if walk.symbols[index].start != node.start_byte and scope.kind != "function":
        walk.use(node, node, "writes", name, scope)
    scope.bound.setdefault(name, statement.end_byte if kind == "path" else node.end_byte)


def _assignment(walk: Walk, node: Node, scope: Scope) -> None:
    target, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    walk.visit(right, scope)
    value = ""
    if annotation := node.child_by_field_name("type"):
        use_types(walk, annotation, scope, scope.index)
        value = declared_value(walk.text(annotation))
    _bind(walk, target, value or value_of(walk, right, scope), node, scope)
    if scope.index == MODULE and target and walk.text(target) == "__all__":
        offer(walk, right)


def _augmented_assignment(walk: Walk, node: Node, scope: Scope) -> None:
    target = node.child_by_field_name("left")
    walk.visit_children(node, scope)
    if scope.index == MODULE and target and walk.text(target) == "__all__":
        offer(walk, node.child_by_field_name("right"))


def _named_expression(walk: Walk, node: Node, scope: Scope) -> None:
    right = node.child_by_field_name("value")
    walk.visit(right, scope)
    _bind(walk, node.child_by_field_name("name"), value_of(walk, right, scope), node, scope)


def _loop(walk: Walk, node: Node, scope: Scope) -> None:
    target = node.child_by_field_name("left")
    walk.visit_children(node, scope, but=target)
    _bind(walk, target, "", node, scope)


def _comprehension(walk: Walk, node: Node, scope: Scope) -> None:
    """Its variables count as the enclosing scope's. They are bound before the body that comes first."""
    body = node.child_by_field_name("body")
    walk.visit(body, scope)
    walk.visit_children(node, scope, but=body)


def _with_item(walk: Walk, node: Node, scope: Scope) -> None:
    _bind_alias(walk, node, f".__enter__.{CALL}", scope)


def _except_clause(walk: Walk, node: Node, scope: Scope) -> None:
    _bind_alias(walk, node, f".{CALL}", scope)


def _bind_alias(walk: Walk, node: Node, steps: str, scope: Scope) -> None:
    """`steps` lead from what stands before `as` to what the name after it holds."""
    for child in reversed(node.named_children):
        if child.type == "as_pattern" and (alias := child.child_by_field_name("alias")):
            subject = child.named_children[0]
            value = value_of(walk, subject, scope) if subject.type != "tuple" else ""
            target = alias.named_children[0] if alias.named_child_count == 1 else alias
            _bind(walk, target, value and value + steps, node, scope)
            walk.visit(subject, scope)
        else:
            walk.visit(child, scope)


def _case_pattern(walk: Walk, node: Node, scope: Scope) -> None:
    """A bare name in a pattern captures, unless it is a class or a keyword."""
    for position, child in enumerate(node.named_children):
        is_keyword = position == 0 and node.type == "keyword_pattern"
        is_class = position == 0 and node.type == "class_pattern"
        if child.type == "dotted_name" and child.named_child_count == 1 and not is_class:
            _bind(walk, child.named_children[0], "", node, scope)
        elif child.type != "identifier":
            walk.visit(child, scope)
        elif not is_keyword:
            _bind(walk, child, "", node, scope)


def _share(walk: Walk, node: Node, scope: Scope) -> None:
    scope.shared.update(map(walk.text, node.named_children))


def _return(walk: Walk, node: Node, scope: Scope) -> None:
    for result in node.named_children:
        if (value := value_of(walk, result, scope)) != NOTHING:
            scope.results.add(value)
        walk.visit(result, scope)


def _yield(walk: Walk, node: Node, scope: Scope) -> None:
    scope.results.add("")
    walk.visit_children(node, scope)


HANDLERS: dict[str, Handler] = {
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
