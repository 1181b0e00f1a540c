"""The declaration files that describe a JavaScript file beside them, as `cart.d.ts` does `cart.js`."""

import re

from codetray.graph.facts import MINOR_KINDS, MODULE
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit
from codetray.languages.typescript.statics import is_static

_EITHER = re.compile(r"(?P<stem>.*)\.(?:d\.([cm]?)ts|([cm]?)js)")


def declarations_of(graph: Graph, definition: Definition) -> list[Definition]:
    """Return a JavaScript definition and then its declarations, given any of them."""
    found = _EITHER.fullmatch(definition.unit.path) if definition.number else None
    if not found or not _is_declarable(definition):
        return [definition]
    stem, flavour = found["stem"], found[2] or found[3] or ""
    paths = f"{stem}.{flavour}js", f"{stem}.d.{flavour}ts"
    if not all(path in graph.sources.languages for path in paths):
        return [definition]
    sides = [_namesakes(unit, definition) for unit in graph.units(paths)]
    every = [one for side in sides for one in side]
    return every if all(sides) and definition in every else [definition]


def _is_declarable(definition: Definition) -> bool:
    symbol = definition.symbol
    return not symbol.hidden and symbol.kind not in ("interface", "type", *MINOR_KINDS)


def _namesakes(unit: Unit, definition: Definition) -> list[Definition]:
    """Return the definitions that are nested in a unit as another is in its own."""
    around = [definition.unit.symbols[one].name for one in definition.unit.outwards(definition.number) if one]
    numbers = [MODULE]
    for name in reversed(around):
        numbers = [child for parent in numbers for child in unit.children.get((parent, name), ())]
    found = (Definition(unit, number) for number in numbers)
    return [one for one in found if _is_declarable(one) and is_static(one) == is_static(definition)]
