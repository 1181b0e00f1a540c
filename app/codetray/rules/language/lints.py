"""Warnings about tests that are valid, but can never do what their author meant."""

import re
from collections.abc import Iterator

from codetray.graph.facts import SHAPES
from codetray.languages.registry import BY_NAME
from codetray.rules.language.attributes import is_available, misspelt_attribute
from codetray.rules.language.errors import RuleFileError, did_you_mean, quoted
from codetray.rules.language.expressions import (
    Acyclic,
    Aggregate,
    Attribute,
    Combined,
    Comparison,
    Constant,
    Count,
    Domain,
    Flag,
    Layout,
    Logic,
    Node,
    PatternTest,
    Projection,
    Quantified,
    RegexTest,
    Required,
    Subset,
    Test,
    Unique,
    parts,
)
from codetray.rules.language.patterns import Pattern, PatternStep
from codetray.rules.language.vocabulary import (
    CONFIDENCES,
    DEFINITION_KINDS,
    FIRST_KINDS,
    FLAGS,
    REFERENCE_KINDS,
    SEGMENT_KINDS,
    SHAPE_NAMES,
    TABLES,
    VISIBILITIES,
)

_TAGS = {table.language: table.tag for table in reversed(TABLES.values())}
_ALL_TAGS = {table.tag for table in TABLES.values()} | BY_NAME.keys() - _TAGS.keys()
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_OTHER_OPERATOR = re.compile(r"(?<=\s)(?:and|or|And|Or|&&|\|\|)(?=\s)|[!=]==?(?<!!=)")
_ADVICE = {
    "reference": "Put `source.` or `target.` before it.",
    "group": "Speak of its members, as in count(member).",
}


def lint(node: Node | None, subjects: tuple[str, ...], text: str = "") -> Iterator[RuleFileError]:
    """Yield the warnings about a node of the test `text`.

    `subjects` says what the rule's subject is, and then the items of each domain that is open there.
    """
    subject = subjects[-1]
    match node:
        case Logic():
            for operand in node.operands:
                yield from lint(operand, subjects)
        case Quantified() | Count():
            yield from _lint_domain(node.domain, subject, text or node.text)
            yield from lint(node.filter, (*subjects, node.domain.subject))
        case Projection():
            for domain in node.domains:
                yield from _lint_domain(domain, subjects[-1], text)
                subjects = (*subjects, domain.subject)
            yield from lint(node.value, subjects, text)
            yield from lint(node.filter, subjects)
        case Aggregate() | Unique() | Combined():
            for part in parts(node):
                yield from lint(part, subjects, text)
        case Attribute():
            yield from _lint_attribute(node, subjects, text)
        case Acyclic():
            yield from _lint_subject(node.text, subject, "reference")
            yield from lint(node.filter, ("reference",))
        case Flag():
            yield from _lint_subject(node.text, subject, FLAGS[node.name])
        case Layout() | Required():
            yield from _lint_subject(node.text, subject, "definition")
        case Comparison() | RegexTest() | PatternTest() | Subset():
            for part in parts(node):
                yield from lint(part, subjects, node.text)
            yield from _lint_right_side(node, subject)


def can_never_match(test: PatternTest) -> bool:
    return _why_never(test.pattern, "target" in test.left.owners) is not None


def _lint_right_side(test: Test, subject: str) -> Iterator[RuleFileError]:
    if isinstance(test, PatternTest):
        if reason := _why_never(test.pattern, "target" in test.left.owners):
            message = f"The pattern {quoted(test.pattern.text)} can never match: {reason[0]}."
            yield RuleFileError(message, reason[1], test.pattern.text)
        return
    yield from _lint_other_operators(test.text)
    match test:
        case Comparison(left=Attribute() as left, right=Constant(value=word)) if "current" not in left.owners:
            yield from _lint_word(test.text, left, str(word), subject)


def _lint_subject(text: str, subject: str, wanted: str) -> Iterator[RuleFileError]:
    if subject != wanted:
        advice = "Use a refs table." if wanted == "reference" else None
        yield RuleFileError(f"{quoted(text)} is never decided for a {subject}.", advice, text)


def _lint_attribute(attribute: Attribute, subjects: tuple[str, ...], text: str) -> Iterator[RuleFileError]:
    subject = subjects[-1]
    if attribute.owners[:1] == ("self",):
        return
    if attribute.owners[:1] == ("current",):
        attribute, subject = attribute.of_owner, subjects[-2:][0]
    if not is_available(attribute, subject):
        message = f"{quoted(text)} is never decided: a {subject} has no such attribute."
        yield RuleFileError(message, _ADVICE.get(subject), text)


def _lint_domain(domain: Domain, subject: str, text: str) -> Iterator[RuleFileError]:
    owners = domain.owners
    if subject.startswith("pair of ") and owners[:1] in (("a",), ("b",)):
        subject, owners = subject.removeprefix("pair of "), owners[1:]
    has_items = {
        "definition": domain.reach != "member" and owners[:1] in ((), ("source",)),
        "reference": owners[0] in ("source", "target") if owners else domain.reach == "segment",
        "group": domain.reach == "member",
    }
    if not has_items.get(subject):
        message = f"In {quoted(text)}, a domain is always empty: a {subject} has no such items."
        yield RuleFileError(message, _ADVICE.get(subject), text)


def _lint_word(text: str, left: Attribute, word: str, subject: str) -> Iterator[RuleFileError]:
    is_own = set(left.owners) <= {"a", "b"}
    own_kinds = REFERENCE_KINDS if subject.endswith("reference") else DEFINITION_KINDS
    known = {
        "kind": own_kinds if is_own else SEGMENT_KINDS,
        "shape": SHAPE_NAMES,
        "confidence": CONFIDENCES,
        "visibility": frozenset({*VISIBILITIES, ""}),
    }
    if not text.endswith(("'", '"')) and (advice := misspelt_attribute(word)):
        yield RuleFileError(f"In {quoted(text)}, {quoted(word)} is read as plain text.", advice, text)
    elif left.field == "path" and "*" in word:
        yield RuleFileError(f"In {quoted(text)}, a star is plain text.", "To match a glob, use `~`.", text)
    elif left.field in known and word not in known[left.field]:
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
