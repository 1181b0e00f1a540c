"""The `codetray check` command."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from codetray.cli.paths import absolute
from codetray.cli.sarif import sarif
from codetray.cli.terminal import complain, say, show
from codetray.contract.errors import CodetrayError
from codetray.contract.rule_text import report_text
from codetray.contract.rules import CheckFolder, RuleReport
from codetray.remote.client import Remote
from codetray.system.home import Home

_VIOLATED, _BAD_RULES = 1, 2
_TIMEOUT = 60.0


def check(home: Home, args: Namespace, without_host: Callable[[CheckFolder], RuleReport]) -> int:
    request = CheckFolder(absolute(args.directory), args.path, args.profile, args.rule, args.severity)
    try:
        report = _from_host(home, request, args) or without_host(request)
    except CodetrayError as error:
        complain(error, args.json)
        return _BAD_RULES
    if args.sarif:
        show(sarif(report), "", as_json=True)
    else:
        show(report, "" if args.json else report_text(report), args.json)
    for notice in () if args.json else report.notices:
        say(notice)
    if any(problem.severity == "error" for problem in report.problems):
        return _BAD_RULES
    return _VIOLATED if report.errors or report.unreadable else 0


def _from_host(home: Home, request: CheckFolder, args: Namespace) -> RuleReport | None:
    """Return the host's report, or None if it gives none. It is only a short cut to the same result."""
    if not (args.branch or args.rules):
        with suppress(CodetrayError):
            return Remote(home, _TIMEOUT).query(request)
    return None
