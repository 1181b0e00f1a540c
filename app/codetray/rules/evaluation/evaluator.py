"""From expressions to predicates over the subjects of one check."""

import operator
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from codetray.graph.monikers import Moniker, bare
from codetray.graph.units import Definition
from codetray.rules.evaluation.attributes import target_paths
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.evaluation.cycles import CycleFinder, ImportGraphs
from codetray.rules.evaluation.existence import exists, required
from codetray.rules.evaluation.layout import Misplaced, is_documented, misplaced
from codetray.rules.evaluation.logic import Predicate, Verdict, combine, undecided
from codetray.rules.evaluation.operands import OperandCompiler
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.language.expressions import (
    Acyclic,
    Attribute,
    Comparison,
    Constant,
    Domain,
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
    walk,
)
from codetray.rules.language.patterns import Matcher

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "<@": lambda inner, outer: inner[: len(outer)] == outer,
    "@>": lambda outer, inner: inner[: len(outer)] == outer,
    "?=": lambda one, other: one[:-1] == other[:-1] and bare(one[-1][1]) == bare(other[-1][1]),
}
_SEARCHES_KEPT = 4096
_TARGET = Attribute(("target",), "uri")
_TARGET_PATH = Attribute(("target",), "path")


class Evaluator:
    """Compiles expressions. `of` takes one, and a kind of subject that is named as in `is_available`."""

    def __init__(self, context: EvaluationContext, imports: ImportGraphs) -> None:
        self.context = context
        self.of: Callable[[Expression, str], Predicate] = cache(self._compile)
        self.matcher = cache(Matcher)
        self.operands = OperandCompiler(context, self.of)
        self.cycles = CycleFinder(context, imports, self.of)

    def targets(self, test: PatternTest, use: ReferenceSubject) -> list[Moniker]:
        """Return what the pattern is matched against if the target as it is written does not match."""
        self.context.dependencies.follows_links = True
        linked = use.linked(self.context.graph)
        return [moniker[:-1] for moniker in linked] if "parent" in test.left.owners else linked

    def misplaced(self, test: Layout, subject: Definition) -> Misplaced | None:
        members = list(self.operands.matching(test.domain, None, subject))
        return misplaced(test, self.context.file(subject.unit), members)

    def _compile(self, expression: Expression, subject: str) -> Predicate:
        if isinstance(expression, Logic):
            return combine(expression.operator, [self.of(one, subject) for one in expression.operands])
        predicate = self._test(expression, subject)
        domains = (one for one in walk(expression) if isinstance(one, Domain))
        return (
            self._either_way(predicate)
            if any(one.reach == "workspace_in_refs" for one in domains)
            else predicate
        )

    def _test(self, test: Test, subject: str) -> Predicate:
        context, operands = self.context, self.operands
        match test, subject:
            case Comparison() as comparison, _:
                return self._comparison(comparison, subject)
            case RegexTest() as search, _:
                return self._search(search, subject)
            case PatternTest() as pattern, _:
                return self._pattern(pattern, subject)
            case Subset(left=left, right=right), _:
                return lambda one: operands.known(left, one) <= operands.known(right, one)
            case Quantified(quantifier=quantifier, domain=domain, filter=condition), _:
                find = operands.failing if quantifier == "all" else operands.matching
                return lambda one: (next(find(domain, condition, one), None) is None) != (quantifier == "any")
            case Acyclic() as acyclic, "reference":
                return lambda use: not self.cycles.through(acyclic, use)
            case Flag(name="type_only"), "reference":
                return lambda use: use.is_type_only
            case Flag(name="documented"), "definition":
                return lambda one: is_documented(context.file(one.unit), one)
            case Required(pattern=template), "definition":
                return lambda one: exists(context, required(template, one), one.unit)
            case Layout() as layout, "definition":
                return lambda one: not self.misplaced(layout, one)
        return undecided

    def _comparison(self, test: Comparison, subject: str) -> Predicate:
        left, holds = self.operands.value(test.left, subject), OPERATORS[test.operator]
        if isinstance(test.right, Constant):
            expected = test.right.value
            return lambda one: None if (value := left(one)) is None else holds(value, expected)
        right = self.operands.value(test.right, subject)
        return lambda one: None if (a := left(one)) is None or (b := right(one)) is None else holds(a, b)

    def _search(self, test: RegexTest, subject: str) -> Predicate:
        search, is_negated = lru_cache(_SEARCHES_KEPT)(test.search), test.is_negated
        if test.left == _TARGET_PATH and subject == "reference":
            return lambda use: any(map(search, target_paths(self.context, use))) != is_negated
        read = self.operands.value(test.left, subject)
        return lambda one: None if (text := read(one)) is None else search(text) != is_negated

    def _pattern(self, test: PatternTest, subject: str) -> Predicate:
        read, matches = self.operands.value(test.left, subject), self.matcher(test.pattern).matches
        owners = test.left.owners

        def as_written(one: object) -> Verdict:
            return None if (moniker := read(one)) is None else matches(moniker)

        def or_linked(one: Any) -> Verdict:
            if (verdict := as_written(one)) is not False:
                return verdict
            use: Any = self.context.current(one) if owners[0] == "current" else one
            return any(map(matches, self.targets(test, use["ab".index(owners[0])] if is_of_pair else use)))

        def of_target(use: ReferenceSubject) -> Verdict:
            return matches(use.written()[0]) or any(map(matches, self.targets(test, use)))

        if "target" not in owners or read is undecided or test.pattern.is_external:
            return as_written
        is_of_pair = owners[0] in ("a", "b")
        return of_target if test.left == _TARGET else or_linked

    def _either_way(self, predicate: Predicate) -> Predicate:
        """Return a predicate that is decided only if the references that cannot be linked do not matter."""
        context = self.context

        def agreed(subject: object) -> Verdict:
            if context.counts_possible is not None:
                return predicate(subject)
            verdicts = set()
            try:
                for counts_possible in (False, True):
                    context.counts_possible = counts_possible
                    verdicts.add(predicate(subject))
            finally:
                context.counts_possible = None
            return verdicts.pop() if len(verdicts) == 1 else None

        return agreed
