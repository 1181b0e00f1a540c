"""Tells the Python code that only a type checker reads."""

from tree_sitter import Node

from codetray.languages.python.extraction.walker import PythonWalker

_FLAG = "TYPE_CHECKING"
_MAX_OPERATORS = 16


def is_for_type_checker(walker: PythonWalker, statement: Node) -> bool:
    """Return whether a statement lies in a branch that `TYPE_CHECKING` keeps from ever running."""
    if not walker.mentions_type_checking:
        return False
    inner = statement
    while outer := inner.parent:
        if outer.type == "if_statement" and _never_runs(walker, outer, inner):
            return True
        inner = outer
    return False


def _never_runs(walker: PythonWalker, statement: Node, branch: Node) -> bool:
    """Return whether a branch's own condition is always false, or that of an earlier one always true."""
    own = statement if branch.type == "block" else branch
    for clause in (statement, *statement.children_by_field_name("alternative")):
        value = _value_when_run(walker, clause.child_by_field_name("condition"))
        if clause == own:
            return value is False
        if value:
            return True
    return False


def _value_when_run(walker: PythonWalker, condition: Node | None, depth: int = 0) -> bool | None:
    """Return what a condition comes to when the program runs, if `TYPE_CHECKING` alone decides that."""
    if condition is None or depth > _MAX_OPERATORS:
        return None
    if condition.type in ("identifier", "attribute"):
        return False if _is_flag(walker, walker.text(condition)) else None
    if condition.type not in ("not_operator", "boolean_operator", "parenthesized_expression"):
        return None
    values = [_value_when_run(walker, one, depth + 1) for one in condition.named_children if not one.is_extra]
    if condition.type == "not_operator":
        return None if None in values else not any(values)
    # One true operand decides an `or`, and one false operand an `and`.
    decisive = any(one.type == "or" for one in condition.children)
    return decisive if decisive in values else None if None in values else not decisive


def _is_flag(walker: PythonWalker, name: str) -> bool:
    aliases = (one.local for one in walker.facts.imports if one.member == _FLAG)
    return name.rpartition(".")[2] == _FLAG or name in aliases
