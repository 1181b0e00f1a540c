"""Finding the test that made an expression false, and the items that violate it."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from codetray.contract.rules import Location
from codetray.graph.monikers import as_uri, bare
from codetray.graph.units import Definition
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.language.expressions import (
    Acyclic,
    Comparison,
    Count,
    Expression,
    Logic,
    PatternTest,
    Quantified,
    RegexTest,
    Test,
)

_MOST_OFFENDERS = 8
_LONGEST_VALUE = 300


class Blame(NamedTuple):
    """The test that failed, with its actual and expected values.

    Each of the `offenders` is one item, or a pair. `more` says that there are others.
    """

    atom: str
    actual: str
    expected: str
    offenders: tuple[tuple[Location, ...], ...] = ()
    more: bool = False
    cycle: tuple[str, ...] = ()
    is_linked: bool = False  # Whether `actual` is where the target leads, rather than how it is written.


def blame(
    evaluator: Evaluator,
    expression: Expression,
    subject: Definition | ReferenceSubject,
    verdict: bool = False,
) -> Blame:
    """Find the test that decided an expression.

    `verdict` is what the expression gave, which under a NOT is true.
    """
    name = "reference" if isinstance(subject, ReferenceSubject) else "definition"
    if not isinstance(expression, Logic):
        found = _blame_test(evaluator, expression, subject, name)
        return found._replace(atom=f"NOT {found.atom}") if verdict else found
    if expression.operator == "NOT":
        return blame(evaluator, expression.operands[0], subject, not verdict)
    verdicts = [(one, evaluator.of(one, name)(subject)) for one in expression.operands]
    if expression.operator == "disjoint":
        parts = [
            blame(evaluator, one, subject, result) for one, result in verdicts if result is (not verdict)
        ]
        return parts[-1]._replace(atom=" OR ".join(part.atom for part in parts))
    if expression.operator == "=>":
        operand, result = verdicts[1] if verdicts[0][1] else verdicts[0]
        return blame(evaluator, operand, subject, bool(result))
    agreeing = [one for one, result in verdicts if result is verdict]
    is_decisive = verdict == (expression.operator == "OR")
    return blame(evaluator, agreeing[0 if is_decisive else -1], subject, verdict)


def _blame_test(evaluator: Evaluator, test: Test, subject: Any, name: str) -> Blame:
    atom = " ".join(test.text.split())
    match test:
        case Acyclic():
            return Blame(atom, "", "no cycle", cycle=evaluator.cycle(test, subject) or ())
        case Quantified(quantifier=quantifier, domain=domain, filter=condition):
            matching = list(evaluator.matching(domain, condition, subject))
            offending = evaluator.failing(domain, condition, subject) if quantifier == "all" else matching
            return Blame(atom, str(len(matching)), quantifier, *_offenders(offending))
        case PatternTest(left=left, pattern=pattern):
            moniker, matches = evaluator.value(left, name)(subject), evaluator.matcher(pattern).matches
            if "target" in left.owners and not pattern.is_external and not (moniker and matches(moniker)):
                for linked in filter(matches, evaluator.targets(test, subject)):
                    return Blame(atom, _as_text(linked), pattern.text, is_linked=True)
            return Blame(atom, _as_text(moniker), pattern.text)
        case RegexTest(left=left):
            return Blame(atom, _as_text(evaluator.value(left, name)(subject)), test.expected)
        case Comparison(left=left, right=right):
            actual, expected = (evaluator.value(side, name)(subject) for side in (left, right))
            counted: Iterable[Any] = ()
            if isinstance(left, Count) and actual >= expected:
                counted = evaluator.matching(left.domain, left.filter, subject)
            return Blame(atom, _as_text(actual), _as_text(expected), *_offenders(counted))


def _offenders(items: Iterable[Any]) -> tuple[tuple[tuple[Location, ...], ...], bool]:
    first = list(islice(filter(None, map(_locations, items)), _MOST_OFFENDERS + 1))
    return tuple(first[:_MOST_OFFENDERS]), len(first) > _MOST_OFFENDERS


def _locations(item: object) -> tuple[Location, ...]:
    """Return where an item or a pair is. A segment has no location."""
    if isinstance(item, Definition):
        return (Location(item.name, item.unit.path, item.symbol.start_line or None),)
    if isinstance(item, ReferenceSubject):
        return (Location(bare(item.written()[0][-1][1]), item.unit.path, item.reference.start_line),)
    return (
        tuple(location for part in item for location in _locations(part)) if isinstance(item, tuple) else ()
    )


def _as_text(value: object) -> str:
    if isinstance(value, tuple):
        return as_uri(value)
    return (f"{value:.15g}" if isinstance(value, float) else str(value))[:_LONGEST_VALUE]
