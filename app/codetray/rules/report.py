"""What a check found, as the contract tells it."""

from collections import Counter
from collections.abc import Callable, Mapping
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
from codetray.rules.files.rulebook import Rule

Placed = TypeVar("Placed", Violation, Problem)


def run(
    checker: Checker, graph: Graph, skipped: Mapping[str, str], keeps: Callable[[str], bool] | None = None
) -> RuleReport:
    """`skipped` has the reason for each file that is not in the graph."""
    findings = checker.check(graph, keeps)
    stopped = {rule.id for rule in checker.abandoned}
    violations = [
        one for found in findings.values() for one in found.violations if one.rule_id not in stopped
    ]
    counts = Counter(one.rule_id for one in violations)
    errors = sum(one.severity == "error" for one in violations)
    left_out = [one for one in checker.coverage.left_out(skipped) if keeps is None or keeps(one.path)]
    unreadable = [one for one in left_out if one.reason.startswith("unreadable")]
    unparsed = [printable(path) for path, found in findings.items() if not found.was_parsed]
    notices = _notices(checker, [one for one in left_out if one not in unreadable])
    if keeps and not findings and checker.rules:
        notices.append("No file that the rules apply to matches that path.")
    return RuleReport(
        violations=tuple(map(_printable, violations)),
        rules=tuple(_outcome(rule, counts[rule.id], rule.id in stopped) for rule in checker.rules),
        problems=_in_order([*checker.book.problems, *checker.problems(), *unread_rule_files(skipped)]),
        errors=errors,
        warnings=len(violations) - errors,
        files_checked=len(findings) - len(unparsed),
        unreadable=(*unreadable, *(SkippedFile(path, "it cannot be parsed") for path in unparsed)),
        notices=tuple(notices),
    )


def listing(checker: Checker, skipped: Mapping[str, str]) -> RuleReport:
    rules = (
        described(RuleStatus(rule.id, rule.severity, "unchecked" if rule.expression else "broken"), rule)
        for rule in checker.rules
    )
    problems = _in_order([*checker.book.problems, *unread_rule_files(skipped)])
    return RuleReport((), tuple(rules), problems, notices=tuple(_notices(checker, [])), is_listing=True)


def described(status: RuleStatus, rule: Rule) -> RuleStatus:
    place = printable(rule.file_path)
    return replace(status, file_path=place, line=rule.line, expr=rule.text, rationale=rule.rationale)


def _outcome(rule: Rule, violations: int, was_stopped: bool) -> RuleStatus:
    if was_stopped or not rule.expression:
        return RuleStatus(rule.id, rule.severity, "broken")
    return RuleStatus(rule.id, rule.severity, "violated" if violations else "holds", violations)


def _notices(checker: Checker, passed_over: list[SkippedFile]) -> list[str]:
    notices = []
    if not checker.book.rules and not checker.book.problems:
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
    """A file's name need not be text, but JSON must."""
    if one.file_path.isascii() and one.message.isascii():
        return one
    one = replace(one, file_path=printable(one.file_path), message=printable(one.message))
    if isinstance(one, Violation):
        related = (
            Location(printable(place.name), printable(place.file_path), place.line) for place in one.related
        )
        return replace(one, related=tuple(related))
    return one
