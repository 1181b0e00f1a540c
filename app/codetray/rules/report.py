"""Turning what a check found into the contract's report."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from codetray.contract.jobs import SkippedFile
from codetray.contract.phrases import count
from codetray.contract.rules import (
    FRAGMENT_FILE,
    ROOT_FILE,
    Location,
    Problem,
    RuleReport,
    RuleStatus,
    Violation,
)
from codetray.graph.graph import Graph
from codetray.repos.names import printable
from codetray.rules.checker import Checker
from codetray.rules.coverage import unread_rule_files
from codetray.rules.cycle_findings import cycle_findings
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.statuses import Statuses

Placed = TypeVar("Placed", Violation, Problem)


def run(
    checker: Checker, graph: Graph, skipped: Mapping[str, str], keeps: Callable[[str], bool] | None = None
) -> RuleReport:
    """Check a graph and return the whole report. `skipped` has the reason for each file that is not in it."""
    checker.check(graph, keeps)
    return so_far(checker, skipped, keeps)


def so_far(checker: Checker, skipped: Mapping[str, str], keeps: Callable[[str], bool] | None) -> RuleReport:
    """Return the report on what the checker has done, which is `timed_out` if that is not everything."""
    findings = checker.findings(keeps)
    left_out = [one for one in checker.coverage.left_out(skipped) if keeps is None or keeps(one.path)]
    unreadable = [one for one in left_out if one.reason.startswith("unreadable")]
    unparsed = [printable(path) for path, found in findings.items() if not found.was_parsed]
    notices = _notices(checker.book, [one for one in left_out if one not in unreadable])
    if checker.book.rules and not checker.rules:
        notices.append("No rule was run, because that profile or severity selects none.")
    if keeps and not checker.paths(keeps) and checker.rules:
        notices.append("No file that the rules apply to matches that path.")
    is_finished = checker.is_finished(keeps)
    statuses = Statuses(checker, findings.values(), is_finished=is_finished)
    problems = [*checker.book.problems, *checker.problems(), *unread_rule_files(skipped)]
    problems += (one for found in findings.values() for one in found.problems)
    uncounted = RuleReport(
        violations=(),
        rules=statuses.rules,
        problems=_in_order([*problems, *statuses.doubts]),
        files_checked=len(findings) - len(unparsed),
        unreadable=(*unreadable, *(SkippedFile(path, "it cannot be parsed") for path in unparsed)),
        # A rule may well apply to nothing in a part of the repository.
        notices=(*notices, *(() if keeps else statuses.idle_notices())),
        timed_out=not is_finished,
    )
    return recount(uncounted, [one for found in violations(checker, keeps).values() for one in found])


def violations(checker: Checker, keeps: Callable[[str], bool] | None) -> dict[str, list[Violation]]:
    """Return the violations in each file that has been checked, with one for each import cycle.

    Which import stands for a cycle is settled only when every file has been checked, so until then none does.
    """
    by_path = every_violation(checker, keeps)
    has_every_file = all(path in by_path for path in checker.paths(keeps))
    cycles = cycle_findings([one for found in by_path.values() for one in found] if has_every_file else [])
    return {
        path: [cycles.get(one, one) for one in found if not one.cycle or one in cycles]
        for path, found in by_path.items()
    }


def every_violation(checker: Checker, keeps: Callable[[str], bool] | None) -> dict[str, list[Violation]]:
    """Return the violations in each file that has been checked, with one for each import on a cycle.

    Those of a rule that was abandoned are left out.
    """
    by_path = {path: list(found.violations) for path, found in checker.findings(keeps).items()}
    for one in (one for outcome in checker.workspace.outcomes.values() for one in outcome.violations):
        if keeps is None or keeps(one.file_path):
            insort(by_path.setdefault(one.file_path, []), one, key=lambda one: (one.line or 0, one.rule_id))
    stopped = {rule.id for rule in checker.abandoned}
    return {
        path: [_printable(one) for one in found if one.declared_id not in stopped]
        for path, found in by_path.items()
    }


def recount(report: RuleReport, found: Sequence[Violation]) -> RuleReport:
    """Return a report with these violations in place of its own, and with counts and statuses to match."""
    counts = Counter(one.declared_id for one in found)

    def counted(rule: RuleStatus) -> RuleStatus:
        if counts[rule.rule_id] and rule.status != "broken":
            return replace(rule, status="violated", violations=counts[rule.rule_id])
        # Its violations were in files that have changed since, and may only have been edited.
        return replace(rule, status="unchecked", violations=0) if rule.status == "violated" else rule

    errors = sum(one.severity == "error" for one in found)
    rules = tuple(map(counted, report.rules))
    return replace(report, violations=tuple(found), rules=rules, errors=errors, warnings=len(found) - errors)


def listing(book: Rulebook, rules: Sequence[Rule], skipped: Mapping[str, str]) -> RuleReport:
    """Return a report that describes the rules, and checks none."""
    statuses = (
        described(RuleStatus(rule.id, rule.severity, "unchecked" if rule.expression else "broken"), rule)
        for rule in rules
    )
    return RuleReport(
        violations=(),
        rules=tuple(statuses),
        problems=_in_order([*book.problems, *unread_rule_files(skipped)]),
        notices=tuple(_notices(book, [])),
        is_listing=True,
    )


def described(status: RuleStatus, rule: Rule) -> RuleStatus:
    place = printable(rule.file_path)
    return replace(status, file_path=place, line=rule.line, expr=rule.text, rationale=rule.rationale)


def _notices(book: Rulebook, passed_over: list[SkippedFile]) -> list[str]:
    notices = []
    if not book.rules and not book.problems:
        notices.append(f"There are no rules. Write them in {ROOT_FILE}, or in any folder's {FRAGMENT_FILE}.")
    if passed_over:
        first = passed_over[0]
        notices.append(
            f"Passed over {count(len(passed_over), 'file')}, such as {first.path} ({first.reason})."
        )
    return notices


def _in_order(problems: list[Problem]) -> tuple[Problem, ...]:
    ordered = sorted(problems, key=lambda one: (one.severity, one.file_path, one.line))
    return tuple(map(_printable, ordered))


def _printable(one: Placed) -> Placed:
    """Return a finding that JSON can hold, though the name of its file is not valid text."""
    if one.file_path.isascii() and one.message.isascii():
        return one
    one = replace(one, file_path=printable(one.file_path), message=printable(one.message))
    if isinstance(one, Violation):
        related = (
            Location(printable(place.name), printable(place.file_path), place.line) for place in one.related
        )
        return replace(one, related=tuple(related), cycle=tuple(map(printable, one.cycle)))
    return one
