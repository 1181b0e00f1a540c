"""Finding the test that made an expression false, and the items that violate it."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from codetray.contract.rules import Location
from codetray.graph.monikers import as_uri, bare
from codetray.graph.units import Definition
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.existence import required
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.language.expressions import (
    Acyclic,
    Comparison,
    Count,
    Expression,
    Flag,
    Layout,
    Logic,
    PatternTest,
    Quantified,
    RegexTest,
    Required,
    Subset,
    Test,
)

MOST_OFFENDERS = 8
_LONGEST_VALUE = 300


class Blame(NamedTuple):
    """The test that failed, with its actual and expected values.

    Each of the `offenders` is one item, or a pair. `more` says that there are others. If the test failed for
    a definition inside the subject, as in `all(method, …)`, that is the `culprit`.
    """

    atom: str
    actual: str
    expected: str
    offenders: tuple[tuple[Location, ...], ...] = ()
    more: bool = False
    cycle: tuple[str, ...] = ()
    is_linked: bool = False  # Whether `actual` is where the target leads, rather than how it is written.
    reason: str = ""  # This says what is wrong, where the values do not.
    culprit: Definition | None = None


def blame(
    evaluator: Evaluator, expression: Expression, subject: Any, name: str, verdict: bool = False
) -> Blame:
    """Find the test that decided an expression for a subject of the kind `name`.

    `verdict` is what the expression gave, which under a NOT is true.
    """
    if not isinstance(expression, Logic):
        found = _blame_test(evaluator, expression, subject, name)
        return found._replace(atom=f"NOT {found.atom}") if verdict else found
    if expression.operator == "NOT":
        return blame(evaluator, expression.operands[0], subject, name, not verdict)
    verdicts = [(one, evaluator.of(one, name)(subject)) for one in expression.operands]
    if expression.operator == "disjoint":
        parts = [
            blame(evaluator, one, subject, name, result)
            for one, result in verdicts
            if result is (not verdict)
        ]
        return parts[-1]._replace(atom=" OR ".join(part.atom for part in parts))
    if expression.operator == "=>":
        operand, result = verdicts[1] if verdicts[0][1] else verdicts[0]
        return blame(evaluator, operand, subject, name, bool(result))
    agreeing = [one for one, result in verdicts if result is verdict]
    is_decisive = verdict == (expression.operator == "OR")
    return blame(evaluator, agreeing[0 if is_decisive else -1], subject, name, verdict)


def location_of(definition: Definition) -> Location:
    return Location(definition.name, definition.unit.path, definition.symbol.start_line or None)


def as_text(value: object) -> str:
    if isinstance(value, tuple):
        return as_uri(value)
    if isinstance(value, float):
        return f"{round(value, 3):.15g}"
    return "" if value is None else str(value)[:_LONGEST_VALUE]


def _blame_test(evaluator: Evaluator, test: Test, subject: Any, name: str) -> Blame:
    atom, operands = " ".join(test.text.split()), evaluator.operands
    match test:
        case Acyclic():
            return Blame(atom, "", "no cycle", cycle=evaluator.cycles.through(test, subject) or ())
        case Quantified():
            return _blame_quantifier(evaluator, test, subject, atom)
        case PatternTest(left=left, pattern=pattern):
            moniker, matches = operands.value(left, name)(subject), evaluator.matcher(pattern).matches
            if (
                left.owners[:1] == ("target",)
                and not pattern.is_external
                and not (moniker and matches(moniker))
            ):
                for linked in filter(matches, evaluator.targets(test, subject)):
                    return Blame(atom, as_text(linked), pattern.text, is_linked=True)
            return Blame(atom, as_text(moniker), pattern.text)
        case RegexTest(left=left):
            return Blame(atom, as_text(operands.value(left, name)(subject)), test.expected)
        case Comparison(left=left, right=right):
            actual, expected = (operands.value(side, name)(subject) for side in (left, right))
            counted: Iterable[Any] = ()
            if isinstance(left, Count) and actual >= expected:
                counted = operands.matching(left.domain, left.filter, subject)
            return Blame(atom, as_text(actual), as_text(expected), *_offenders(counted))
        case Subset(left=left, right=right):
            have, within = (operands.known(side, subject) for side in (left, right))
            reason = f"left over: {_listed(have - within)}" if have - within else ""
            return Blame(atom, _listed(have), _listed(within), reason=reason)
        case Required():
            pattern = required(test.pattern, subject)
            is_met = evaluator.of(test, name)(subject)
            reason = f"{'a' if is_met else 'no'} definition matches `{pattern.text}`"
            return Blame(atom, "present" if is_met else "missing", pattern.text, reason=reason)
        case Layout() if wrong := evaluator.misplaced(test, subject):
            return Blame(
                atom, wrong.definition.name, "", *_offenders([wrong.definition]), reason=wrong.reason
            )
        case Layout() | Flag():
            return Blame(atom, "", "")


def _blame_quantifier(evaluator: Evaluator, test: Quantified, subject: Any, atom: str) -> Blame:
    operands, domain = evaluator.operands, test.domain
    matching = list(operands.matching(domain, test.filter, subject))
    offending = list(operands.failing(domain, test.filter, subject)) if test.quantifier == "all" else matching
    if test.quantifier == "all" and domain.subject == "definition" and isinstance(subject, Definition):
        holds = evaluator.of(test.filter, "definition")
        for first in offending[:1]:
            # A violation stays in its subject's file, and an unknown verdict has no test to blame.
            if first.unit is subject.unit and operands.within(subject, holds, first) is False:
                found: Blame = operands.within(
                    subject, lambda one: blame(evaluator, test.filter, one, "definition"), first
                )
                others, more = _offenders(offending[1:])
                return found._replace(culprit=found.culprit or first, offenders=others, more=more)
    return Blame(atom, str(len(matching)), test.quantifier, *_offenders(offending))


def _offenders(items: Iterable[Any]) -> tuple[tuple[tuple[Location, ...], ...], bool]:
    first = list(islice(filter(None, map(_locations, items)), MOST_OFFENDERS + 1))
    return tuple(first[:MOST_OFFENDERS]), len(first) > MOST_OFFENDERS


def _locations(item: object) -> tuple[Location, ...]:
    """Return where an item or a pair is. A segment has no location."""
    if isinstance(item, Definition):
        return (location_of(item),)
    if isinstance(item, ReferenceSubject):
        return (Location(bare(item.written()[0][-1][1]), item.unit.path, item.reference.start_line),)
    return (
        tuple(location for part in item for location in _locations(part)) if isinstance(item, tuple) else ()
    )


def _listed(values: Counter[Any]) -> str:
    return as_text(", ".join(map(as_text, values.elements())))
