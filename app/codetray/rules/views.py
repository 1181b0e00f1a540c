"""A view with its evidence as it is now."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from codetray.contract.rules import Boundary, Evidence, Gotcha, ReadView, RuleStatus, View
from codetray.graph.monikers import Moniker, as_uri
from codetray.graph.units import Definition
from codetray.repos.names import printable
from codetray.rules.files.rulebook import Rulebook, Section, Selector, ViewPlan
from codetray.rules.report import described

_MOST_CODE_LINES = 60
_LONGEST_CODE_LINE = 200


def heading(plan: ViewPlan) -> View:
    return View(plan.id, plan.title, printable(plan.file_path), printable(plan.scope), plan.intent)


def rule_statuses(
    sections: Sequence[Section], book: Rulebook, outcomes: Sequence[RuleStatus]
) -> tuple[RuleStatus, ...]:
    """Return the status of each rule that the sections name."""
    known = {one.rule_id: described(one, book.rules[one.rule_id]) for one in outcomes}
    names = dict.fromkeys(name for section in sections for name in (*section.rules, *section.forbid_rules))
    return tuple(known.get(name) or RuleStatus(name, "warn", "missing") for name in names)


def boundary(section: Section, found: tuple[Evidence, ...], missing: tuple[str, ...]) -> Boundary:
    return Boundary(
        section.id,
        section.owns,
        section.forbids,
        "enforced_by_rules" if section.forbid_rules else "advisory",
        section.rationale,
        section.rules,
        section.forbid_rules,
        found,
        missing,
    )


def gotcha(section: Section, found: tuple[Evidence, ...], missing: tuple[str, ...]) -> Gotcha:
    return Gotcha(section.id, section.rationale, section.check, section.rules, found, missing)


def evidence(
    matches: Mapping[Selector, Sequence[Definition]],
    on_disk: Callable[[Definition, Evidence], Evidence | None],
    lines_of: Callable[[str], list[str]],
    request: ReadView,
) -> tuple[tuple[Evidence, ...], tuple[str, ...]]:
    """Return the evidence for each match that is still `on_disk`, and the selectors that match nothing."""
    found = (
        on_disk(one, _evidence(selector, one, lines_of(one.unit.path), request))
        for selector in matches
        for one in matches[selector]
    )
    return tuple(filter(None, found)), tuple(selector.text for selector in matches if not matches[selector])


def evidence_lines(one: Definition, around: int) -> tuple[int, int | None]:
    """Return the first and last line to show of a definition. A module runs to the end of its file."""
    return max(one.symbol.start_line - around, 1), one.symbol.end_line + around if one.number else None


def compact(moniker: Moniker) -> str:
    """Return a moniker's short form, which is only for reading, such as `rs:src/ship.sail.fn:hoist(n:u8)`."""
    tag = next(name for kind, name in moniker if kind == "lang")
    inner = [(kind, name) for kind, name in moniker if kind != "lang"]
    parts = []
    for is_folder, segments in groupby(inner, lambda segment: segment[0] in ("srcset", "dir", "package")):
        names = [name if is_folder or kind == "module" else f"{kind}:{name}" for kind, name in segments]
        parts.append(("/" if is_folder else ".").join(names))
    return f"{tag}:{'/'.join(parts)}"


def _evidence(selector: Selector, one: Definition, lines: list[str], request: ReadView) -> Evidence:
    first, last = evidence_lines(one, request.context_lines or 0)
    last = min(last or len(lines), len(lines))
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
