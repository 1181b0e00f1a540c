"""Finding the members that a mixin takes the place of, though it does not inherit them."""

from collections import Counter
from collections.abc import Iterator

from codetray.graph.units import Definition, Value
from codetray.languages.common.resolver import BaseResolver


def displaced_by(resolver: BaseResolver, member: Definition) -> set[Value]:
    """Return the members of its name in the classes that some subclass lists after its own class."""
    linker, mixin = resolver.graph.linker, member.parent
    if mixin is None:
        return set()
    later = linker.once((mixin, "mixed with", 0), lambda: tuple(dict.fromkeys(_mixed_with(resolver, mixin))))
    return {found for kind in later or () for found in linker.member(kind, member.name) or ()} - {member}


def _mixed_with(resolver: BaseResolver, mixin: Definition) -> Iterator[Value]:
    """Yield the classes that come after a class in a subclass's order, and are not its own ancestors."""
    linker = resolver.graph.linker
    mixins = [mixin]
    for base in mixins:
        for unit in resolver.mentioning(base.name):
            named = [one.source for one in unit.references_to(base.name) if one.kind == "extends"]
            bases = (
                Counter(one.source for one in unit.facts.references if one.kind == "extends") if named else {}
            )
            for subclass in (Definition(unit, number) for number in named):
                # Going through every descendant would read most of a repository for a popular base class.
                is_mixin = "mixin" in subclass.name.lower()
                if (is_mixin or bases[subclass.number] > 1) and mixin in (order := linker.mro(subclass)):
                    yield from (one for one in order[order.index(mixin) :] if one not in linker.mro(mixin))
                    mixins += [subclass] * (is_mixin and subclass not in mixins)
