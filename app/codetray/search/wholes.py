"""Finding the whole definition of which a hit is only a part."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from codetray.analysis.sources import StoredFiles
from codetray.graph.facts import MINOR_KINDS, MODULE, Symbol
from codetray.search.hits import Hit
from codetray.storage import contents

# These are a first and a last line.
_Lines = tuple[int, int]


def whole_definitions(hits: Sequence[Hit]) -> list[_Lines | None]:
    """Return for each hit the lines of the definition that it is named after, if it lacks some of them."""
    if not hits:
        return []
    with hits[0].snapshot.stored.read() as db:
        runs = [contents.runs_of(db, hit.file.content_id, hit.symbol) if hit.symbol else [] for hit in hits]
    symbols = cache(StoredFiles.symbols)
    return [
        _whole(hit, own, partial(symbols, hit.snapshot.stored, hit.file))
        for hit, own in zip(hits, runs, strict=True)
    ]


def _whole(hit: Hit, runs: Sequence[_Lines], symbols: Callable[[], list[Symbol]]) -> _Lines | None:
    run = next((run for run in runs if _overlaps(run, hit)), None)
    # The chunks show that most ranked hits are whole, and the file's symbols take far longer to read.
    if run is None or _is_within(run, hit):
        return None
    named = _named(symbols(), hit.symbol or "")
    if around := [lines for lines in named if _overlaps(lines, hit)]:
        return next((lines for lines in around if not _is_within(lines, hit)), None)
    # A long comment or decorator is a chunk of its own, above its definition.
    return next(((run[0], last) for first, last in named if hit.end_line < first <= run[1]), None)


def _named(symbols: Sequence[Symbol], dotted: str) -> list[_Lines]:
    """Return the lines of each definition that has a chunk's dotted name."""
    alike = [
        one
        for one in symbols[MODULE + 1 :]
        if one.name in dotted
        and _ends_with(dotted, one.name)
        and one.kind not in MINOR_KINDS
        and (not one.hidden or one.shape == "type")
    ]
    # A constructor may have its class's name, and the names around each tell them apart.
    exact = [one for one in alike if _ends_with(_dotted(symbols, one), dotted)]
    return [(one.start_line, one.end_line) for one in exact or alike]


def _dotted(symbols: Sequence[Symbol], symbol: Symbol) -> str:
    names = [symbol.name]
    while symbol.parent > MODULE:
        symbol = symbols[symbol.parent]
        names.append(symbol.name)
    return ".".join(reversed(names))


def _ends_with(dotted: str, tail: str) -> bool:
    return f".{dotted}".endswith((f".{tail}", f":{tail}"))


def _overlaps(lines: _Lines, hit: Hit) -> bool:
    return lines[0] <= hit.end_line and hit.start_line <= lines[1]


def _is_within(lines: _Lines, hit: Hit) -> bool:
    return hit.start_line <= lines[0] and lines[1] <= hit.end_line
