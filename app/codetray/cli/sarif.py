"""A rule report as SARIF 2.1.0, which code hosts show beside the lines."""

from typing import Any
from urllib.parse import quote

from codetray import __version__
from codetray.contract.rules import Problem, RuleReport, RuleStatus, Violation

_LEVELS = {"error": "error", "warn": "warning"}

Json = dict[str, Any]


def sarif(report: RuleReport) -> Json:
    rationales = {one.rule_id: one.rationale for one in report.violations}
    rules = [_rule(rule, rationales.get(rule.rule_id)) for rule in report.rules]
    invocation = {
        "executionSuccessful": all(problem.severity != "error" for problem in report.problems),
        "toolConfigurationNotifications": list(map(_problem, report.problems)),
        "toolExecutionNotifications": [
            _note("error", f"Not checked: {one.reason}", _location(one.path)) for one in report.unreadable
        ],
    }
    run = {
        "tool": {"driver": {"name": "Codetray", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": list(map(_result, report.violations)),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: RuleStatus, rationale: str | None) -> Json:
    described = {"fullDescription": {"text": rationale}, "help": {"text": rationale}} if rationale else {}
    return {"id": rule.rule_id, "defaultConfiguration": {"level": _LEVELS[rule.severity]}, **described}


def _result(one: Violation) -> Json:
    related = [
        {"id": number, "message": {"text": place.name}, **_location(place.file_path, place.line)}
        for number, place in enumerate(one.related)
    ]
    note = _note(one.severity, one.message, _location(one.file_path, one.line, one.end_line))
    return {"ruleId": one.rule_id, **note, "relatedLocations": related}


def _problem(one: Problem) -> Json:
    text = f"{one.message} {one.suggestion or ''}".strip()
    return _note(one.severity, text, _location(one.file_path, one.line))


def _note(severity: str, text: str, location: Json) -> Json:
    return {"level": _LEVELS[severity], "message": {"text": text}, "locations": [location]}


def _location(path: str, line: int | None = None, end_line: int | None = None) -> Json:
    """Return a SARIF location. A whole file is shown at its first line."""
    region = {"startLine": line or 1, "endLine": end_line or line or 1}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(path)}, "region": region}}
