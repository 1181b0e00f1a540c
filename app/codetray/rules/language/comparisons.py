"""Attributes and their types, and which comparisons those allow."""

import re
from typing import Literal

from codetray.graph.monikers import from_uri
from codetray.rules.language.errors import RuleFileError, quoted, unknown, unsupported
from codetray.rules.language.expressions import (
    Attribute,
    Comparison,
    Constant,
    Count,
    Operand,
    PatternTest,
    RegexTest,
    Test,
)
from codetray.rules.language.patterns import parse_pattern
from codetray.rules.language.regexes import glob_matcher, searcher
from codetray.rules.language.vocabulary import DEFINITION_KINDS, EXTENDED_FUNCTIONS, EXTENDED_WORDS

ValueType = Literal["text", "a number", "a moniker"]

_NUMBER_FIELDS = ("lines", "depth", "start_line", "end_line")
_NAME_FIELDS = ("name", "kind", "shape")
_SOURCE_OR_TARGET_FIELDS = (*_NAME_FIELDS, "visibility", "srcset", "segment", "path")

_OWN = {
    **{
        field: Attribute((), field)
        for field in (*_SOURCE_OR_TARGET_FIELDS, *_NUMBER_FIELDS, "text", "confidence", "uri")
    },
    **{f"parent.{field}": Attribute(("parent",), field) for field in _NAME_FIELDS},
    **{f"segment.{field}": Attribute(("segment",), field) for field in ("kind", "name")},
    **{
        f"{end}.{field}": Attribute((end,), field)
        for end in ("source", "target")
        for field in _SOURCE_OR_TARGET_FIELDS
    },
    **{f"{end}.parent": Attribute((end, "parent"), "uri") for end in ("source", "target")},
    **{owner: Attribute((owner,), "uri") for owner in ("source", "target", "parent")},
    "moniker": Attribute((), "uri"),
}
_ATTRIBUTES = {
    **_OWN,
    **{
        f"{side}.{name}": Attribute((side, *one.owners), one.field)
        for side in "ab"
        for name, one in _OWN.items()
    },
}

ATTRIBUTE = re.compile(r"""([\w.]+)(?:\(\s*(?:'([^']*)'|"([^"]*)")\s*\))?""")
_NUMBER = re.compile(r"[(\s]*(-?\d{1,15}(?:\.\d+)?)[\s)]*")  # An alias brings brackets with it.
_CALL = re.compile(r"(\w+)\(")


def attribute(written: re.Match[str]) -> Attribute:
    _refuse_extended(written.string[written.start() : written.end() + 1])
    if found := _attribute(written):
        return found
    name = written[1]
    if name.endswith("segment"):
        raise RuleFileError(f"`{name}` needs a kind.", f"Write it as {name}('package').", name)
    if "." in name and name.partition(".")[0] in DEFINITION_KINDS | {"out_refs", "in_refs"}:
        raise unsupported("multiset", name)
    raise unknown("attribute", name, _ATTRIBUTES)


def _refuse_extended(text: str) -> None:
    if (call := _CALL.match(text)) and call[1] in EXTENDED_FUNCTIONS:
        raise unsupported("function", call[1])
    if (name := ATTRIBUTE.match(text)) and EXTENDED_WORDS.intersection(name[1].split(".")):
        raise unsupported("attribute", name[1])


def unquoted_value(text: str) -> Attribute | None:
    """Return the attribute that an unquoted value names, if any."""
    if text != "current":
        _refuse_extended(text)
    # Rule files that are older than the attribute may hold `name = path`, and mean the word.
    written = None if text == "path" else ATTRIBUTE.fullmatch(text)
    return written and _attribute(written)


def comparison(text: str, left: Attribute | Count, operator: str, right: Operand | None, value: str) -> Test:
    """Build a comparison, after checking that its operator and types fit.

    With no `right` operand, `value` is a literal, which is read as the left side's type.
    """
    kind = _type_of(left)
    if operator == "~" and kind == "a moniker" and isinstance(left, Attribute):
        return PatternTest(text, left, parse_pattern(value))
    if operator == "~" and isinstance(left, Attribute) and left.field == "path":
        return RegexTest(text, left, glob_matcher([value]), False, value)
    if operator in ("=~", "!~") and kind == "text" and isinstance(left, Attribute):
        return RegexTest(text, left, searcher(value), operator == "!~", value)
    if "~" in operator or (operator not in ("=", "!=") and kind != "a number"):
        fitting = {"text": "=, !=, =~ or !~", "a number": "=, !=, <, <=, > or >=", "a moniker": "~, = or !="}
        message = f"In {quoted(text)}, `{operator}` cannot be used on {kind}."
        raise RuleFileError(message, f"Use {fitting[kind]}.", text)
    right = right or _constant(kind, value)
    if right is None or _type_of(right) != kind:
        advice = "To match a pattern, use `~`." if kind == "a moniker" else None
        raise RuleFileError(f"In {quoted(text)}, the right side must be {kind}.", advice, text)
    return Comparison(text, left, operator, right, value)


def _attribute(written: re.Match[str]) -> Attribute | None:
    found, kind = _ATTRIBUTES.get(written[1]), written[2] or written[3] or ""
    return found._replace(kind=kind) if found and (found.field == "segment") == bool(kind) else None


def _constant(kind: ValueType, value: str) -> Constant | None:
    if kind == "a number":
        number = _NUMBER.fullmatch(value)
        return Constant(float(number[1])) if number else None
    if kind == "a moniker":
        moniker = from_uri(value)
        return Constant(moniker) if moniker else None
    return Constant(value)


def _type_of(operand: Operand) -> ValueType:
    match operand:
        case Attribute(field="uri") | Constant(value=tuple()):
            return "a moniker"
        case Attribute(field=field):
            return "a number" if field in _NUMBER_FIELDS else "text"
        case Constant(value=str()):
            return "text"
    return "a number"
