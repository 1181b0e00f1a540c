"""Running rules over one file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from codetray.contract.rules import Violation
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.blame import blame
from codetray.rules.evaluation.context import MAX_ITEMS, Dependencies, TooCostlyError
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.logic import Predicate
from codetray.rules.evaluation.messages import violation
from codetray.rules.evaluation.prefilter import Sort, excuse
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.evaluation.suppression import unsilenced
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.language.expressions import Expression


class Findings(NamedTuple):
    violations: tuple[Violation, ...]
    dependencies: Dependencies
    was_parsed: bool = True


class _Ready(NamedTuple):
    rule: Rule
    expression: Expression
    judge: Predicate
    excuses: Predicate


class Inspector:
    """`abandoned` gains each rule that asks too much, with the file where it did. It is not run again."""

    def __init__(
        self, book: Rulebook, rules: Collection[Rule], evaluator: Evaluator, abandoned: dict[Rule, str]
    ) -> None:
        self._evaluator = evaluator
        self._context = evaluator.context
        self._abandoned = abandoned
        self._ready = {rule: self._prepared(rule, rule.expression) for rule in rules if rule.expression}
        self._for_references = cache(lambda tag: self._chosen(book.for_references(tag)))
        self._for_definitions = cache(lambda tag, kind: self._chosen(book.for_definitions(tag, kind)))

    def inspect(self, path: str) -> Findings:
        dependencies = self._context.dependencies = Dependencies()
        if (unit := self._context.graph.unit(path)) is None:
            return Findings((), dependencies, was_parsed=False)
        found: list[Violation] = []
        for ready, subjects in self._work(unit).items():
            self._context.allowance = MAX_ITEMS
            try:
                found += self._violations(ready, subjects)
            except TooCostlyError:
                self._abandoned[ready.rule] = path
        if found:
            found = unsilenced(found, unit, self._context.graph.sources.text(path) or "")
        return Findings(tuple(sorted(found, key=lambda one: (one.line or 0, one.rule_id))), dependencies)

    def _work(self, unit: Unit) -> dict[_Ready, list[Definition | ReferenceSubject]]:
        """Each rule's subjects, short of those that their place and kind excuse."""
        tag, module = unit.resolver.tag(unit), unit.moniker()
        work: dict[_Ready, list[Definition | ReferenceSubject]] = defaultdict(list)

        def asking(kinds: set[str], rules: Callable[[str], Sequence[_Ready]]) -> dict[str, list[_Ready]]:
            return {
                kind: left
                for kind in kinds
                if (left := [one for one in rules(kind) if self._may_fail(one, Sort(module, kind))])
            }

        if by_kind := asking(
            {one.kind for one in unit.symbols}, lambda kind: self._for_definitions(tag, kind)
        ):
            for number, symbol in enumerate(unit.symbols):
                if symbol.kind in by_kind and not symbol.hidden:
                    for ready in by_kind[symbol.kind]:
                        work[ready].append(Definition(unit, number))
        references = unit.facts.references if self._for_references(tag) else []
        if by_kind := asking({one.kind for one in references}, lambda kind: self._for_references(tag)):
            for use in (ReferenceSubject(unit, one) for one in references if one.kind in by_kind):
                for ready in by_kind[use.reference.kind]:
                    work[ready].append(use)
        return work

    def _may_fail(self, ready: _Ready, sort: Sort) -> bool:
        return ready.rule not in self._abandoned and not ready.excuses(sort)

    def _violations(
        self, ready: _Ready, subjects: list[Definition | ReferenceSubject]
    ) -> Iterator[Violation]:
        """References on one line count once, as an import of a module and of a name in it do."""
        failing = [subject for subject in subjects if ready.judge(subject) is False]
        distinct = {
            one.reference.start_line if isinstance(one, ReferenceSubject) else one: one
            for one in reversed(failing)
        }
        for subject in reversed(distinct.values()):
            self._context.allowance = MAX_ITEMS
            yield violation(ready.rule, subject, blame(self._evaluator, ready.expression, subject))

    def _prepared(self, rule: Rule, expression: Expression) -> _Ready:
        judge = self._evaluator.of(expression, "reference" if rule.subjects.are_references else "definition")
        return _Ready(rule, expression, judge, excuse(expression, self._evaluator))

    def _chosen(self, rules: list[Rule]) -> list[_Ready]:
        return [self._ready[rule] for rule in rules if rule in self._ready]
