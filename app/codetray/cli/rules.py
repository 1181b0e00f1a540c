"""The `codetray check` command."""

import os
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from codetray.cli.paths import absolute
from codetray.cli.terminal import complain, say, show, table
from codetray.contract.errors import CodetrayError
from codetray.contract.rule_text import report_text, status_text, summary_text
from codetray.contract.rules import CheckedFolder, CheckFolder, CheckOptions, RuleReport, RuleStatus
from codetray.remote.client import Remote
from codetray.system.home import Home

_VIOLATED, _BAD_RULES = 1, 2
_TIMEOUT = 60.0

CheckHere = Callable[[CheckFolder, CheckOptions], CheckedFolder]


def check(home: Home, args: Namespace, without_host: CheckHere) -> int:
    if args.default_rules == "on":
        say("Codetray has no built-in rules, so --default-rules on adds none.")
    try:
        request, options = _asked(args)
        if args.sarif:
            report = _as_sarif(request, options, without_host)
        else:
            report = _from_host(home, request, options) or without_host(request, options).report
            show(report, "" if args.json else _text(report, args), args.json)
    except CodetrayError as error:
        complain(error, args.json)
        return _BAD_RULES
    for notice in () if args.json else report.notices:
        say(notice)
    if any(problem.severity == "error" for problem in report.problems):
        return _BAD_RULES
    return _VIOLATED if report.errors or report.unreadable else 0


def _asked(args: Namespace) -> tuple[CheckFolder, CheckOptions]:
    directory = absolute(args.directory)
    request = CheckFolder(directory, args.path, args.profile, args.rule, args.severity, args.expr, args.table)
    # A file may be named from the working directory, or from the folder that is checked.
    files = (*map(absolute, args.files), *(os.path.join(directory, one) for one in args.files))
    rules = args.rules and absolute(args.rules)
    return request, CheckOptions(args.branch, args.base, rules, (*args.inline,), files)


def _as_sarif(request: CheckFolder, options: CheckOptions, without_host: CheckHere) -> RuleReport:
    """Check, and print the result or the failure as SARIF."""
    from codetray.cli.sarif import failure_sarif, sarif

    try:
        checked = without_host(request, options)
    except CodetrayError as error:
        show(failure_sarif(error.message), "", as_json=True)
        raise
    show(sarif(checked), "", as_json=True)
    return checked.report


def _from_host(home: Home, request: CheckFolder, options: CheckOptions) -> RuleReport | None:
    """Return the host's report, or None if it gives none. It is only a short cut to the same result."""
    if options == CheckOptions():
        with suppress(CodetrayError):
            return Remote(home, _TIMEOUT).query(request)
    return None


def _text(report: RuleReport, args: Namespace) -> str:
    summary, shown, total = summary_text(report), report.violations, len(report.violations)
    summary = f"New since {args.base}: {summary[0].lower()}{summary[1:]}" if args.base else summary
    if args.max_violations is not None and total > args.max_violations:
        shown = tuple(sorted(shown, key=lambda one: one.severity != "error")[: args.max_violations])
        summary += f" Only {len(shown):,} of the {total:,} {'is' if len(shown) == 1 else 'are'} shown."
    text = report_text(replace(report, violations=shown), summary)
    if args.report and report.rules:
        text += "\n\n" + table(("RULE", "SUBJECTS", "APPLIED", "RESULT"), [*map(_row, report.rules)])
    return text


def _row(rule: RuleStatus) -> list[str]:
    counts = ("-" if number is None else f"{number:,}" for number in (rule.subjects, rule.applied))
    return [rule.rule_id, *counts, status_text(rule)]
