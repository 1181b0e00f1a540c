"""From operands to readers of a subject's values."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations
from typing import Any

from codetray.rules.evaluation.attributes import Reader, reader
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.evaluation.domains import items
from codetray.rules.evaluation.logic import Predicate, Verdict
from codetray.rules.evaluation.metrics import MEASURES
from codetray.rules.evaluation.statistics import aggregate
from codetray.rules.evaluation.subjects import Subject, definition_of
from codetray.rules.language.expressions import (
    Aggregate,
    Attribute,
    Combined,
    Comparison,
    Constant,
    Count,
    Domain,
    Expression,
    Logic,
    Metric,
    Multiset,
    Operand,
    Projection,
    Unique,
    walk,
)

_NODES_PER_ITEM = 16  # About five tests.
_COMBINATIONS: dict[str, Callable[[Counter[Any], Counter[Any]], Counter[Any]]] = {
    "intersect": operator.and_,
    "union": operator.or_,
    "diff": operator.sub,
}


class OperandCompiler:
    """Compiles operands. Subjects are named as in `is_available`, and `predicate` compiles filters."""

    def __init__(self, context: EvaluationContext, predicate: Callable[[Expression, str], Predicate]) -> None:
        self._context = context
        self._filter = cache(lambda node, subject: _charged(predicate(node, subject), node, context))
        self.value: Callable[[Operand, str], Reader] = cache(self._compile)

    def matching(self, domain: Domain, condition: Expression | None, subject: Subject) -> Iterator[Any]:
        candidates = self._candidates(domain, subject, _shared_attribute(condition))
        if condition is None:
            return iter(candidates)
        holds = self._filter(condition, domain.subject)
        return (item for item in candidates if self.within(subject, holds, item))

    def failing(self, domain: Domain, condition: Expression, subject: Subject) -> Iterator[Any]:
        holds = self._filter(condition, domain.subject)
        return (item for item in self._candidates(domain, subject) if not self.within(subject, holds, item))

    def within(self, subject: Subject, read: Reader, item: Subject) -> Any:
        """Return what `read` gives for an item of one of the subject's domains."""
        self._context.outer.append(subject)
        try:
            return read(item)
        finally:
            self._context.outer.pop()

    def multiset(self, node: Multiset, subject: Subject) -> Counter[Any]:
        """Return how often each value occurs. Items that have no value are counted under None."""
        match node:
            case Projection():
                return Counter(self._projected(node, node.domains, subject))
            case Unique():
                return Counter(self.multiset(node.of, subject).keys())
            case Combined():
                found = self.multiset(node.first, subject)
                for word, other in node.others:
                    self._context.spend(len(found) + 1)
                    found = _COMBINATIONS[word](found, self.multiset(other, subject))
                return found

    def known(self, node: Multiset, subject: Subject) -> Counter[Any]:
        """Return a multiset without the items that have no value."""
        found = self.multiset(node, subject)
        del found[None]
        return found

    def _projected(self, node: Projection, domains: tuple[Domain, ...], subject: Subject) -> list[Any]:
        domain, inner = domains[0], domains[1:]
        if not inner:
            read = self.value(node.value, domain.subject)
            return [self.within(subject, read, item) for item in self.matching(domain, node.filter, subject)]
        return [
            value
            for item in self.matching(domain, None, subject)
            for value in self.within(subject, lambda one: self._projected(node, inner, one), item)
        ]

    def _compile(self, operand: Operand, subject: str) -> Reader:
        match operand:
            case Constant():
                return lambda _: operand.value
            case Attribute():
                return reader(operand, subject, self._context)
            case Count():
                return lambda one: sum(1 for _ in self.matching(operand.domain, operand.filter, one))
            case Metric():
                return lambda one: self._measure(operand, one)
            case Aggregate():
                return lambda one: self._aggregate(operand, one, needs_every_value=subject == "group")

    def _measure(self, metric: Metric, subject: Subject) -> int | None:
        measured = self._context.own_definition(subject) if metric.of_self else definition_of(subject)
        if measured is None:
            return None
        file = self._context.file(measured.unit)
        return MEASURES[metric.name](file, file.visible(measured), self._context.spend)

    def _aggregate(self, node: Aggregate, subject: Subject, *, needs_every_value: bool) -> Any:
        values = self.multiset(node.of, subject)
        is_partial = values.pop(None, 0)
        return None if is_partial and needs_every_value else aggregate(node.function, values, node.percent)

    def _candidates(self, domain: Domain, subject: Subject, shared: Attribute | None = None) -> Iterable[Any]:
        """Return a domain's items. Pairs that differ in the `shared` attribute are left out."""
        found = items(self._context, domain, subject)
        if not domain.in_pairs:
            return found
        groups = _grouped(found, self.value(shared, domain.items)) if shared else [found]
        self._context.spend(sum(len(group) * (len(group) - 1) // 2 for group in groups))
        return chain.from_iterable(combinations(group, 2) for group in groups)


def _charged(holds: Predicate, condition: Expression, context: EvaluationContext) -> Predicate:
    """Return a filter that, if it is long, counts each item that it is asked of as several."""
    extra = sum(1 for _ in walk(condition)) // _NODES_PER_ITEM

    def charging(item: object) -> Verdict:
        context.spend(extra)
        return holds(item)

    return charging if extra else holds


def _shared_attribute(condition: Expression | None) -> Attribute | None:
    """Return the X of an `a.X = b.X` without which the condition cannot hold."""
    match condition:
        case Logic(operator="AND", operands=operands):
            return next(filter(None, map(_shared_attribute, operands)), None)
        case Comparison(left=Attribute() as left, operator="=", right=Attribute() as right):
            is_of_both = {left.owners[:1], right.owners[:1]} == {("a",), ("b",)}
            return left.of_owner if is_of_both and left.of_owner == right.of_owner else None
    return None


def _grouped(subjects: Sequence[Subject], key: Reader) -> list[Sequence[Subject]]:
    groups = defaultdict(list)
    for one in subjects:
        groups[key(one)].append(one)
    return list(groups.values())
