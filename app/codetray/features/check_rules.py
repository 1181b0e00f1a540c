"""`check_rules`: what breaks a repository's architecture rules, or the rules themselves."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from codetray.analysis.batches import Batch
from codetray.analysis.filters import path_filter
from codetray.analysis.paging import Answer, Page
from codetray.analysis.rule_check import RuleCheck
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.unmatched_path import unmatched_path
from codetray.contract.rules import CheckRules, RuleReport, RuleStatus, Violation
from codetray.repos.region import EVERYTHING
from codetray.rules.report import recount
from codetray.rules.trial import is_trial, load_trial


def answer(snapshot: Snapshot, request: CheckRules) -> Answer[Any, RuleReport]:
    keeps = _keeps(snapshot, request.path)
    if is_trial(request):
        book, rule = load_trial(request, snapshot.rule_texts())
        check = RuleCheck(snapshot.with_rulebook(book), (rule,), keeps)
    else:
        rules = snapshot.rulebook.select(request.profile, request.rule, request.severity)
        check = RuleCheck(snapshot, rules, keeps)

    def listed(page: Page[RuleStatus]) -> RuleReport:
        return replace(check.report, rules=tuple(page.items))

    def checked(page: Page[tuple[str, Violation]]) -> RuleReport:
        counted = recount(check.report, [violation for _, violation in page.found()])
        shown = (page.disk.relocate(item[1], *check.spans(item)) for item in page.items)
        return replace(counted, violations=tuple(shown))

    if request.action == "list":
        return Answer([Batch(check.report.rules)], lambda _: (), listed)
    return Answer(check.violations(), check.spans, checked)


def _keeps(snapshot: Snapshot, typed: str | None) -> Callable[[str], bool] | None:
    """Return the test for a `path`, or raise if no file passes it."""
    keeps = path_filter(snapshot.root, typed)
    if typed and keeps and not any(map(keeps, snapshot.stored.by_path)):
        paths = snapshot.source().paths(EVERYTHING)  # The file may be skipped, or not indexed yet.
        if not any(map(keeps, paths)):
            raise unmatched_path(snapshot.root, typed, paths)
    return keeps
