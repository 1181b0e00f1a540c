"""Rule reports and views as text, so that agents and people read the same."""

import textwrap
from collections.abc import Iterable, Iterator

from codetray.contract.phrases import count, listed, one_line
from codetray.contract.rules import Boundary, Gotcha, Problem, RuleReport, RuleStatus, View, Views, Violation


def report_text(report: RuleReport, summary: str | None = None) -> str:
    """Return the violations, problems and summary. A rule's rationale follows its first violation."""
    if report.is_listing:
        return _listing_text(report)
    lines, explained = [], set()
    for one in report.violations:
        lines.append(violation_text(one))
        if one.rationale and one.rule_id not in explained:
            explained.add(one.rule_id)
            lines.append(f"  Why: {one_line(one.rationale)}")
    lines += (f"{one.path}: not checked: {one.reason}" for one in report.unreadable)
    return _paragraphs("\n".join(lines), _problems_text(report.problems), summary or summary_text(report))


def counted_report_text(report: RuleReport, summary: str | None = None) -> str:
    """Return a report that ends with how often its rules applied, the least first."""
    ran = sorted((one for one in report.rules if one.subjects is not None), key=lambda one: one.applied or 0)
    counts = [f"{one.rule_id} to {one.applied:,} of {one.subjects:,}" for one in ran]
    return report_text(report, summary) + (f"\nApplied: {listed(counts)}." if counts else "")


def _listing_text(report: RuleReport) -> str:
    return _paragraphs(
        "\n".join(map(_rule_text, report.rules)) or "No rules.", _problems_text(report.problems)
    )


def views_text(found: Views) -> str:
    shown = (
        "\n".join(map(_title, found.views)) if found.is_listing else _paragraphs(*_view_text(found.views[0]))
    )
    return _paragraphs(shown or "No views.", _problems_text(found.problems))


def summary_text(report: RuleReport) -> str:
    broken = sum(one.status == "broken" for one in report.rules)
    found = f"{count(report.errors, 'error')} and {count(report.warnings, 'warning')}"
    found = found if report.errors or report.warnings else "No violations"
    found += report.so_far
    unchecked = sum(one.status in ("unchecked", "inconclusive") for one in report.rules)
    idle = sum(one.status == "holds" and one.applied == 0 for one in report.rules)
    work = f"{count(report.files_checked, 'file')}, by {count(len(report.rules) - broken, 'rule')}"
    sentences = [f"{found} in {work}."]
    sentences += [f"{count(broken, 'rule')} could not run."] * bool(broken)
    # Such an error can hide rules, which are then not even counted.
    if any(one.severity == "error" and not one.rule_id for one in report.problems):
        sentences.append("Part of the rule files could not be read.")
    sentences += [f"{count(unchecked, 'rule')} could not be checked in full."] * bool(unchecked)
    sentences += [f"{count(idle, 'rule')} applied to nothing."] * bool(idle)
    return " ".join(sentences)


def violation_text(one: Violation) -> str:
    return f"{location_text(one.file_path, one.line)}: {one.severity} [{one.rule_id}] {one_line(one.message)}"


def status_text(rule: RuleStatus) -> str:
    return count(rule.violations, "violation") if rule.status == "violated" else rule.status


def location_text(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def _problems_text(problems: tuple[Problem, ...]) -> str:
    lines = ["Problems in the rule files:"] if problems else []
    for one in problems:
        rule = f"[{one.rule_id}] " if one.rule_id else ""
        lines.append(f"{one.file_path}:{one.line}: {one.severity} {rule}{one.message} {one.suggestion or ''}")
    return "\n".join(map(str.rstrip, lines))


def _rule_text(rule: RuleStatus) -> str:
    if rule.file_path is None:
        return f"{rule.rule_id}: {rule.status}"
    state = "" if rule.status == "unchecked" else f": {status_text(rule)}"
    heading = f"{rule.rule_id} ({rule.severity}, {location_text(rule.file_path, rule.line)}){state}"
    return "\n".join([heading, *_labelled(must_hold=rule.expr, why=rule.rationale)])


def _title(view: View) -> str:
    heading = f"{view.id}{f': {view.title}' if view.title else ''} (scope {view.scope}, in {view.file_path})"
    return "\n".join([heading, *_labelled(intent=view.intent)])


def _view_text(view: View) -> Iterator[str]:
    yield _title(view)
    yield view.summary or ""
    yield "\n".join(f"Rule {_rule_text(rule)}" for rule in view.rules)
    states = {rule.rule_id: f" ({status_text(rule)})" for rule in view.rules}

    def named(rules: Iterable[str]) -> str:
        return ", ".join(rule + states.get(rule, "") for rule in rules)

    for one in view.boundaries:
        facts = _labelled(
            owns="; ".join(one.owns),
            forbids=f"{'; '.join(one.forbids)} [{one.enforcement}]" if one.forbids else None,
            enforced_by=named(one.forbid_rules),
            why=one.rationale,
            rules=named(one.rules),
        )
        yield "\n".join([f"Boundary {one.id}", *facts, *_evidence(one)])
    for gotcha in view.gotchas:
        facts = _labelled(why=gotcha.rationale, rules=named(gotcha.rules), check_it_with=gotcha.check)
        yield "\n".join([f"Gotcha {gotcha.id}", *facts, *_evidence(gotcha)])


def _evidence(section: Boundary | Gotcha) -> Iterator[str]:
    for one in section.evidence:
        lines = f"{one.file_path}:{one.start_line}-{one.end_line}"
        yield f"  Evidence: {one.kind} {one.name}, {lines} {one.moniker or ''}".rstrip()
        if one.code:
            yield textwrap.indent(one.code, "    ")
    yield from (f"  Missing: {selector}" for selector in section.missing)


def _labelled(**texts: str | None) -> list[str]:
    return [
        f"  {label.replace('_', ' ').capitalize()}: {one_line(text)}" for label, text in texts.items() if text
    ]


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
