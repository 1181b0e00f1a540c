"""Tells apart the definitions of one file that would share a moniker: overloads and extensions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from codetray.graph.facts import Symbol


def tell_twins_apart(symbols: Sequence[Symbol], signatures: Mapping[int, str]) -> None:
    """Put a signature into a moniker only where the name is not enough, so that released monikers stay."""
    namesakes = defaultdict(list)
    for index in signatures:
        symbol = symbols[index]
        owner = symbol.parent
        while symbols[owner].hidden:  # A block or an object literal adds nothing to a moniker.
            owner = symbols[owner].parent
        namesakes[owner, symbol.kind, symbol.name].append(index)
    for twins in namesakes.values():
        if len({signatures[index] for index in twins}) > 1:
            for index in twins:
                symbols[index].parameters = signatures[index]
