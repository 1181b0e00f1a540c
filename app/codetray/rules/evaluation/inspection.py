"""Running rules over one file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from codetray.contract.rules import Violation
from codetray.graph.facts import Reference
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.blame import blame
from codetray.rules.evaluation.context import MAX_ITEMS, Dependencies, TooCostlyError
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.logic import Predicate
from codetray.rules.evaluation.messages import violation
from codetray.rules.evaluation.prefilter import SubjectGroup, by_target, prefilter
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.evaluation.suppression import unsuppressed
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.language.expressions import Expression


class Findings(NamedTuple):
    """What the rules found in one file. `references` has the subject of each violation that is one."""

    violations: tuple[Violation, ...]
    dependencies: Dependencies
    references: dict[Violation, Reference]
    was_parsed: bool = True


class _CompiledRule(NamedTuple):
    rule: Rule
    expression: Expression
    predicate: Predicate
    always_passes: Predicate
    by_target: Callable[[SubjectGroup], Predicate | None]


_Subject = Definition | ReferenceSubject
# This has the subjects of each rule in groups, each with the predicate that they must pass.
_Work = dict[_CompiledRule, list[tuple[Predicate, Sequence[_Subject]]]]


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
            return Findings((), dependencies, {}, was_parsed=False)
        failures: list[tuple[Violation, _Subject]] = []
        for compiled, groups in self._subjects_by_rule(unit).items():
            self._context.allowance = MAX_ITEMS
            try:
                failures += self._violations(compiled, groups)
            except TooCostlyError:
                self._abandoned[compiled.rule] = path
        if found := [one for one, _ in failures]:
            found = unsuppressed(found, unit, self._context.graph.sources.text(path) or "")
        references = {one: use.reference for one, use in failures if isinstance(use, ReferenceSubject)}
        return Findings(
            tuple(sorted(found, key=lambda one: (one.line or 0, one.rule_id))), dependencies, references
        )

    def _subjects_by_rule(self, unit: Unit) -> _Work:
        """Return each rule's subjects, without those that the prefilter shows to pass."""
        work: _Work = defaultdict(list)
        self._add_definitions(unit, work)
        self._add_references(unit, work)
        return work

    def _add_definitions(self, unit: Unit, work: _Work) -> None:
        tag = unit.resolver.tag(unit)
        kinds: dict[_CompiledRule, set[str]] = defaultdict(set)
        for kind in {one.kind for one in unit.symbols}:
            for compiled in self._may_fail(self._for_definitions(tag, kind), SubjectGroup(unit, kind)):
                kinds[compiled].add(kind)
        for compiled, wanted in kinds.items():
            found = (at for at, one in enumerate(unit.symbols) if one.kind in wanted and not one.hidden)
            work[compiled].append((compiled.predicate, [Definition(unit, at) for at in found]))

    def _add_references(self, unit: Unit, work: _Work) -> None:
        """Add the references. Where a rule cannot tell those with one target apart, one stands for all."""
        all_rules = self._for_references(unit.resolver.tag(unit))
        by_kind: dict[str, list[Reference]] = defaultdict(list)
        for one in unit.facts.references if all_rules else ():
            by_kind[one.kind].append(one)
        for kind, references in by_kind.items():
            group = SubjectGroup(unit, kind, {one.source for one in references})
            if rules := self._may_fail(all_rules, group):
                uses = [
                    ReferenceSubject(unit, same[0], same) for same in unit.resolver.alike(unit, references)
                ]
                for compiled in rules:
                    left = compiled.by_target(group)
                    work[compiled].append((left, uses) if left else (compiled.predicate, _singly(uses)))

    def _may_fail(self, rules: list[_CompiledRule], group: SubjectGroup) -> list[_CompiledRule]:
        abandoned = self._abandoned
        return [one for one in rules if not one.always_passes(group) and one.rule not in abandoned]

    def _violations(
        self, compiled: _CompiledRule, groups: list[tuple[Predicate, Sequence[_Subject]]]
    ) -> Iterator[tuple[Violation, _Subject]]:
        """Yield one rule's violations, each with its subject.

        References on one line count once, as an import of a module and of a name in it do.
        """
        failing = [one for predicate, subjects in groups for one in subjects if predicate(one) is False]
        uses = [one for one in failing if isinstance(one, ReferenceSubject)]
        for subject in _first_on_each_line(uses) if uses else failing:
            self._context.allowance = MAX_ITEMS
            found = blame(self._evaluator, compiled.expression, subject)
            yield violation(compiled.rule, subject, found), subject

    def _compile(self, rule: Rule, expression: Expression) -> _CompiledRule:
        predicate = self._evaluator.of(
            expression, "reference" if rule.subjects.are_references else "definition"
        )
        shortcuts = prefilter(expression, self._evaluator), by_target(expression, self._evaluator)
        return _CompiledRule(rule, expression, predicate, *shortcuts)

    def _chosen(self, rules: list[Rule]) -> list[_CompiledRule]:
        return [self._compiled[rule] for rule in rules if rule in self._compiled]


def _singly(uses: list[ReferenceSubject]) -> list[ReferenceSubject]:
    return [one for use in uses for one in use.singly()]


def _first_on_each_line(uses: list[ReferenceSubject]) -> list[ReferenceSubject]:
    by_identity = {id(one.reference): one for one in _singly(uses)}
    found: dict[int, ReferenceSubject] = {}
    for reference in uses[0].unit.facts.references:
        if id(reference) in by_identity:
            found.setdefault(reference.start_line, by_identity[id(reference)])
    return list(found.values())
