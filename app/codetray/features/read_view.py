"""`read_view`: the views of a repository's architecture, or one of them with its evidence as it is now."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from codetray.analysis.batches import Batch, each, in_order
from codetray.analysis.disk import Span
from codetray.analysis.paging import Answer, Page
from codetray.analysis.rule_check import RuleCheck
from codetray.analysis.snapshot import Snapshot
from codetray.contract.errors import CodetrayError
from codetray.contract.rules import Evidence, ReadView, Views, Violation
from codetray.graph.units import Definition
from codetray.rules import views
from codetray.rules.files.rulebook import Rulebook, Section, Selector, ViewPlan, no_such
from codetray.rules.report import recount
from codetray.rules.selectors import best_matches

_PROBLEMS_QUOTED = 3


class _Found(NamedTuple):
    """A boundary or a gotcha, with the definitions that each of its selectors finds."""

    section: Section
    matches: dict[Selector, list[Definition]]


def answer(snapshot: Snapshot, request: ReadView) -> Answer[Any, Views]:
    book = snapshot.rulebook
    check = RuleCheck(snapshot, book.select(None, None, None))
    if request.view is not None:
        return _one_view(snapshot, _plan(book, request.view), check, request)

    def listed(page: Page[ViewPlan]) -> Views:
        return Views(tuple(map(views.heading, page.items)), check.report.problems, is_listing=True)

    return Answer([Batch(list(book.views.values()))], lambda _: (), listed)


def _one_view(
    snapshot: Snapshot, plan: ViewPlan, check: RuleCheck, request: ReadView
) -> Answer[_Found, Views]:
    violations: list[tuple[str, Violation]] = []
    has_timed_out = False

    def find(section: Section) -> list[_Found]:
        return [_Found(section, {one: best_matches(snapshot.graph, one) for one in section.selectors})]

    def sections_then_rules() -> Iterator[Batch[_Found]]:
        yield from each(plan.sections, find, "boundary or gotcha", "boundaries and gotchas")
        for batch in check.violations():
            violations.extend(batch.items)
            yield Batch((), batch.unexamined and f"{batch.unexamined}, for whether the rules hold")

    def result(page: Page[_Found]) -> Views:
        def on_disk(one: Definition, evidence: Evidence) -> Evidence | None:
            span = Span(snapshot, one.unit.path, *views.evidence_lines(one, request.context_lines or 0))
            return page.disk.relocate(evidence, span) if page.disk.holds(span) else None

        shown = [
            (section, views.evidence(matches, on_disk, snapshot.lines, request))
            for section, matches in page.items
        ]
        # The pages that came before the check had finished could not say whether their rules hold.
        nonlocal has_timed_out
        is_catching_up = has_timed_out and check.is_finished
        has_timed_out |= not check.is_finished
        named = [one.section for one in (page.found() if is_catching_up or not page.items else page.items)]
        ids = {name for section in named for name in (*section.rules, *section.forbid_rules)}
        broken = page.disk.to_count([one for one in violations if one[1].declared_id in ids], check.spans)
        outcomes = recount(check.report, [violation for _, violation in broken]).rules
        view = replace(
            views.heading(plan),
            summary=plan.summary,
            rules=views.rule_statuses(named, snapshot.rulebook, outcomes),
            boundaries=tuple(views.boundary(one, *found) for one, found in shown if not one.is_gotcha),
            gotchas=tuple(views.gotcha(one, *found) for one, found in shown if one.is_gotcha),
        )
        problems = (
            one for one in check.report.problems if one.file_path == view.file_path or one.rule_id in ids
        )
        return Views((view,), tuple(problems))

    batches = in_order(sections_then_rules(), lambda one: plan.sections.index(one.section))
    return Answer(batches, lambda _: (), result)


def _plan(book: Rulebook, name: str) -> ViewPlan:
    if name in book.views:
        return book.views[name]
    error = no_such("view", name, book.views)
    # A mistake in a rule file is the likeliest reason for a view to be missing.
    problems = [f"{one.file_path}:{one.line}: {one.message}" for one in book.problems[:_PROBLEMS_QUOTED]]
    raise CodetrayError(error.code, " ".join([error.message, *problems]), **error.details)
