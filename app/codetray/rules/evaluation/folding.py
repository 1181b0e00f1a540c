"""Making one violation of the references in a file that break a rule for one reason."""

from typing import NamedTuple

from msgspec.structs import replace

from codetray.contract.rules import Location, Violation
from codetray.rules.evaluation.subjects import ReferenceSubject


class Offence(NamedTuple):
    """A violation, with its subject if that is a reference. It `is_linked` if only linking showed it."""

    violation: Violation
    use: ReferenceSubject | None = None
    is_linked: bool = False


def first_on_each_line(uses: list[ReferenceSubject]) -> list[ReferenceSubject]:
    """Return one reference for each line, so that an import of a module and of a name in it count once."""
    by_identity = {id(one.reference): one for use in uses for one in use.singly()}
    found: dict[int, ReferenceSubject] = {}
    for reference in uses[0].unit.facts.references:
        if id(reference) in by_identity:
            found.setdefault(reference.start_line, by_identity[id(reference)])
    return list(found.values())


def without_consequences(offences: list[Offence]) -> list[Offence]:
    """Return one rule's offences, with the uses of a local listed under the line that gave it its value.

    After `table = Table()` has been reported, `table.get()` is no second thing to mend.
    """
    causes = {one.violation.line: one for one in offences if one.use and not one.is_linked}
    consequences: dict[Violation, list[Location]] = {}
    kept = []
    for one in offences:
        if one.use and one.is_linked and (cause := causes.get(_line_of_local(one.use))):
            place = Location(one.use.reference.chain.partition(".")[0], one.use.unit.path, one.violation.line)
            consequences.setdefault(cause.violation, []).append(place)
        else:
            kept.append(one)
    return [
        one._replace(violation=replace(one.violation, related=(*one.violation.related, *places)))
        if (places := consequences.get(one.violation))
        else one
        for one in kept
    ]


def _line_of_local(use: ReferenceSubject) -> int:
    """Return the line that declares the local variable whose member a reference uses, or else 0."""
    unit, (first, _, member) = use.unit, use.reference.chain.partition(".")
    scopes = unit.outwards(use.reference.lookup_scope)
    found = next(filter(None, (unit.children.get((scope, first)) for scope in scopes)), ())
    symbols = [unit.symbols[number] for number in found]
    return symbols[0].start_line if member and [one.kind for one in symbols] == ["local"] else 0
