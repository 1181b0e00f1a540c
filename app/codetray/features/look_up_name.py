"""What a name on one line of a file is defined as."""

from msgspec.structs import replace

from codetray.analysis.batches import each
from codetray.analysis.definitions import rank_among_namesakes
from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.symbols import describe, existence_of
from codetray.contract.names import LookUpName, NameMeanings
from codetray.graph.facts import MINOR_KINDS, NONE
from codetray.graph.resolutions import declared
from codetray.graph.units import Definition

_MOST_NAMESAKES = 30

# This is a definition, and whether the name is sure to mean it.
_Meaning = tuple[Definition, bool]


def answer(snapshot: Snapshot, request: LookUpName) -> Answer[_Meaning, NameMeanings]:
    def result(page: Page[_Meaning]) -> NameMeanings:
        described = (describe(one, snapshot.lines(one.unit.path)) for one, _ in page.items)
        return NameMeanings(tuple(described), all(is_certain for _, is_certain in page.items))

    return Answer(
        each([request], lambda _: _meanings(snapshot, request), "name"),
        lambda meaning: [existence_of(snapshot, meaning[0])],
        result,
    )


def _meanings(snapshot: Snapshot, request: LookUpName) -> list[_Meaning]:
    if (linked := _linked(snapshot, request)) is not None:
        return [(one, True) for one in linked if one.symbol.kind not in MINOR_KINDS]
    namesakes = (one for one in snapshot.definitions.exactly(request.name) if one.name == request.name)
    return [(one, False) for one in sorted(namesakes, key=rank_among_namesakes)[:_MOST_NAMESAKES]]


def _linked(snapshot: Snapshot, request: LookUpName) -> list[Definition] | None:
    """Return what the line defines or refers to by the name, or None if that is not known."""
    graph, name = snapshot.graph, request.name
    if (unit := graph.unit(request.file_path)) is None:
        return None
    own = (Definition(unit, number) for number, one in enumerate(unit.symbols) if number and not one.hidden)
    if defined := [one for one in own if one.line == request.line and one.name == name]:
        return defined[:1]
    graph.linker.start_file(unit)
    uses = [one for one in unit.facts.references if one.start_line <= request.line <= one.end_line]
    for reference in sorted(uses, key=lambda one: one.line != request.line):
        # In `Cart.total`, the name may be either step.
        steps = reference.chain.split(".")
        if name not in steps:
            continue
        if steps[-1] != name:
            chain = ".".join(steps[: steps.index(name) + 1])
            reference = replace(reference, kind="reads", chain=chain, arguments=NONE, imported=NONE)
        if (resolution := graph.linker.link(unit, reference)) is not None:
            return list(dict.fromkeys(one for one in declared(resolution) if isinstance(one, Definition)))
    is_local = any(one.name == name and one.kind in MINOR_KINDS for one in unit.symbols)
    return [] if is_local and not any(one.chain.endswith(f".{name}") for one in uses) else None
