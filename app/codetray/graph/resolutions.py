"""Functions that follow and narrow all that a name may stand for."""

from collections.abc import Callable

from codetray.graph.facts import INSTANCE, MINOR_KINDS, NONE, NOTHING, Reference
from codetray.graph.units import Definition, Package, Resolution, Value


def each(resolution: Resolution, follow: Callable[[Value], Resolution]) -> Resolution:
    """Follow every value and return all the results, or None if any of them is unknown."""
    if not resolution:
        return resolution
    if len(resolution) == 1:
        more = follow(resolution[0])
        return tuple(dict.fromkeys(more)) if more and len(more) > 1 else more
    found: dict[Value, None] = {}
    for value in resolution:
        if (more := follow(value)) is None:
            return None
        found.update(dict.fromkeys(more))
    return tuple(found)


def agreed(resolution: Resolution, follow: Callable[[Value], Resolution]) -> Resolution:
    """Follow the values that one name is given, and return what they agree on.

    A declared type outweighs what is assigned, and a placeholder counts only where it is all there is.
    Something that is foreign at one time and the repository's at another is unknown. So is a local that is
    given another of the repository's types than it declares, in a language that allows that.
    """
    if not resolution or len(resolution) == 1:
        return follow(resolution[0]) if resolution else resolution
    definitions = [one for one in resolution if isinstance(one, Definition)]
    declared = [
        one for one in definitions if one.symbol.shape == "value" and one.symbol.value.endswith(INSTANCE)
    ]
    telling = [one for one in resolution if isinstance(one, Package) or one.symbol.value != NOTHING]
    resolutions = [follow(one) for one in declared or telling or resolution]
    is_loose = any(one.symbol.kind in MINOR_KINDS and not one.unit.resolver.checks_types for one in declared)
    if is_loose and any(found and found not in resolutions for found in map(follow, telling)):
        return None
    if None in resolutions or (any(resolutions) and not all(resolutions)):
        return None
    return tuple({one: None for found in resolutions for one in found or ()})


def by_arguments(resolution: Resolution, call: Reference) -> Resolution:
    """Return the overloads that a call's arguments suit, or all of them if none does."""
    if not resolution or len(resolution) == 1 or call.arguments == NONE:
        return resolution
    callables = (one for one in resolution if isinstance(one, Definition) and one.symbol.shape == "callable")
    return tuple(one for one in callables if one.unit.resolver.takes(one, call)) or resolution


def declared(resolution: Resolution) -> tuple[Value, ...]:
    """Return a resolution without its hidden definitions, unless there are no others."""
    shown = tuple(one for one in resolution or () if isinstance(one, Package) or not one.symbol.hidden)
    return shown or (resolution or ())[:1]


def is_one(resolution: Resolution) -> bool:
    """Return whether a resolution is a single thing.

    Without overloads, the definitions of one name in one scope count as one, as a getter and a setter do.
    """
    resolution = declared(resolution)
    if len(resolution) <= 1:
        return bool(resolution)
    first = resolution[0]
    if isinstance(first, Definition) and first.symbol.shape == "type":
        parts = set(first.unit.resolver.parts(first))
        resolution = tuple(one for one in resolution if one not in parts)
    return len(set(map(_identity, resolution))) == 1


def _identity(value: Value) -> object:
    if isinstance(value, Package):
        return value
    main = value.main_declaration
    resolver = main.unit.resolver
    return (
        main if resolver.has_overloads else (main.unit, main.symbol.parent, main.name, resolver.side_of(main))
    )
