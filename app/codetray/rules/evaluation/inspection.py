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
from codetray.rules.evaluation.prefilter import SubjectGroup, prefilter
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.evaluation.suppression import unsuppressed
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.language.expressions import Expression


class Findings(NamedTuple):
    violations: tuple[Violation, ...]
    dependencies: Dependencies
    was_parsed: bool = True


class _CompiledRule(NamedTuple):
    rule: Rule
    expression: Expression
    predicate: Predicate
    always_passes: Predicate


class Inspector:
    """Runs a set of rules over files, one file at a time.

    Each rule that costs too much is added to `abandoned`, with the file where it did, and is not run again.
    """

    def __init__(
        self, book: Rulebook, rules: Collection[Rule], evaluator: Evaluator, abandoned: dict[Rule, str]
    ) -> None:
        self._evaluator = evaluator
        self._context = evaluator.context
        self._abandoned = abandoned
        self._compiled = {rule: self._compile(rule, rule.expression) for rule in rules if rule.expression}
        self._for_references = cache(lambda tag: self._chosen(book.for_references(tag)))
        self._for_definitions = cache(lambda tag, kind: self._chosen(book.for_definitions(tag, kind)))

    def inspect(self, path: str) -> Findings:
        dependencies = self._context.dependencies = Dependencies()
        if (unit := self._context.graph.unit(path)) is None:
            return Findings((), dependencies, was_parsed=False)
        found: list[Violation] = []
        for compiled, subjects in self._subjects_by_rule(unit).items():
            self._context.allowance = MAX_ITEMS
            try:
                found += self._violations(compiled, subjects)
            except TooCostlyError:
                self._abandoned[compiled.rule] = path
        if found:
            found = unsuppressed(found, unit, self._context.graph.sources.text(path) or "")
        return Findings(tuple(sorted(found, key=lambda one: (one.line or 0, one.rule_id))), dependencies)

    def _subjects_by_rule(self, unit: Unit) -> dict[_CompiledRule, list[Definition | ReferenceSubject]]:
        """Return each rule's subjects, without those that the prefilter shows to pass."""
        tag, module = unit.resolver.tag(unit), unit.moniker()
        work: dict[_CompiledRule, list[Definition | ReferenceSubject]] = defaultdict(list)

        def rules_by_kind(
            kinds: set[str], rules: Callable[[str], Sequence[_CompiledRule]]
        ) -> dict[str, list[_CompiledRule]]:
            return {
                kind: left
                for kind in kinds
                if (left := [one for one in rules(kind) if self._may_fail(one, SubjectGroup(module, kind))])
            }

        if by_kind := rules_by_kind(
            {one.kind for one in unit.symbols}, lambda kind: self._for_definitions(tag, kind)
        ):
            for number, symbol in enumerate(unit.symbols):
                if symbol.kind in by_kind and not symbol.hidden:
                    for compiled in by_kind[symbol.kind]:
                        work[compiled].append(Definition(unit, number))
        references = unit.facts.references if self._for_references(tag) else []
        if by_kind := rules_by_kind({one.kind for one in references}, lambda kind: self._for_references(tag)):
            for use in (ReferenceSubject(unit, one) for one in references if one.kind in by_kind):
                for compiled in by_kind[use.reference.kind]:
                    work[compiled].append(use)
        return work

    def _may_fail(self, compiled: _CompiledRule, group: SubjectGroup) -> bool:
        return compiled.rule not in self._abandoned and not compiled.always_passes(group)

    def _violations(
        self, compiled: _CompiledRule, subjects: list[Definition | ReferenceSubject]
    ) -> Iterator[Violation]:
        """Yield one rule's violations.

        References on one line count once, as an import of a module and of a name in it do.
        """
        failing = [subject for subject in subjects if compiled.predicate(subject) is False]
        distinct = {
            one.reference.start_line if isinstance(one, ReferenceSubject) else one: one
            for one in reversed(failing)
        }
        for subject in reversed(distinct.values()):
            self._context.allowance = MAX_ITEMS
            yield violation(compiled.rule, subject, blame(self._evaluator, compiled.expression, subject))

    def _compile(self, rule: Rule, expression: Expression) -> _CompiledRule:
        predicate = self._evaluator.of(
            expression, "reference" if rule.subjects.are_references else "definition"
        )
        return _CompiledRule(rule, expression, predicate, prefilter(expression, self._evaluator))

    def _chosen(self, rules: list[Rule]) -> list[_CompiledRule]:
        return [self._compiled[rule] for rule in rules if rule in self._compiled]
