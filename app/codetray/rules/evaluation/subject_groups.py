"""A file's subjects by their kinds. Many tests are decided for such a group without looking into it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial

from codetray.graph.facts import Reference
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.system.lazy import lazy_property

_Subjects = Sequence[Definition | ReferenceSubject]


class SubjectGroup:
    """All the subjects of one kind in one file. Only references have `sources`, the symbols around them."""

    def __init__(
        self, unit: Unit, kind: str, size: int, make: Callable[[], _Subjects], sources: Collection[int] = ()
    ) -> None:
        self.unit = unit
        self.kind = kind
        self.size = size
        self.sources = sources
        self._make = make

    @lazy_property
    def subjects(self) -> _Subjects:
        """The subjects. Of the references that have one target, one stands for all."""
        return self._make()


def definition_groups(unit: Unit) -> list[SubjectGroup]:
    by_kind = defaultdict(list)
    for number, symbol in enumerate(unit.symbols):
        if not symbol.hidden:
            by_kind[symbol.kind].append(number)
    return [
        SubjectGroup(unit, kind, len(some), partial(_definitions, unit, some))
        for kind, some in by_kind.items()
    ]


def reference_groups(unit: Unit) -> list[SubjectGroup]:
    by_kind = defaultdict(list)
    for reference in unit.facts.references:
        by_kind[reference.kind].append(reference)
    return [
        SubjectGroup(unit, kind, len(some), partial(_references, unit, some), {one.source for one in some})
        for kind, some in by_kind.items()
    ]


def _definitions(unit: Unit, numbers: list[int]) -> _Subjects:
    return [Definition(unit, number) for number in numbers]


def _references(unit: Unit, references: list[Reference]) -> _Subjects:
    return [ReferenceSubject(unit, same[0], same) for same in unit.resolver.alike(unit, references)]
