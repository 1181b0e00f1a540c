"""Shortcuts for the subjects of one kind in one file, of which that alone decides some tests."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from codetray.graph.facts import IMPORT_KINDS, SHAPES
from codetray.rules.evaluation.evaluator import OPERATORS, Evaluator
from codetray.rules.evaluation.logic import Predicate, Verdict, combine, undecided
from codetray.rules.evaluation.subject_groups import SubjectGroup
from codetray.rules.language.expressions import (
    Acyclic,
    Attribute,
    Comparison,
    Constant,
    Expression,
    Logic,
    PatternTest,
    RegexTest,
)
from codetray.rules.language.patterns import Matcher

_KIND = Attribute((), "kind")
_SHAPE = Attribute((), "shape")
_OWN_MONIKER = (Attribute((), "uri"), Attribute(("source",), "uri"))
_OWN_PATH = (Attribute((), "path"), Attribute(("source",), "path"))
_CONSTANTS: dict[Verdict, Predicate] = {True: lambda _: True, False: lambda _: False}


class Prefilter:
    """An expression, compiled to sort a group's subjects with as little work as it can."""

    def __init__(self, expression: Expression, subject: str, evaluator: Evaluator) -> None:
        self.of_group = _partial_predicate(expression, evaluator)
        self._of_subject = evaluator.of(expression, subject)
        self._by_target = _by_target(expression, evaluator) if subject == "reference" else None

    def verdicts(self, group: SubjectGroup, subjects: Iterable[Any]) -> Iterator[tuple[Any, Verdict]]:
        """Yield each subject with its verdict. References that are alike stay one, if it cannot differ."""
        predicate = self._by_target(group) if self._by_target else self._of_subject
        if predicate is None:
            predicate, subjects = self._of_subject, (one for use in subjects for one in use.singly())
        return ((one, predicate(one)) for one in subjects)


def _by_target(expression: Expression, evaluator: Evaluator) -> Callable[[SubjectGroup], Predicate | None]:
    """Compile a function that gives what is left of an expression for a group of references.

    It gives None unless the verdict then depends on nothing but a reference's target.
    """
    match expression:
        case Logic(operator=word, operands=operands):
            parts = [_by_target(one, evaluator) for one in operands]
            return lambda group: _combined(word, [part(group) for part in parts])
        case (
            PatternTest(left=Attribute(owners=("target", *_)))
            | RegexTest(left=Attribute(owners=("target", *_)))
            | Comparison(left=Attribute(owners=("target", *_)), right=Constant())
        ):
            predicate = evaluator.of(expression, "reference")
            return lambda _: predicate
    decide = _partial_predicate(expression, evaluator)
    return lambda group: _CONSTANTS.get(decide(group))


def _combined(word: str, parts: list[Predicate | None]) -> Predicate | None:
    known = [one for one in parts if one]
    if len(known) < len(parts):
        return None
    if word == "NOT" and known[0] in _CONSTANTS.values():
        return _CONSTANTS[known[0] is _CONSTANTS[False]]
    return known[1] if word == "=>" and known[0] is _CONSTANTS[True] else combine(word, known)


def _partial_predicate(expression: Expression, evaluator: Evaluator) -> Predicate:
    """Compile an expression to a predicate over a `SubjectGroup`.

    Tests that need more than the file and the kind count as unknown, so a verdict holds whatever they would
    say.
    """
    match expression:
        case Logic(operator=word, operands=operands):
            return combine(word, [_partial_predicate(one, evaluator) for one in operands])
        case Comparison(left=left, operator=word, right=Constant(value=value)) if left == _KIND:
            return lambda group: OPERATORS[word](group.kind, value)
        case Comparison(left=left, operator=word, right=Constant(value=value)) if left == _SHAPE:
            return lambda group: (
                None if group.sources else OPERATORS[word](SHAPES.get(group.kind, "value"), value)
            )
        case PatternTest(left=left, pattern=pattern) if left in _OWN_MONIKER:
            matcher = evaluator.matcher(pattern)
            return lambda group: _for_all(matcher, group)
        case RegexTest(left=left, search=search, is_negated=is_negated) if left in _OWN_PATH:
            return lambda group: search(group.unit.path) != is_negated
        case Acyclic():
            return lambda group: None if group.kind in IMPORT_KINDS or not group.sources else True
    return undecided


def _for_all(matcher: Matcher, group: SubjectGroup) -> Verdict:
    """Return whether a group's own monikers match a pattern, or None if they may differ in that."""
    if (verdict := matcher.throughout(group.unit.moniker())) is not None:
        return verdict
    verdicts = set(map(matcher.matches, map(group.unit.moniker, group.sources)))
    return verdicts.pop() if len(verdicts) == 1 else None
