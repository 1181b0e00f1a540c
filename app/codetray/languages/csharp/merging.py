"""Joins the facts that one file gives with different `#if` branches chosen."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from codetray.graph.facts import MODULE, NONE, Facts, Reference, Symbol


def merge(facts: Facts, other: Facts, is_wanted: Callable[[int], bool]) -> None:
    """Add to `facts` what only `other` has, if it starts at an offset that is wanted."""
    numbers = _merge_symbols(facts.symbols, other.symbols, is_wanted)
    facts.packages += [one for one in other.packages if one not in facts.packages]
    for ours, theirs in ((facts.references, other.references), (facts.tentative, other.tentative)):
        known = set(map(_identity, ours))
        for one in theirs:
            moved = replace(one, source=numbers[one.source])
            if _identity(moved) not in known and is_wanted(one.start):
                ours.append(moved)
                if one.imported != NONE:
                    moved.imported = len(facts.imports)
                    facts.imports.append(other.imports[one.imported])


def _merge_symbols(ours: list[Symbol], theirs: list[Symbol], is_wanted: Callable[[int], bool]) -> list[int]:
    """Return the index that each of their symbols has among ours. One that is left out has its parent's."""
    known = {key: number for number, one in enumerate(ours) for key in _keys(one)}
    numbers = [MODULE]
    for one in theirs[1:]:
        moved = replace(one, parent=numbers[one.parent])
        number = next((known[key] for key in _keys(moved) if key in known), None)
        if number is not None:
            _widen(ours[number], one)
        elif is_wanted(one.start):
            number = len(ours)
            ours.append(moved)
        numbers.append(moved.parent if number is None else number)
    return numbers


def _keys(symbol: Symbol) -> Iterator[tuple[object, ...]]:
    """Yield what a symbol is known by. A branch may hold its head or its tail, and then shares the other."""
    named = symbol.kind, symbol.name, symbol.parameters, symbol.parent
    yield *named, "start", symbol.start
    yield *named, "end", symbol.end


def _widen(symbol: Symbol, other: Symbol) -> None:
    if other.end > symbol.end:
        symbol.end, symbol.end_line = other.end, other.end_line


def _identity(reference: Reference) -> tuple[object, ...]:
    return reference.kind, reference.source, reference.chain, reference.start, reference.line, reference.marks
