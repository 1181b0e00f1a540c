"""What runs when a type is called."""

from codetray.graph.graph import Graph
from codetray.graph.units import Definition


def constructors(graph: Graph, kind: Definition) -> tuple[Definition, ...]:
    """Return a type's own constructors, or else those of its nearest ancestor that has any."""
    for ancestor in graph.linker.mro(kind):
        blocks = graph.linker.blocks(ancestor) if isinstance(ancestor, Definition) else ()
        members = (
            Definition(block.unit, number)
            for block in blocks
            for number, symbol in enumerate(block.unit.symbols)
            if symbol.parent == block.number and symbol.shape == "callable"
        )
        if found := tuple(filter(kind.unit.resolver.is_constructor, members)):
            return found
    return ()
