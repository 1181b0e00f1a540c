"""Whether each rule of a check holds, and how much that is worth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from codetray.contract.phrases import count
from codetray.contract.rules import Problem, RuleStatus
from codetray.rules.checker import Checker
from codetray.rules.evaluation.inspection import Findings
from codetray.rules.evaluation.tally import Tally
from codetray.rules.files.rulebook import Rule
from codetray.rules.language.expressions import Domain

_MOST_IDLE_NOTICES = 5


class Statuses:
    """The status of each rule before its violations are counted. `doubts` say why any is inconclusive."""

    def __init__(self, checker: Checker, findings: Iterable[Findings], *, is_finished: bool) -> None:
        self._checker = checker
        self._is_finished = is_finished
        self._tallies: dict[str, Tally] = defaultdict(Tally)
        for rule_id, tally in (item for found in findings for item in found.tallies.items()):
            self._tallies[rule_id].add(tally)
        self._tallies |= {rule.id: outcome.tally for rule, outcome in checker.workspace.outcomes.items()}
        self.doubts: list[Problem] = []
        self.rules = tuple(map(self._status, checker.rules))

    def idle_notices(self) -> Iterator[str]:
        """Yield a notice for each rule that holds only because it applied to nothing."""
        violated = {rule for rule, one in self._checker.workspace.outcomes.items() if one.violations}
        statuses = (
            one for one in zip(self._checker.rules, self.rules, strict=True) if one[0] not in violated
        )
        idle = [
            one for rule, one in statuses if one.status == "holds" and not (one.applied or rule.allows_empty)
        ]
        for one in idle[:_MOST_IDLE_NOTICES]:
            why = f"its condition is true for none of its {count(one.subjects or 0, 'subject')}"
            yield f"{one.rule_id} checked nothing: {why if one.subjects else 'it has no subjects here'}."
        if others := idle[_MOST_IDLE_NOTICES:]:
            yield f"{count(len(others), 'more rule')} checked nothing. Each has 0 as `applied`."

    def _status(self, rule: Rule) -> RuleStatus:
        if not rule.expression or rule in self._checker.abandoned:
            return RuleStatus(rule.id, rule.severity, "broken")
        tally = self._tallies[rule.id]
        if doubt := self._is_finished and self._doubt(rule, tally):
            message = f"This rule could not be decided in full: {doubt}."
            self.doubts.append(Problem("warn", rule.file_path, rule.line, message, None, rule.id))
        return RuleStatus(
            rule.id,
            rule.severity,
            "inconclusive" if doubt else "holds" if self._is_finished else "unchecked",
            subjects=tally.subjects,
            applied=tally.applied,
        )

    def _doubt(self, rule: Rule, tally: Tally) -> str | None:
        if outcome := self._checker.workspace.outcomes.get(rule):
            return outcome.doubt
        domains = (one for one in rule.nodes if isinstance(one, Domain)) if tally.undecided else ()
        if any(one.reach == "workspace_in_refs" for one in domains):
            return (
                f"for {count(tally.undecided, 'definition')}, it depends on references that cannot be linked"
            )
        return None
