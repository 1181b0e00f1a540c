"""`read_symbol`: a whole definition, with its callers, its callees, its tests and the rules that cover it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from codetray.analysis.disk import DiskCheck, Span
from codetray.analysis.namesakes import likeliest_target
from codetray.analysis.paging import Answer, Page
from codetray.analysis.paths import stems
from codetray.analysis.scopes import Scope, scope_of_definition
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.source_text import whole_lines
from codetray.analysis.surroundings import Surroundings, UseInTest
from codetray.analysis.symbols import existence_of, short_name
from codetray.analysis.traversal import Step
from codetray.analysis.uses import confidence, line_text, spans_of, where_it_is_now
from codetray.contract.errors import invalid
from codetray.contract.phrases import listed
from codetray.contract.read_symbol import (
    Callee,
    CallSite,
    CoveringRule,
    CoveringTests,
    ReadSymbol,
    SymbolReading,
)
from codetray.graph.facts import CALL_KINDS
from codetray.graph.files import Subtree
from codetray.graph.units import Definition
from codetray.languages.spec import file_stem
from codetray.repos.names import printable
from codetray.rules.selectors import covers

_CALLERS_SHOWN = 15
_POSSIBLE_CALLERS_SHOWN = 5
_CALLEES_SHOWN = 25
_TEST_FILES_SHOWN = 5
_TESTS_NAMED = 2


def answer(snapshot: Snapshot, request: ReadSymbol) -> Answer[Any, SymbolReading]:
    choice = likeliest_target(snapshot, request.symbol)
    declarations = [one for one in choice.targets if isinstance(one, Definition)]
    if not declarations:
        is_folder = isinstance(choice.targets[0], Subtree)
        what = (
            "a folder. Call get_overview" if is_folder else "not defined in the repository. Call find_usages"
        )
        raise invalid("symbol", f"{request.symbol} is {what} for it.")
    main = max(declarations, key=lambda one: one.symbol.end_line - one.symbol.start_line)
    lines = snapshot.lines(main.unit.path)
    first, last = whole_lines(main, declarations, lines)
    body = Span(snapshot, main.unit.path, first, last)
    around = Surroundings(snapshot, declarations)
    apart = [
        one
        for one in declarations
        if one != main and not (one.unit is main.unit and first <= one.line <= last)
    ]
    elsewhere = listed([printable(f"{one.unit.path}:{one.line}") for one in apart] or [""])

    def result(page: Page[Any]) -> SymbolReading:
        disk = page.disk
        symbol = where_it_is_now(snapshot, main, disk)
        callers = _one_a_line(disk.to_count(around.callers, lambda one: spans_of(snapshot, one.use)))
        callees = [one for one in around.callees[:_CALLEES_SHOWN] if disk.holds(existence_of(snapshot, one))]
        return SymbolReading(
            symbol=symbol,
            content="\n".join(lines[first - 1 : last]) if disk.holds(body) else "",
            content_line=disk.line_now(body) or symbol.start_line,
            callers=tuple(_call_sites(snapshot, callers, disk)),
            caller_count=len(callers),
            callees=tuple(sorted((_callee(snapshot, one, disk) for one in callees), key=_place)),
            callee_count=len(around.callees),
            tests=tuple(_tests(snapshot, main, around.tests, disk)),
            test_file_count=len(around.tests),
            rules=tuple(_rules(snapshot, main)),
            notices=(*choice.notices, *[f"It is also declared at {elsewhere}."] * bool(apart)),
        )

    return Answer(around.batches(), lambda _: (), result)


def _one_a_line(steps: Sequence[Step]) -> list[Step]:
    by_line: dict[object, Step] = {}
    for one in sorted(steps, key=lambda one: not one.certain):
        by_line.setdefault((one.use.source.unit, one.use.line), one)
    return list(by_line.values())


def _call_sites(snapshot: Snapshot, steps: Sequence[Step], disk: DiskCheck) -> Iterator[CallSite]:
    """Yield the first few callers: the certain ones, and the source's before those of examples."""

    def rank(one: Step) -> tuple[bool, str, int]:
        source = one.use.source
        return scope_of_definition(snapshot, source) is not Scope.SOURCE, source.unit.path, one.use.line

    ranked, lines = sorted(steps, key=rank), cache(snapshot.lines)
    possible = [one for one in ranked if not one.certain][:_POSSIBLE_CALLERS_SHOWN]
    for use, _, is_certain in [*(one for one in ranked if one.certain), *possible][:_CALLERS_SHOWN]:
        if disk.holds(*(spans := spans_of(snapshot, use))):
            path = use.source.unit.path
            kind = "calls" if use.kind in CALL_KINDS else use.kind
            text = line_text(lines(path), use.line)
            site = CallSite(
                printable(path), use.line, short_name(use.source), text, kind, confidence(is_certain)
            )
            yield disk.relocate(site, spans[0])


def _callee(snapshot: Snapshot, one: Definition, disk: DiskCheck) -> Callee:
    return disk.relocate(
        Callee(short_name(one), printable(one.unit.path), one.line), existence_of(snapshot, one)
    )


def _place(callee: Callee) -> tuple[str, int]:
    return callee.file_path, callee.line


def _tests(
    snapshot: Snapshot, tested: Definition, files: Mapping[str, list[UseInTest]], disk: DiskCheck
) -> Iterator[CoveringTests]:
    """Yield the first few files: the direct users, those named after it or its file, and then the busiest."""
    words = {*stems(tested.qualified_name), *stems(file_stem(tested.unit.path))}
    by_path = {path: _main_uses(uses) for path, uses in files.items()}

    def rank(path: str) -> tuple[bool, bool, bool, int]:
        step, through = by_path[path][0]
        return not step.certain, bool(through), words.isdisjoint(stems(file_stem(path))), -len(by_path[path])

    for uses in map(by_path.__getitem__, sorted(files, key=rank)[:_TEST_FILES_SHOWN]):
        (use, _, is_certain), through = min(uses, key=lambda one: one.step.use.line)
        if disk.holds(*(spans := spans_of(snapshot, use))):
            sources = dict.fromkeys(one.step.use.source for one in uses if one.step.use.source.number)
            found = CoveringTests(
                printable(use.source.unit.path),
                use.line,
                len(uses),
                tuple(printable(one.name) for one in sources)[:_TESTS_NAMED],
                through and short_name(through),
                confidence(is_certain),
            )
            yield disk.relocate(found, spans[0])


def _main_uses(uses: list[UseInTest]) -> list[UseInTest]:
    """Return the largest group of a file's uses that go the same way, and a certain one if it has any."""
    groups = defaultdict(list)
    for one in uses:
        groups[one.step.certain, one.through].append(one)
    return max(groups.values(), key=lambda group: (group[0].step.certain, len(group)))


def _rules(snapshot: Snapshot, definition: Definition) -> Iterator[CoveringRule]:
    """Yield the boundaries and gotchas whose selectors find a definition. One with none covers its view."""
    for view in snapshot.rulebook.views.values():
        is_in_view = definition.unit.path.startswith(view.prefix)
        for one in view.sections:
            if (
                any(covers(selector, definition) for selector in one.selectors)
                if one.selectors
                else is_in_view
            ):
                yield CoveringRule(
                    one.id,
                    "gotcha" if one.is_gotcha else "boundary",
                    view.id,
                    one.rationale,
                    one.owns,
                    one.forbids,
                    one.check,
                    (*one.rules, *one.forbid_rules),
                )
