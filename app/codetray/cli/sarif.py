"""A check as SARIF 2.1.0, which code hosts show beside the lines."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from codetray import __version__
from codetray.contract.phrases import one_line
from codetray.contract.rules import INLINE_FILE, CheckedFolder, Problem, RuleWording, Violation

_LEVELS = {"error": "error", "warn": "warning"}
_LONGEST_DESCRIPTION = 1000  # GitHub takes no more.

Json = dict[str, Any]


def sarif(checked: CheckedFolder) -> Json:
    report, prefix = checked.report, checked.prefix
    unchecked = (
        _note("error", f"Not checked: {one.reason}", _location(prefix, one.path)) for one in report.unreadable
    )
    invocation = {
        "executionSuccessful": all(problem.severity != "error" for problem in report.problems),
        "toolConfigurationNotifications": [_problem(prefix, one) for one in report.problems],
        "toolExecutionNotifications": [*unchecked, *(_note("warn", one) for one in report.notices)],
    }
    results = [
        _result(prefix, one, fingerprint)
        for one, fingerprint in zip(report.violations, _fingerprints(checked), strict=True)
    ]
    return _log(list(map(_rule, checked.rules)), invocation, results=results)


def failure_sarif(message: str) -> Json:
    """Return the log of a check that did not run. It has no list of results, since an empty one is a pass."""
    return _log([], {"executionSuccessful": False, "toolExecutionNotifications": [_note("error", message)]})


def _log(rules: list[Json], invocation: Json, **more: object) -> Json:
    driver = {"name": "Codetray", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "invocations": [invocation], **more}
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: RuleWording) -> Json:
    # A message with placeholders describes one violation, and not the rule.
    title = rule.message if rule.message and "{" not in rule.message else rule.rule_id
    demand = f"Must hold: {one_line(rule.expr)}" if rule.expr else None
    return {
        "id": rule.rule_id,
        "shortDescription": {"text": one_line(title)[:_LONGEST_DESCRIPTION]},
        "fullDescription": {"text": one_line(rule.rationale or demand or title)[:_LONGEST_DESCRIPTION]},
        "help": {"text": "\n\n".join(filter(None, (rule.rationale, demand))) or title},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(prefix: str, one: Violation, fingerprint: str) -> Json:
    related = [
        {"id": number, "message": {"text": place.name}, **_location(prefix, place.file_path, place.line)}
        for number, place in enumerate(one.related)
    ]
    return {
        "ruleId": one.declared_id,
        **_note(one.severity, one.message, _location(prefix, one.file_path, one.line, one.end_line)),
        "relatedLocations": related,
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},  # GitHub reads no other.
    }


def _fingerprints(checked: CheckedFolder) -> Iterator[str]:
    """Yield for each violation a value that stays the same when its line moves or is indented anew.

    Equal lines are numbered through the file, so a value does not depend on which violations are reported.
    """

    @cache
    def lines_of(path: str) -> list[str]:
        return ["".join(line.split()) for line in checked.texts.get(path, "").split("\n")]

    seen: Counter[object] = Counter()
    for one in checked.report.violations:
        lines = lines_of(one.file_path)[: one.line or 0] or [""]
        seen[place := (one.rule_id, one.file_path, one.line)] += 1
        identity = ascii((one.rule_id, checked.prefix + one.file_path, lines[-1], seen[place]))
        yield f"{hashlib.blake2s(identity.encode(), digest_size=8).hexdigest()}:{lines.count(lines[-1])}"


def _problem(prefix: str, one: Problem) -> Json:
    text = f"{one.message} {one.suggestion or ''}".strip()
    if one.file_path == INLINE_FILE:
        return _note(one.severity, text)
    return _note(one.severity, text, _location(prefix, one.file_path, one.line))


def _note(severity: str, text: str, *locations: Json) -> Json:
    return {"level": _LEVELS[severity], "message": {"text": text}, "locations": list(locations)}


def _location(prefix: str, path: str, line: int | None = None, end_line: int | None = None) -> Json:
    """Return a SARIF location. A whole file is shown at its first line."""
    uri = Path(path).as_uri() if os.path.isabs(path) else quote(prefix + path)
    region = {"startLine": line or 1, "endLine": end_line or line or 1}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
