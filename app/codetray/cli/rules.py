"""`codetray check` and `codetray view`."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from codetray.cli.paths import absolute
from codetray.cli.sarif import sarif
from codetray.cli.symbols import ask_here, scope
from codetray.cli.terminal import complain, say, show
from codetray.contract.errors import CodetrayError
from codetray.contract.findings import report_text, tally, views_text
from codetray.contract.rules import MAX_PAGE, CheckFolder, ReadView, RuleReport
from codetray.remote.client import Remote
from codetray.system.home import Home

_VIOLATED, _MISTAKEN = 1, 2
_PATIENCE = 60.0


def check(home: Home, args: Namespace, without_host: Callable[[CheckFolder], RuleReport]) -> int:
    request = CheckFolder(absolute(args.directory), args.path, args.profile, args.rule, args.severity)
    try:
        report = _from_host(home, request, args) or without_host(request)
    except CodetrayError as error:
        complain(error, args.json)
        return _MISTAKEN
    if args.sarif:
        show(sarif(report), "", as_json=True)
    else:
        show(report, "" if args.json else report_text(report, tally(report)), args.json)
    for notice in () if args.json else report.notices:
        say(notice)
    if any(problem.severity == "error" for problem in report.problems):
        return _MISTAKEN
    return _VIOLATED if report.errors or report.unreadable else 0


def view(home: Home, args: Namespace) -> int:
    limit = MAX_PAGE if args.limit is None and not args.cursor else args.limit
    shown = args.moniker_format, args.include_code or None, args.context_lines
    found = ask_here(home, ReadView(args.view, *shown, limit=limit, **scope(args)))
    show(found, views_text(found), args.json)
    more = [f"More: --cursor {found.next_cursor}"] if found.next_cursor else []
    for notice in () if args.json else (*found.notices, *more):
        say(notice)
    return 0


def _from_host(home: Home, request: CheckFolder, args: Namespace) -> RuleReport | None:
    """The host is only a short cut. Whatever it refuses is done here, with the same result."""
    if not (args.branch or args.rules):
        with suppress(CodetrayError):
            return Remote(home, _PATIENCE).query(request)
    return None
