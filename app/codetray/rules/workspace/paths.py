"""`workspace.path` rules: what may, or must, be reached from what."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codetray.contract.rules import Violation
from codetray.graph.monikers import as_uri
from codetray.graph.units import Definition
from codetray.rules.evaluation import messages
from codetray.rules.evaluation.blame import location_of
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.evaluation.tally import Tally
from codetray.rules.files.rulebook import PathQuery, Rule
from codetray.rules.workspace.outcome import Outcome
from codetray.rules.workspace.search import Route, RouteSearch


class Ends(NamedTuple):
    """The definitions that a rule's `from`, `to` and `via` select."""

    sources: list[Definition]
    targets: list[Definition]
    via: list[Definition] | None


def check_paths(rule: Rule, query: PathQuery, ends: Ends, context: EvaluationContext) -> Outcome:
    sources = list(dict.fromkeys(one.main_declaration for one in ends.sources))
    targets, via = ({one.main_declaration for one in some or ()} for some in ends[1:])
    if empty := next(
        (key for key, some in zip(("from", "to", "via"), ends, strict=True) if some == []), None
    ):
        reason, tally = f"`{empty}` selects no definition", Tally(len(sources))
        return (
            Outcome([_of_rule(rule, query, reason)], tally)
            if query.require_non_empty
            else Outcome([], tally, reason)
        )
    tally = Tally(len(sources), len(sources))
    if both := sorted(one.name for one in via.intersection([*sources, *targets])):
        return Outcome([], tally, f"`via` selects `{both[0]}`, which is one of the ends too")
    search = RouteSearch(query, context, sources, targets)
    if query.expect == "no_path":
        return Outcome(list(_along_routes(rule, query, search, sources, "reaches")), tally, search.doubt)
    stranded = [one for one in sources if not search.route(one)]
    if query.expect == "reachable":
        stranded = stranded[:1] if stranded == sources else []
    doubt = search.doubt if stranded else None
    found = [
        _violation(rule, query, (one,), "reaches nothing that `to` selects") for one in stranded if not doubt
    ]
    if query.expect == "all_paths_via":
        around = RouteSearch(query, context, sources, targets, avoided=via)
        found += _along_routes(rule, query, around, sources, "goes round `via` to")
        doubt = doubt or around.doubt
    return Outcome(found, tally, doubt)


def _along_routes(
    rule: Rule, query: PathQuery, search: RouteSearch, sources: Sequence[Definition], verb: str
) -> Iterator[Violation]:
    """Yield a violation for each source with a route, unless that only leads through another source."""
    every = set(sources)
    for route in filter(None, map(search.route, sources)):
        if len(route) == 1:
            yield _violation(rule, query, route, "is selected by `to` as well as by `from`")
        elif every.isdisjoint(route[1:]):
            shown = "" if "{path}" in (rule.message or "") else f": {_route_text(route)}"
            yield _violation(rule, query, route, f"{verb} `{route[-1].qualified_name}`{shown}")


def _violation(rule: Rule, query: PathQuery, route: Route, what: str) -> Violation:
    first, *others = route
    words = {
        "path": _route_text(route),
        "from": as_uri(first.moniker),
        "to": as_uri(others[-1].moniker) if others else query.targets_text,
    }
    detail = f"`{first.qualified_name}` {what}"
    return messages.violation(rule, first.unit, first.symbol, words, detail, map(location_of, others))


def _of_rule(rule: Rule, query: PathQuery, reason: str) -> Violation:
    """Return a violation that no code is to blame for, so it lies at the rule itself."""
    words = {"path": "no path", "from": "nothing", "to": query.targets_text}
    message = messages.message(rule, words, reason)
    return Violation(rule.id, rule.severity, rule.file_path, rule.line, rule.line, message, rule.rationale)


def _route_text(route: Route) -> str:
    return " → ".join(one.qualified_name for one in route)
