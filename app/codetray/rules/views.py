"""A view with its evidence as it is now."""

from collections.abc import Sequence
from itertools import groupby

from codetray.contract.rules import Boundary, Evidence, Gotcha, ReadView, RuleStatus, View
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker, as_uri
from codetray.graph.units import Definition
from codetray.repos.names import printable
from codetray.rules.files.rulebook import Rulebook, Section, Selector, ViewPlan
from codetray.rules.report import described
from codetray.rules.selectors import best_matches

_MOST_CODE_LINES = 60
_LONGEST_CODE_LINE = 200


def heading(plan: ViewPlan) -> View:
    return View(plan.id, plan.title, printable(plan.file_path), printable(plan.scope), plan.intent)


def rule_statuses(
    sections: Sequence[Section], book: Rulebook, outcomes: Sequence[RuleStatus]
) -> tuple[RuleStatus, ...]:
    """Of the rules that the sections name."""
    known = {one.rule_id: described(one, book.rules[one.rule_id]) for one in outcomes}
    names = dict.fromkeys(name for section in sections for name in (*section.rules, *section.forbid_rules))
    return tuple(known.get(name) or RuleStatus(name, "warn", "missing") for name in names)


def boundary(section: Section, graph: Graph, request: ReadView) -> Boundary:
    return Boundary(
        section.id,
        section.owns,
        section.forbids,
        "enforced_by_rules" if section.forbid_rules else "advisory",
        section.rationale,
        section.rules,
        section.forbid_rules,
        *_evidence_and_missing(section, graph, request),
    )


def gotcha(section: Section, graph: Graph, request: ReadView) -> Gotcha:
    found = _evidence_and_missing(section, graph, request)
    return Gotcha(section.id, section.rationale, section.check, section.rules, *found)


def compact(moniker: Moniker) -> str:
    """For reading only, such as `rs:src/ship.sail.fn:hoist(n:u8)`."""
    tag = next(name for kind, name in moniker if kind == "lang")
    inner = [(kind, name) for kind, name in moniker if kind != "lang"]
    parts = []
    for is_folder, segments in groupby(inner, lambda segment: segment[0] in ("srcset", "dir", "package")):
        names = [name if is_folder or kind == "module" else f"{kind}:{name}" for kind, name in segments]
        parts.append(("/" if is_folder else ".").join(names))
    return f"{tag}:{'/'.join(parts)}"


def _evidence_and_missing(
    section: Section, graph: Graph, request: ReadView
) -> tuple[tuple[Evidence, ...], tuple[str, ...]]:
    matches = {selector: best_matches(graph, selector) for selector in section.selectors}
    evidence = (_evidence(selector, one, graph, request) for selector in matches for one in matches[selector])
    return tuple(evidence), tuple(selector.text for selector, found in matches.items() if not found)


def _evidence(selector: Selector, one: Definition, graph: Graph, request: ReadView) -> Evidence:
    lines = (graph.sources.text(one.unit.path) or "").removesuffix("\n").split("\n")
    around = request.context_lines or 0
    first = max(one.symbol.start_line - around, 1)
    last = min(one.symbol.end_line + around, len(lines)) if one.number else len(lines)
    show = {"uri": as_uri, "compact": compact}.get(request.moniker_format or "")
    return Evidence(
        selector=selector.text,
        kind=one.symbol.kind,
        name=printable(one.name),
        file_path=printable(one.unit.path),
        start_line=first,
        end_line=last,
        moniker=printable(show(one.moniker)) if show else None,
        code=_excerpt(lines[first - 1 : last]) if request.include_code else None,
    )


def _excerpt(lines: list[str]) -> str:
    shown = [line if len(line) <= _LONGEST_CODE_LINE else f"{line[:_LONGEST_CODE_LINE]}…" for line in lines]
    if len(shown) > _MOST_CODE_LINES:
        shown[_MOST_CODE_LINES:] = [f"… cut: {len(shown) - _MOST_CODE_LINES:,} more lines"]
    return "\n".join(shown)
