"""Functions that follow and narrow all that a name may stand for."""

from collections.abc import Callable
from itertools import islice, takewhile

from codetray.graph.facts import INSTANCE, NONE, NOTHING
from codetray.graph.units import Definition, Package, Resolution, Value


def each(resolution: Resolution, follow: Callable[[Value], Resolution]) -> Resolution:
    """Follow every value and return all the results, or None if any of them is unknown."""
    if not resolution:
        return resolution
    found: dict[Value, None] = {}
    for value in resolution:
        if (more := follow(value)) is None:
            return None
        found.update(dict.fromkeys(more))
    return tuple(found)


def agreed(resolution: Resolution, follow: Callable[[Value], Resolution]) -> Resolution:
    """Follow the values that one name is given, and return what they agree on.

    A declared type outweighs what is assigned, and a placeholder counts only where it is all there is.
    Something that is foreign at one time and the repository's at another is unknown.
    """
    if not resolution or len(resolution) == 1:
        return follow(resolution[0]) if resolution else resolution
    definitions = [one for one in resolution if isinstance(one, Definition)]
    declared = [
        one for one in definitions if one.symbol.shape == "value" and one.symbol.value.endswith(INSTANCE)
    ]
    telling = [one for one in resolution if isinstance(one, Package) or one.symbol.value != NOTHING]
    resolutions = [follow(one) for one in declared or telling or resolution]
    if None in resolutions or (any(resolutions) and not all(resolutions)):
        return None
    return tuple({one: None for found in resolutions for one in found or ()})


def by_arguments(resolution: Resolution, arguments: int) -> Resolution:
    """Return the overloads that take so many arguments, or all of them if none does."""
    if not resolution or len(resolution) == 1 or arguments == NONE:
        return resolution
    return tuple(one for one in resolution if _takes(one, arguments)) or resolution


def _takes(value: Value, arguments: int) -> bool:
    if isinstance(value, Package) or value.symbol.shape != "callable":
        return False
    following = islice(value.unit.symbols, value.number + 1, None)
    parameters = sum(one.kind == "param" for one in takewhile(lambda one: one.shape != "callable", following))
    return parameters == arguments or "..." in value.symbol.parameters
