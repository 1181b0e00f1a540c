"""What a name on one line of a file is defined as."""

from msgspec.structs import replace

from codetray.analysis.batches import each
from codetray.analysis.definitions import rank_among_namesakes
from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.symbols import describe, existence_of
from codetray.contract.names import LookUpName, NameMeanings
from codetray.graph.facts import MINOR_KINDS, NONE, Reference
from codetray.graph.graph import Graph
from codetray.graph.resolutions import declared
from codetray.graph.units import Definition, Unit

_MOST_LISTED = 30

# This is a definition, and whether the name is sure to mean it.
_Meaning = tuple[Definition, bool]
# This is what one use of a name leads to, or None if that is not known.
_Reading = tuple[Definition, ...] | None


def answer(snapshot: Snapshot, request: LookUpName) -> Answer[_Meaning, NameMeanings]:
    def result(page: Page[_Meaning]) -> NameMeanings:
        described = (describe(one, snapshot.lines(one.unit.path)) for one, _ in page.items[:_MOST_LISTED])
        return NameMeanings(
            tuple(described), all(is_certain for _, is_certain in page.items), len(page.items)
        )

    return Answer(
        each([request], lambda _: _meanings(snapshot, request), "name"),
        lambda meaning: [existence_of(snapshot, meaning[0])],
        result,
    )


def _meanings(snapshot: Snapshot, request: LookUpName) -> list[_Meaning]:
    readings = _readings(snapshot.graph, request)
    if readings and None not in readings:
        linked = dict.fromkeys(one for reading in readings for one in reading or ())
        return [(one, len(readings) == 1) for one in linked if one.symbol.kind not in MINOR_KINDS]
    namesakes = (one for one in snapshot.definitions.exactly(request.name) if one.name == request.name)
    return [(one, False) for one in sorted(namesakes, key=rank_among_namesakes)]


def _readings(graph: Graph, request: LookUpName) -> list[_Reading]:
    """Return the different things that the name means on its line, where it may stand more than once."""
    if (unit := graph.unit(request.file_path)) is None:
        return []
    uses = _uses(unit, request)
    own = (Definition(unit, number) for number, one in enumerate(unit.symbols) if number and not one.hidden)
    defined = [one for one in own if one.line == request.line and one.name == request.name]
    if defined and not (uses and request.is_member):
        return [(defined[0],)]
    graph.linker.start_file(unit)
    readings = list(dict.fromkeys(_reading(graph, unit, one) for one in uses))
    is_local = any(one.name == request.name and one.kind in MINOR_KINDS for one in unit.symbols)
    return [()] if is_local and not request.is_member and not any(readings) else readings


def _uses(unit: Unit, request: LookUpName) -> list[Reference]:
    """Return the references that the name may be a step of, each cut off after that step."""
    uses = []
    for one in unit.facts.references:
        if one.start_line <= request.line <= one.end_line and request.name in (steps := one.chain.split(".")):
            if steps[-1] == request.name:
                uses.append(one)
            else:
                chain = ".".join(steps[: steps.index(request.name) + 1])
                uses.append(replace(one, kind="reads", chain=chain, arguments=NONE, imported=NONE))
    uses = [one for one in uses if one.line == request.line] or uses
    return [one for one in uses if ("." in one.chain) == request.is_member] or uses


def _reading(graph: Graph, unit: Unit, use: Reference) -> _Reading:
    if (resolution := graph.linker.link(unit, use)) is None:
        return None
    return tuple(dict.fromkeys(one for one in declared(resolution) if isinstance(one, Definition)))
