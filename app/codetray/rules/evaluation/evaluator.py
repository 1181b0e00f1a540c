"""From expressions to predicates over the subjects of one check."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, combinations
from typing import Any

from codetray.graph.components import Edges
from codetray.graph.monikers import Moniker
from codetray.graph.units import Unit
from codetray.rules.evaluation.attributes import Reader, reader, target_paths
from codetray.rules.evaluation.context import Cycle, Dependencies, EvaluationContext, Item
from codetray.rules.evaluation.cycles import Imports, imported_files
from codetray.rules.evaluation.logic import Predicate, Verdict, combine, undecided
from codetray.rules.evaluation.subjects import ReferenceSubject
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
from codetray.rules.language.lints import subject_of
from codetray.rules.language.patterns import Matcher

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SEARCHES_KEPT = 4096
_TARGET = Attribute(("target",), "uri")
_TARGET_PATH = Attribute(("target",), "path")


class Evaluator:
    """A subject is named as in `lints.is_available`."""

    def __init__(self, context: EvaluationContext, imports: Callable[[Acyclic], Imports]) -> None:
        self.context = context
        self.of: Callable[[Expression, str], Predicate] = cache(self._compile)
        self.matcher = cache(Matcher)
        self._imports = imports
        self._imported_files: dict[tuple[Unit, int], list[str]] = {}

    def value(self, operand: Operand, subject: str) -> Reader:
        if isinstance(operand, Constant):
            return lambda _: operand.value
        if isinstance(operand, Count):
            return lambda one: sum(1 for _ in self.matching(operand.domain, operand.filter, one))
        return reader(operand, subject, self.context)

    def matching(self, domain: Domain, condition: Expression | None, subject: object) -> Iterator[Any]:
        items = self._candidates(domain, subject, _shared_attribute(condition))
        return filter(self.of(condition, subject_of(domain)), items) if condition else iter(items)

    def failing(self, domain: Domain, condition: Expression, subject: object) -> Iterator[Any]:
        holds = self.of(condition, subject_of(domain))
        return (item for item in self._candidates(domain, subject, None) if not holds(item))

    def targets(self, test: PatternTest, use: ReferenceSubject) -> list[Moniker]:
        """What the pattern is matched against if the target as it is written does not match."""
        self.context.dependencies.follows_links = True
        linked = use.linked(self.context.graph)
        return [moniker[:-1] for moniker in linked] if "parent" in test.left.owners else linked

    def cycle(self, test: Acyclic, use: ReferenceSubject) -> Cycle | None:
        for path in self._counted_imports(test, use):
            found = self._imports(test).cycle(use.unit.path, path)
            self.context.dependencies.cycles[test, path] = found
            if found:
                return found
        return None

    def edges(self, test: Acyclic, paths: Iterable[str]) -> Edges:
        found = dict.fromkeys(paths, tuple[str, ...]())
        own, self.context.dependencies = self.context.dependencies, Dependencies()
        for unit in self.context.graph.units(found):
            uses = (ReferenceSubject(unit, one) for one in unit.facts.references if one.imported >= 0)
            found[unit.path] = tuple(
                sorted({path for use in uses for path in self._counted_imports(test, use)})
            )
        self.context.dependencies = own
        return found

    def _counted_imports(self, test: Acyclic, use: ReferenceSubject) -> list[str]:
        if use.reference.imported < 0 or (test.filter and not self.of(test.filter, "reference")(use)):
            return []
        self.context.dependencies.follows_links = True
        key = use.unit, use.reference.imported
        if key not in self._imported_files:
            self._imported_files[key] = imported_files(self.context.graph, use)
        return self._imported_files[key]

    def _compile(self, expression: Expression, subject: str) -> Predicate:
        match expression:
            case Logic(operator=word, operands=operands):
                return combine(word, [self.of(one, subject) for one in operands])
            case Comparison():
                return self._comparison(expression, subject)
            case RegexTest(left=left, is_negated=is_negated) if (
                left == _TARGET_PATH and subject == "reference"
            ):
                search = lru_cache(_SEARCHES_KEPT)(expression.search)
                return lambda use: any(map(search, target_paths(self.context, use))) != is_negated
            case RegexTest(left=left, is_negated=is_negated):
                read, search = self.value(left, subject), lru_cache(_SEARCHES_KEPT)(expression.search)
                return lambda one: None if (text := read(one)) is None else search(text) != is_negated
            case PatternTest():
                return self._pattern(expression, subject)
            case Quantified(quantifier=quantifier, domain=domain, filter=condition):
                find = self.failing if quantifier == "all" else self.matching
                return lambda one: (next(find(domain, condition, one), None) is None) != (quantifier == "any")
            case Acyclic():
                return (lambda use: not self.cycle(expression, use)) if subject == "reference" else undecided

    def _comparison(self, test: Comparison, subject: str) -> Predicate:
        left, holds = self.value(test.left, subject), OPERATORS[test.operator]
        if isinstance(test.right, Constant):
            expected = test.right.value
            return lambda one: None if (value := left(one)) is None else holds(value, expected)
        right = self.value(test.right, subject)
        return lambda one: None if (a := left(one)) is None or (b := right(one)) is None else holds(a, b)

    def _pattern(self, test: PatternTest, subject: str) -> Predicate:
        read, matches = self.value(test.left, subject), self.matcher(test.pattern).matches
        owners = test.left.owners

        def as_written(one: object) -> Verdict:
            return None if (moniker := read(one)) is None else matches(moniker)

        def or_linked(one: Any) -> Verdict:
            use = one if subject == "reference" else one["ab".index(owners[0])]
            return (verdict := as_written(one)) or any(map(matches, self.targets(test, use))) or verdict

        def of_target(use: ReferenceSubject) -> Verdict:
            return matches(use.written()[0]) or any(map(matches, self.targets(test, use)))

        if "target" not in owners or read is undecided or test.pattern.is_external:
            return as_written
        return of_target if test.left == _TARGET else or_linked

    def _candidates(self, domain: Domain, subject: object, shared: Attribute | None) -> Iterable[Any]:
        """Pairs that differ in the `shared` attribute are left out, which spares most of them."""
        items = self.context.items(domain, subject)
        self.context.spend(len(items))
        if not domain.in_pairs:
            return items
        groups = _grouped(items, reader(shared, domain.items, self.context)) if shared else [items]
        self.context.spend(sum(len(group) * (len(group) - 1) // 2 for group in groups))
        return chain.from_iterable(combinations(group, 2) for group in groups)


def _shared_attribute(condition: Expression | None) -> Attribute | None:
    """The X of an `a.X = b.X` without which the condition cannot hold."""
    match condition:
        case Logic(operator="AND", operands=operands):
            return next(filter(None, map(_shared_attribute, operands)), None)
        case Comparison(left=Attribute() as left, operator="=", right=Attribute() as right):
            one, other = (side._replace(owners=side.owners[1:]) for side in (left, right))
            return one if one == other and {left.owners[:1], right.owners[:1]} == {("a",), ("b",)} else None
    return None


def _grouped(items: Sequence[Item], key: Reader) -> list[Sequence[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
