"""The attributes that an expression may name, their types, and which subjects have them."""

import re
from typing import Literal

from codetray.rules.language.errors import RuleFileError, did_you_mean, quoted, unknown
from codetray.rules.language.expressions import Aggregate, Attribute, Constant, Operand, Projection
from codetray.rules.language.vocabulary import FUNCTIONS, TEST_FUNCTIONS

ValueType = Literal["text", "a number", "a moniker"]

ATTRIBUTE = re.compile(r"""([\w.]+)(?:\(\s*(?:'([^']*)'|"([^"]*)")\s*\))?""")
# These owners lie outside the item at hand: the rule's subject, and the item that opened the domain.
OUTER_OWNERS = ("self", "current")

_POSITION_FIELDS = ("start_line", "end_line", "start_byte", "end_byte")
_NUMBER_FIELDS = ("lines", "depth", *_POSITION_FIELDS)
_NAME_FIELDS = ("name", "kind", "shape")
_END_FIELDS = (*_NAME_FIELDS, "visibility", "srcset", "segment", "path", "uri")
_REFERENCE_FIELDS = ("kind", "shape", "confidence", "text", "uri", "path", *_POSITION_FIELDS)
_ENDS = ("source", "target")

_OWN = {
    **{field: Attribute((), field) for field in (*_END_FIELDS, *_NUMBER_FIELDS, "text", "confidence")},
    **{f"parent.{field}": Attribute(("parent",), field) for field in _NAME_FIELDS},
    **{f"segment.{field}": Attribute(("segment",), field) for field in ("kind", "name")},
    **{f"{end}.{field}": Attribute((end,), field) for end in _ENDS for field in _END_FIELDS},
    **{f"{end}.moniker": Attribute((end,), "uri") for end in _ENDS},
    **{f"{end}.parent": Attribute((end, "parent"), "uri") for end in _ENDS},
    **{owner: Attribute((owner,), "uri") for owner in (*_ENDS, "parent")},
    "moniker": Attribute((), "uri"),
}
_ATTRIBUTES = {
    **_OWN,
    **{owner: Attribute((owner,), "uri") for owner in ("a", "b", *OUTER_OWNERS)},
    **{
        f"{owner}.{name}": one._replace(owners=(owner, *one.owners))
        for owner in ("a", "b", "current")
        for name, one in _OWN.items()
    },
}
# After the `=` of a text these are plain words, as in `name != self`.
_ALSO_WORDS = frozenset({"a", "b", "path", *OUTER_OWNERS})


def attribute(written: re.Match[str]) -> Attribute:
    """Return the attribute that is written, or raise an error that says what may have been meant."""
    if found := known_attribute(written):
        return found
    name = written[1]
    if name.endswith("segment"):
        raise RuleFileError(f"`{name}` needs a kind.", f"Write it as {name}('package').", name)
    if written.string.startswith("(", written.end(1)):
        advice = did_you_mean(name, FUNCTIONS | TEST_FUNCTIONS)
        raise RuleFileError(f"No function {quoted(name)} can be used here.", advice, name)
    raise unknown("attribute", name, _ATTRIBUTES)


def known_attribute(written: re.Match[str]) -> Attribute | None:
    found, kind = _ATTRIBUTES.get(written[1]), written[2] or written[3] or ""
    return found._replace(kind=kind) if found and (found.field == "segment") == bool(kind) else None


def unquoted_attribute(text: str, wanted: ValueType) -> Attribute | None:
    """Return the attribute that an unquoted value names, if any."""
    if (written := ATTRIBUTE.fullmatch(text)) is None or (text in _ALSO_WORDS and wanted == "text"):
        return None
    return attribute(written) if text.startswith("current.") else known_attribute(written)


def misspelt_attribute(text: str) -> str | None:
    """Return a suggestion if a value looks like an attribute of a source, a target or a parent."""
    owner, dot, field = text.partition(".")
    if not dot or owner not in (*_ENDS, "parent"):
        return None
    fields = [name.removeprefix(f"{owner}.") for name in _OWN if name.startswith(f"{owner}.")]
    return did_you_mean(field, fields) and did_you_mean(text, _OWN)


def type_of(operand: Operand) -> ValueType:
    match operand:
        case Attribute(field="uri") | Constant(value=tuple()):
            return "a moniker"
        case Attribute(field=field):
            return "a number" if field in _NUMBER_FIELDS else "text"
        case Constant(value=str()):
            return "text"
        case Aggregate(function="mode", of=Projection(value=value)):
            return type_of(value)
    return "a number"


def is_available(attribute: Attribute, subject: str) -> bool:
    """Return whether a kind of subject has an attribute that is not an outer one's.

    `subject` is definition, reference, segment or group, or one of those after `pair of `.
    """
    owner = attribute.owners[0] if attribute.owners else None
    if subject.startswith("pair of "):
        return owner in ("a", "b") and is_available(attribute.of_owner, subject.removeprefix("pair of "))
    if subject == "reference":
        return owner in _ENDS or (owner is None and attribute.field in _REFERENCE_FIELDS)
    if subject == "definition":
        return owner in (None, "source", "parent") and attribute.field != "confidence"
    return subject == owner == "segment"
