"""Python's ways of binding a variable, and of giving a function its result."""

import re

from tree_sitter import Node

from codetray.graph.facts import CALL, MAX_STEPS, MODULE, NONE, NOTHING, SELF
from codetray.languages.python.extraction.chains import chain_of, declared_value, value_of
from codetray.languages.python.extraction.fixtures import load_plugins, mark_fixture
from codetray.languages.python.extraction.imports import offer
from codetray.languages.python.extraction.uses import suggest_quoted_types, use_name, use_types
from codetray.languages.python.extraction.walker import PythonHandler, PythonScope, PythonWalker
from codetray.languages.python.marks import ANNOTATED, FIXTURE

_PATTERNS = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target"}
    | {"tuple", "list", "list_splat", "parenthesized_expression"}
)
# How a type with arguments starts. Any other subscript may be a look-up by a string.
_GENERIC = re.compile(
    rb"(?:\w+\.)*(?:Optional|Union|Callable|Annotated|Awaitable|Coroutine|Sequence|Iterable|Iterator|Mapping"
    rb"|[Ll]ist|[Dd]ict|[Ss]et|[Tt]uple|[Tt]ype)\["
)


def _bind(walker: PythonWalker, target: Node | None, value: str, statement: Node, scope: PythonScope) -> None:
    pending = [(target, value)] if target else []
    while pending:
        node, value = pending.pop()
        if node.type == "identifier":
            _bind_name(walker, node, value, statement, scope)
        elif node.type == "attribute":
            use_name(walker, node, node, "writes", scope, scope.source)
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
    home = scope.home_of(value, node.start_byte)
    is_captured = scope.kind == "function" and statement.type.endswith("_pattern")
    index = walker.variables.bind(node, kind, name, scope.index, value, home, hidden=is_captured)
    if scope.kind == "class" and statement.child_by_field_name("type"):
        walker.symbols[index].marks = ANNOTATED
    if walker.symbols[index].start != node.start_byte and scope.kind != "function":
        walker.use(node, node, "writes", name, scope)
    scope.bound.setdefault(name, statement.end_byte if kind == "path" else node.end_byte)
    if name == scope.receiver and scope.host:
        scope.receiver = ""


def _assignment(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    target, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    walker.visit(right, scope)
    value = ""
    if annotation := node.child_by_field_name("type"):
        use_types(walker, annotation, scope, scope.source)
        value = declared_value(walker.text(annotation))
    _bind(walker, target, value or value_of(walker, right, scope), node, scope)
    if scope.kind != "function" and target and right:
        _declaration(walker, walker.text(target), right, scope)
        if _is_alias(walker, annotation, right):
            suggest_quoted_types(walker, [right], scope)


def _augmented_assignment(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    target, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    walker.visit_children(node, scope)
    if scope.kind != "function" and target and right:
        _declaration(walker, walker.text(target), right, scope)


def _declaration(walker: PythonWalker, name: str, value: Node, scope: PythonScope) -> None:
    """Read the value of a variable that means something to Python or to pytest."""
    if name == "__all__" and scope.index == MODULE:
        offer(walker, value)
    elif name == "pytest_plugins":
        load_plugins(walker, value, scope)
    elif name == "pytestmark":
        scope.test_marks += tuple(value.named_children) if value.type in ("list", "tuple") else (value,)
    elif value.type == "call" and (index := walker.variables.index_of(name, scope.index)) != NONE:
        called = value.child_by_field_name("function")
        mark_fixture(walker, index, called if called and called.type == "call" else value, scope)


def _is_alias(walker: PythonWalker, annotation: Node | None, value: Node) -> bool:
    """Return whether an assignment gives a name to a type."""
    if annotation:
        return walker.text(annotation).endswith("TypeAlias")
    return value.type in ("subscript", "binary_operator") and bool(
        _GENERIC.match(walker.source, value.start_byte)
    )


def _named_expression(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    right = node.child_by_field_name("value")
    walker.visit(right, scope)
    value = value_of(walker, right, scope)
    # A comprehension's variables are out of reach of the scope that gets the name.
    is_inner = scope.host and value.partition(".")[0] in scope.bound.keys() - scope.host.bound.keys()
    _bind(walker, node.child_by_field_name("name"), "" if is_inner else value, node, scope.host or scope)


def _loop(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    target = node.child_by_field_name("left")
    walker.visit_children(node, scope, but=target)
    _bind(walker, target, "", node, scope)


def _comprehension(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    """Read a comprehension. Only what its first `for` goes through lies outside its scope."""
    inner = walker.open_block(node, scope)
    inner.host = scope.host or scope
    body = node.child_by_field_name("body")
    walker.visit(body, inner)
    clauses = [one for one in node.named_children if one != body]
    loops = [one for one in clauses if one.type == "for_in_clause"]
    for loop in loops:
        _bind(walker, loop.child_by_field_name("left"), "", loop, inner)
    for clause in reversed(clauses):
        if clause.type == "for_in_clause":
            home = scope if clause is loops[0] else inner
            walker.visit_children(clause, home, but=clause.child_by_field_name("left"))
        else:
            walker.visit(clause, inner)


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


def _class_pattern(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    """Read a pattern such as `Point(x=0)`, whose keywords are attributes of the class."""
    _case_pattern(walker, node, scope)
    named, *patterns = node.named_children
    owner = ".".join(map(walker.text, named.named_children[:MAX_STEPS]))
    for pattern in patterns:
        # The grammar reads `x=0 as y` as `(x=0) as y`.
        while pattern.type in ("case_pattern", "as_pattern") and pattern.named_child_count:
            pattern = pattern.named_children[0]
        if pattern.type == "keyword_pattern":
            name = pattern.named_children[0]
            walker.suggest(name, "reads", f"{owner}.{walker.text(name)}", scope)


def _share(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    scope.shared.update(map(walker.text, node.named_children))


def _return(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    for result in node.named_children:
        if (value := value_of(walker, result, scope)) != NOTHING:
            scope.results.add(value)
        walker.visit(result, scope)


def _yield(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    """Read a `yield`. What a fixture yields is its result."""
    if walker.symbols[scope.index].marks.startswith(FIXTURE) and node.child_count <= 2:
        _return(walker, node, scope)
    else:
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
    "class_pattern": _class_pattern,
    "keyword_pattern": _case_pattern,
    "splat_pattern": _case_pattern,
    "as_pattern": _case_pattern,
    "global_statement": _share,
    "nonlocal_statement": _share,
    "return_statement": _return,
    "yield": _yield,
}
