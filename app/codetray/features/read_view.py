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
from codetray.contract.rules import ReadView, Views
from codetray.graph.units import Definition
from codetray.rules import views
from codetray.rules.files.rulebook import Rulebook, Section, Selector, ViewPlan, no_such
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
    def find(section: Section) -> list[_Found]:
        return [_Found(section, {one: best_matches(snapshot.graph, one) for one in section.selectors})]

    def sections_then_rules() -> Iterator[Batch[_Found]]:
        yield from each(plan.sections, find, "boundary or gotcha", "boundaries and gotchas")
        for batch in check.violations():
            yield Batch((), batch.unexamined and f"{batch.unexamined}, for whether the rules hold")

    def result(page: Page[_Found]) -> Views:
        def holds(one: Definition) -> bool:
            lines = views.evidence_lines(one, request.context_lines or 0)
            return page.disk.holds(Span(snapshot, one.unit.path, *lines))

        shown = [
            (section, views.evidence(matches, holds, snapshot.lines, request))
            for section, matches in page.items
        ]
        # A page with no sections is one that only finishes the check, and then it tells of all their rules.
        named = [one.section for one in page.items or page.found]
        view = replace(
            views.heading(plan),
            summary=plan.summary,
            rules=views.rule_statuses(named, snapshot.rulebook, check.report.rules),
            boundaries=tuple(views.boundary(one, *found) for one, found in shown if not one.is_gotcha),
            gotchas=tuple(views.gotcha(one, *found) for one, found in shown if one.is_gotcha),
        )
        ids = {one.rule_id for one in view.rules}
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
