"""Which comparisons the types of their operands allow."""

import re

from codetray.graph.monikers import from_uri
from codetray.rules.language.attributes import ValueType, type_of
from codetray.rules.language.errors import RuleFileError, quoted
from codetray.rules.language.expressions import (
    Attribute,
    Comparison,
    Constant,
    Function,
    Operand,
    PatternTest,
    RegexTest,
    Test,
)
from codetray.rules.language.patterns import beneath, parse_pattern
from codetray.rules.language.regexes import glob_matcher, searcher
from codetray.rules.language.vocabulary import Dialect

_OPERATORS = {
    "text": ("=", "!=", "=~", "!~"),
    "a number": ("=", "!=", "<", "<=", ">", ">="),
    "a moniker": ("~", "=", "!=", "<@", "@>", "?="),
}
_NUMBER = re.compile(r"[(\s]*(-?\d{1,15}(?:\.\d+)?)[\s)]*")  # An alias brings brackets with it.


def comparison(
    text: str, left: Attribute | Function, operator: str, right: Operand | None, value: str, dialect: Dialect
) -> Test:
    """Build a comparison, after checking that its operator and types fit.

    With no `right` operand, `value` is a literal, which is read as the left side's type.
    """
    kind = type_of(left)
    if isinstance(left, Attribute):
        left = _with_parameters(left, operator, value) if dialect.is_workspace and not right else left
        if operator == "~" and kind == "a moniker":
            return PatternTest(text, left, parse_pattern(value).with_kinds(dialect.kind))
        if operator == "~" and left.field == "path":
            return RegexTest(text, left, glob_matcher([value]), False, value, is_glob=True)
        if operator in ("=~", "!~") and kind == "text":
            return RegexTest(text, left, searcher(value), operator == "!~", value)
        if operator == "<@" and kind == "a moniker" and not right and (top := from_uri(value)):
            return PatternTest(text, left, beneath(top).with_kinds(dialect.kind))
        value = dialect.kind(value) if left.field == "kind" else value
    if "~" in operator or operator not in _OPERATORS[kind]:
        *some, last = (one for one in _OPERATORS[kind] if isinstance(left, Attribute) or "~" not in one)
        message = f"In {quoted(text)}, `{operator}` cannot be used on {kind}."
        raise RuleFileError(message, f"Use {', '.join(some)} or {last}.", text)
    right = right or _constant(kind, value)
    if right is None or type_of(right) != kind:
        advice = "To match a pattern, use `~`." if kind == "a moniker" else None
        raise RuleFileError(f"In {quoted(text)}, the right side must be {kind}.", advice, text)
    return Comparison(text, left, operator, right, value)


def _with_parameters(left: Attribute, operator: str, value: str) -> Attribute:
    """Return a callable's whole name in place of its bare one, if the value spells a parameter list.

    In code-moniker's workspace rules a name always has its parameters, so its users write them.
    """
    spells_them = (r"\(" if "~" in operator else "(") in value
    return left._replace(field="full_name") if left.field == "name" and spells_them else left


def _constant(kind: ValueType, value: str) -> Constant | None:
    if kind == "a number":
        number = _NUMBER.fullmatch(value)
        return Constant(float(number[1])) if number else None
    if kind == "a moniker":
        moniker = from_uri(value)
        return Constant(moniker) if moniker else None
    return Constant(value)
