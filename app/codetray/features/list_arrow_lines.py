"""The lines behind an arrow of the window's map."""

from collections.abc import Iterator

from codetray.analysis.batches import Batch, each
from codetray.analysis.disk import Span
from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.contract.code_map import MAX_LINES_LISTED, ArrowLines, CodeLine, ListArrowLines
from codetray.overview.boxes import code_in, holds
from codetray.overview.links import lines_that_use
from codetray.overview.survey import Survey
from codetray.repos.names import printable

_LONGEST_LINE = 300

# This is a path and a line.
_Place = tuple[str, int]


def answer(snapshot: Snapshot, request: ListArrowLines) -> Answer[_Place, ArrowLines]:
    survey = Survey(snapshot, "")

    def places() -> Iterator[Batch[_Place]]:
        for batch in survey.link_all(code_in(survey, request.source)):
            yield Batch((), batch.unexamined)
        targets = {path for path in survey.all_files if holds(request.target, path)}
        users = sorted(path for path, links in survey.links().items() if not targets.isdisjoint(links.paths))
        yield from each(
            users,
            lambda path: [(path, at) for at in lines_that_use(snapshot, path, targets.__contains__)],
            "file",
        )

    def result(page: Page[_Place]) -> ArrowLines:
        shown = page.items[:MAX_LINES_LISTED]
        texts = {path: snapshot.lines(path) for path in dict(shown)}
        lines = (
            CodeLine(printable(path), at, texts[path][at - 1].strip()[:_LONGEST_LINE]) for path, at in shown
        )
        return ArrowLines(tuple(lines), len(page.items))

    return Answer(places(), lambda place: [Span(snapshot, *place, place[1])], result)
