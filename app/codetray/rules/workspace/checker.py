"""Running the rules whose subjects lie across files."""

from collections.abc import Iterable

from codetray.contract.budget import checkpoint
from codetray.contract.rules import Violation
from codetray.graph.units import Definition
from codetray.rules.evaluation.context import MAX_ITEMS, TooCostlyError
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.prefilter import Prefilter
from codetray.rules.evaluation.subject_groups import definition_groups
from codetray.rules.evaluation.suppression import is_suppressed
from codetray.rules.files.rulebook import Grouping, PathQuery, Rule
from codetray.rules.language.expressions import Expression
from codetray.rules.workspace.groups import check_groups
from codetray.rules.workspace.outcome import Outcome
from codetray.rules.workspace.paths import Ends, check_paths


class WorkspaceChecker:
    """Remembers each rule's outcome until it is cleared. What is cut short keeps what it has selected."""

    def __init__(self, rules: Iterable[Rule], abandoned: dict[Rule, str]) -> None:
        self.outcomes: dict[Rule, Outcome] = {}
        self._rules = [rule for rule in rules if rule.plan]
        self._abandoned = abandoned
        self._selected: dict[Expression, dict[str, list[int]]] = {}

    @property
    def is_finished(self) -> bool:
        return all(rule in self.outcomes or rule in self._abandoned for rule in self._rules)

    def clear(self) -> None:
        self.outcomes.clear()
        self._selected.clear()

    def check(self, evaluator: Evaluator) -> None:
        for rule in self._rules:
            if rule.expression and rule not in self.outcomes and rule not in self._abandoned:
                try:
                    outcome = self._outcome(rule, rule.expression, evaluator)
                except TooCostlyError:
                    self._abandoned[rule] = "one step"
                else:
                    kept = [one for one in outcome.violations if not _is_ignored(one, evaluator)]
                    self.outcomes[rule] = outcome._replace(violations=kept)
                self._selected.clear()

    def _outcome(self, rule: Rule, expression: Expression, evaluator: Evaluator) -> Outcome:
        if isinstance(plan := rule.plan, Grouping):
            return check_groups(rule, expression, plan, self._select(plan.members, evaluator), evaluator)
        assert isinstance(plan, PathQuery)
        sources, targets = self._select(expression, evaluator), self._select(plan.targets, evaluator)
        via = self._select(plan.via, evaluator) if plan.via else None
        return check_paths(rule, plan, Ends(sources, targets, via), evaluator.context)

    def _select(self, expression: Expression, evaluator: Evaluator) -> list[Definition]:
        """Return the definitions in all the checked files for which an expression is true."""
        context, prefilter = evaluator.context, Prefilter(expression, "definition", evaluator)
        selected = self._selected.setdefault(expression, {})
        for path in context.paths[len(selected) :]:
            checkpoint()
            context.allowance = MAX_ITEMS
            groups = [one for unit in context.graph.units([path]) for one in definition_groups(unit)]
            likely = (one for one in groups if one.kind != "comment" and prefilter.of_group(one) is not False)
            verdicts = (found for group in likely for found in prefilter.verdicts(group, group.subjects))
            selected[path] = sorted(one.number for one, verdict in verdicts if verdict)
        units = context.graph.units(path for path, numbers in selected.items() if numbers)
        return [Definition(unit, number) for unit in units for number in selected[unit.path]]


def _is_ignored(violation: Violation, evaluator: Evaluator) -> bool:
    unit = evaluator.context.graph.unit(violation.file_path)
    return unit is not None and is_suppressed(violation, evaluator.context.file(unit).suppressions)
