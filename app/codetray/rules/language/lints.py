"""Warnings about tests that are valid, but can never do what their author meant."""

import re
from collections.abc import Iterator

from codetray.graph.facts import SHAPES
from codetray.languages.registry import BY_NAME
from codetray.rules.language.errors import RuleFileError, did_you_mean, quoted
from codetray.rules.language.expressions import (
    Acyclic,
    Attribute,
    Comparison,
    Constant,
    Count,
    Domain,
    Expression,
    Logic,
    Operand,
    PatternTest,
    Quantified,
    RegexTest,
)
from codetray.rules.language.patterns import Pattern, PatternStep
from codetray.rules.language.vocabulary import (
    CONFIDENCES,
    DEFINITION_KINDS,
    FIRST_KINDS,
    REFERENCE_KINDS,
    SEGMENT_KINDS,
    SHAPE_NAMES,
    TABLES,
)

_TAGS = {table.language: table.tag for table in reversed(TABLES.values())}
_ALL_TAGS = {table.tag for table in TABLES.values()} | BY_NAME.keys() - _TAGS.keys()
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_OTHER_OPERATOR = re.compile(r"(?<=\s)(?:and|or|And|Or|&&|\|\|)(?=\s)|[!=]==?(?<!!=)")
_REFERENCE_FIELDS = ("kind", "confidence", "text", "start_line", "end_line", "uri", "path")


def is_available(attribute: Attribute, subject: str) -> bool:
    """Whether a kind of subject has an attribute.

    `subject` is definition, reference or segment, or one of those after `pair of `.
    """
    owner = attribute.owners[0] if attribute.owners else None
    if subject.startswith("pair of "):
        inner = attribute._replace(owners=attribute.owners[1:])
        return owner in ("a", "b") and is_available(inner, subject.removeprefix("pair of "))
    if subject == "segment":
        return owner == "segment"
    if subject == "reference":
        return owner in ("source", "target") or (owner is None and attribute.field in _REFERENCE_FIELDS)
    return owner in (None, "source", "parent") and attribute.field != "confidence"


def subject_of(domain: Domain) -> str:
    return f"pair of {domain.items}" if domain.in_pairs else domain.items


def lint(expression: Expression | None, subject: str) -> Iterator[RuleFileError]:
    match expression:
        case Logic(operands=operands):
            for operand in operands:
                yield from lint(operand, subject)
        case Quantified(domain=domain, filter=condition):
            yield from lint(condition, subject_of(domain))
        case Acyclic(text=text, filter=condition):
            if subject != "reference":
                yield RuleFileError(
                    f"{quoted(text)} is never decided for a {subject}.", "Use a refs table.", text
                )
            yield from lint(condition, "reference")
        case Comparison(text=text, left=left, right=right):
            yield from _lint_operand(text, left, subject)
            yield from _lint_operand(text, right, subject)
            yield from _lint_other_operators(text)
            if isinstance(left, Attribute) and isinstance(right, Constant):
                yield from _lint_word(text, left, str(right.value), subject)
        case RegexTest(text=text, left=left):
            yield from _lint_operand(text, left, subject)
            yield from _lint_other_operators(text)
        case PatternTest(text=text, left=left, pattern=pattern):
            yield from _lint_operand(text, left, subject)
            if reason := _why_never(pattern, "target" in left.owners):
                message = f"The pattern {quoted(pattern.text)} can never match: {reason[0]}."
                yield RuleFileError(message, reason[1], pattern.text)


def _lint_operand(text: str, operand: Operand, subject: str) -> Iterator[RuleFileError]:
    if isinstance(operand, Count):
        yield from lint(operand.filter, subject_of(operand.domain))
    elif isinstance(operand, Attribute) and not is_available(operand, subject):
        advice = "Put `source.` or `target.` before it." if subject == "reference" else None
        yield RuleFileError(
            f"{quoted(text)} is never decided: a {subject} has no such attribute.", advice, text
        )


def _lint_word(text: str, left: Attribute, word: str, subject: str) -> Iterator[RuleFileError]:
    is_own = set(left.owners) <= {"a", "b"}
    own_kinds = REFERENCE_KINDS if subject.endswith("reference") else DEFINITION_KINDS
    known = {"kind": own_kinds if is_own else SEGMENT_KINDS, "shape": SHAPE_NAMES, "confidence": CONFIDENCES}
    if left.field in known and word not in known[left.field]:
        message = f"In {quoted(text)}, no {left.field} is ever {quoted(word)}."
        yield RuleFileError(message, did_you_mean(word, known[left.field]), text)


def _why_never(pattern: Pattern, is_target: bool) -> tuple[str, str | None] | None:
    """Return why a pattern can never match, with a suggestion, or None if it can."""
    reasons = (_why_step_never(step, is_target) for step in pattern.steps)
    if reason := next(filter(None, reasons), None):
        return reason
    if (first := pattern.steps[0].kind) and first not in FIRST_KINDS:
        return f"no moniker starts with `{first}:`", "Start it with `**/`."
    if pattern.is_external and not is_target:
        return "only a target can be external", "Match it against `target`."
    return None


def _why_step_never(step: PatternStep, is_target: bool) -> tuple[str, str | None] | None:
    kind, name = step.kind, step.name
    if kind and kind not in SEGMENT_KINDS:
        return f"no segment is of the kind {quoted(kind)}", did_you_mean(kind, SEGMENT_KINDS)
    if name is None or "(" in name:
        return None
    if "*" in name:
        return "a star inside a name is plain text", f"Write `{kind or '*'}:/^{name.replace('*', '.*')}$/`."
    if kind == "lang" and name not in _ALL_TAGS:
        return f"no language has the tag {quoted(name)}", did_you_mean(_TAGS.get(name, name), _ALL_TAGS)
    if SHAPES.get(kind or "") == "callable" and not is_target:
        return "a callable's name ends with its parameters", f"Write `{kind}:/^{name}\\(/`."
    return None


def _lint_other_operators(text: str) -> Iterator[RuleFileError]:
    """Warn of another language's operator, which is read as part of an unquoted value."""
    if found := _OTHER_OPERATOR.search(_QUOTED.sub("", text)):
        yield RuleFileError(
            f"In {quoted(text)}, {quoted(found[0])} is read as part of the value.",
            "The operators are AND, OR, = and !=. Quote the value if it is meant so.",
            text,
        )
