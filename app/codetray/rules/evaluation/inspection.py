"""Running rules over one file."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from codetray.contract.rules import Problem, Violation
from codetray.graph.facts import IMPORT_KINDS, Reference
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation import messages
from codetray.rules.evaluation.blame import blame
from codetray.rules.evaluation.context import MAX_ITEMS, Dependencies, TooCostlyError
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.folding import Offence, first_on_each_line, without_consequences
from codetray.rules.evaluation.prefilter import Prefilter
from codetray.rules.evaluation.subject_groups import SubjectGroup, definition_groups, reference_groups
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.evaluation.suppression import is_suppressed, unknown_names
from codetray.rules.evaluation.tally import Tally
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.language.expressions import Acyclic, Expression, Logic, split_implication
from codetray.rules.language.parser import parse
from codetray.rules.language.vocabulary import Dialect

_IS_IMPORT = parse(" OR ".join(f"kind = {kind}" for kind in sorted(IMPORT_KINDS)), Dialect("reference"))


class Findings(NamedTuple):
    """What the rules found in one file.

    `references` has the subject of each violation that is one, and `tallies` are by rule id.
    """

    violations: tuple[Violation, ...]
    dependencies: Dependencies
    references: dict[Violation, Reference]
    tallies: dict[str, Tally]
    problems: tuple[Problem, ...] = ()
    was_parsed: bool = True


class _CompiledRule(NamedTuple):
    rule: Rule
    expression: Expression
    condition: Prefilter | None
    conclusion: Prefilter


_Subject = Definition | ReferenceSubject


class Inspector:
    """Runs a set of rules over files, one file at a time.

    Each rule that costs too much is added to `abandoned`, with the file where it did, and is not run again.
    """

    def __init__(
        self, book: Rulebook, rules: Collection[Rule], evaluator: Evaluator, abandoned: dict[Rule, str]
    ) -> None:
        self._book = book
        self._evaluator = evaluator
        self._context = evaluator.context
        self._abandoned = abandoned
        self._compiled = {
            rule.id: self._compile(rule, rule.expression)
            for rule in rules
            if rule.expression and not rule.plan
        }
        self._for_references = cache(lambda tag: self._chosen(book.for_references(tag), tag))
        self._for_definitions = cache(lambda tag, kind: self._chosen(book.for_definitions(tag, kind), tag))

    def inspect(self, path: str) -> Findings:
        dependencies = self._context.dependencies = Dependencies()
        if (unit := self._context.graph.unit(path)) is None:
            return Findings((), dependencies, {}, {}, was_parsed=False)
        comments = self._context.file(unit).suppressions
        offences: list[Offence] = []
        tallies: dict[str, Tally] = defaultdict(Tally)
        for compiled, groups in self._groups_by_rule(unit).items():
            self._context.allowance, tally = MAX_ITEMS, tallies[compiled.rule.id]
            try:
                failing = [one for group in groups for one in _failing(compiled, group, tally)]
                found = [
                    one
                    for one in self._offences(compiled, failing)
                    if not is_suppressed(one.violation, comments)
                ]
                offences += without_consequences(found)
            except TooCostlyError:
                self._abandoned[compiled.rule] = path
        violations = sorted((one.violation for one in offences), key=lambda one: (one.line or 0, one.rule_id))
        return Findings(
            tuple(violations),
            dependencies,
            {one.violation: one.use.reference for one in offences if one.use},
            dict(tallies),
            tuple(unknown_names(path, comments, self._book)),
        )

    def _groups_by_rule(self, unit: Unit) -> dict[_CompiledRule, list[SubjectGroup]]:
        tag = unit.resolver.tag(unit)
        found = defaultdict(list)
        for group in definition_groups(unit):
            for compiled in self._for_definitions(tag, group.kind):
                found[compiled].append(group)
        if rules := self._for_references(tag):
            found |= dict.fromkeys(rules, reference_groups(unit))
        return {
            compiled: groups for compiled, groups in found.items() if compiled.rule not in self._abandoned
        }

    def _offences(self, compiled: _CompiledRule, failing: list[_Subject]) -> Iterator[Offence]:
        rule, uses = compiled.rule, [one for one in failing if isinstance(one, ReferenceSubject)]
        for subject in first_on_each_line(uses) if uses else failing:
            self._context.allowance = MAX_ITEMS
            name = "reference" if uses else "definition"
            found = blame(self._evaluator, compiled.expression, subject, name)
            if isinstance(subject, ReferenceSubject):
                violation = messages.of_reference(rule, subject, found, self._context)
                yield Offence(violation, subject, found.is_linked)
            else:
                yield Offence(messages.of_definition(rule, subject, found))

    def _compile(self, rule: Rule, expression: Expression) -> _CompiledRule:
        subject = rule.subjects.dialect.subject
        condition, conclusion = split_implication(expression)
        if isinstance(conclusion, Acyclic) and subject == "reference":
            # It applies only to the imports that it counts, so that a filter which chooses none is noticed.
            condition = Logic("AND", tuple(filter(None, (_IS_IMPORT, condition, conclusion.filter))))
        return _CompiledRule(
            rule,
            expression,
            Prefilter(condition, subject, self._evaluator) if condition else None,
            Prefilter(conclusion, subject, self._evaluator),
        )

    def _chosen(self, rules: list[Rule], tag: str) -> list[_CompiledRule]:
        selected = filter(None, (self._compiled.get(rule.id) for rule in rules))
        return [one for one in selected if one.rule.id_in(tag) not in one.rule.left_out]


def _failing(compiled: _CompiledRule, group: SubjectGroup, tally: Tally) -> Iterator[_Subject]:
    """Yield the subjects of a group that violate a rule, and count them all in its tally."""
    tally.subjects += group.size
    condition, conclusion = compiled.condition, compiled.conclusion
    applies = condition.of_group(group) if condition else True
    if applies is False:
        return
    subjects: Sequence[_Subject] | None = None
    if condition and applies is None:
        verdicts = list(condition.verdicts(group, group.subjects))
        subjects = [one for one, verdict in verdicts if verdict]
        tally.undecided += sum(verdict is None for _, verdict in verdicts)
    tally.applied += group.size if subjects is None else sum(map(_size, subjects))
    if conclusion.of_group(group):
        return
    for one, verdict in conclusion.verdicts(group, group.subjects if subjects is None else subjects):
        if verdict is False:
            yield one
        elif verdict is None:
            tally.undecided += 1


def _size(subject: _Subject) -> int:
    return len(subject.alike) or 1 if isinstance(subject, ReferenceSubject) else 1
