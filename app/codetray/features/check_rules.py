"""`check_rules`: what breaks a repository's architecture rules, or the rules themselves."""

from typing import Any

from msgspec.structs import replace

from codetray.analysis.batches import Batch
from codetray.analysis.filters import path_filter
from codetray.analysis.paging import Answer, Page
from codetray.analysis.rule_check import RuleCheck
from codetray.analysis.snapshot import Snapshot
from codetray.contract.rules import CheckRules, RuleReport, RuleStatus, Violation
from codetray.rules.report import recount


def answer(snapshot: Snapshot, request: CheckRules) -> Answer[Any, RuleReport]:
    rules = snapshot.rulebook.select(request.profile, request.rule, request.severity)
    check = RuleCheck(snapshot, rules, path_filter(snapshot.root, request.path))

    def listed(page: Page[RuleStatus]) -> RuleReport:
        return replace(check.report, rules=tuple(page.items))

    def checked(page: Page[tuple[str, Violation]]) -> RuleReport:
        counted = recount(check.report, [violation for _, violation in page.found()])
        shown = (page.disk.relocate(item[1], *check.spans(item)) for item in page.items)
        return replace(counted, violations=tuple(shown))

    if request.action == "list":
        return Answer([Batch(check.report.rules)], lambda _: (), listed)
    return Answer(check.violations(), check.spans, checked)
