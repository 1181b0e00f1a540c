"""Making one violation of all the imports on one cycle."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from codetray.contract.phrases import count
from codetray.contract.rules import Location, Violation

_Import = tuple[str, str, str]  # A rule's id, the importing file and the imported one.


def cycle_findings(violations: Sequence[Violation]) -> dict[Violation, Violation]:
    """Choose one violation for each cycle, and map it to what is reported for the whole cycle.

    The shortest cycles are kept first. One that shares an import with a kept one is only counted there, so
    each that is reported needs a change of its own.
    """
    on_cycles = {imports_of(one)[0]: one for one in reversed(violations) if one.cycle}
    owners: dict[_Import, Violation] = {}
    entangled = Counter[Violation]()
    for first, one in sorted(on_cycles.items(), key=lambda item: (len(item[1].cycle), item[0])):
        if first not in owners:
            if owner := next(filter(None, map(owners.get, imports_of(one))), None):
                entangled[owner] += 1
            else:
                owners |= dict.fromkeys(imports_of(one), one)
    return {one: _completed(one, on_cycles, entangled[one]) for one in dict.fromkeys(owners.values())}


def imports_of(one: Violation) -> list[_Import]:
    return [(one.rule_id, *pair) for pair in pairwise(one.cycle)]


def _completed(one: Violation, on_cycles: dict[_Import, Violation], entangled: int) -> Violation:
    """Return a cycle's violation with its other imports as its related places."""
    others = ((key, on_cycles.get(key)) for key in imports_of(one)[1:])
    related = tuple(Location(path, path, found.line if found else None) for (_, path, _), found in others)
    more = (
        f". Other cycles through its imports take in {count(entangled, 'more import')}" if entangled else ""
    )
    return replace(one, message=one.message + more, related=related)
