"""Where the references of all the checked files lead, for the rules that look at the whole repository."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from codetray.contract.budget import checkpoint
from codetray.graph.facts import Reference
from codetray.graph.graph import Graph
from codetray.graph.incoming import may_stand_in
from codetray.graph.resolutions import declared, is_one
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.subjects import ReferenceSubject


class Link(NamedTuple):
    """A reference and the definitions that it may stand for, which are None if it could be anything."""

    unit: Unit
    reference: Reference
    targets: tuple[Definition, ...] | None
    is_certain: bool


class Links:
    """Links one graph's files as they are needed. What is cut short goes on from the file where it was."""

    def __init__(self, graph: Graph, paths: Sequence[str]) -> None:
        self.graph = graph
        self._paths = paths
        self._files_indexed = 0
        self._by_target: dict[Definition, list[Link]] = defaultdict(list)
        self._by_name: dict[str, list[Link]] = defaultdict(list)

    def link(self, unit: Unit, reference: Reference) -> Link:
        self.graph.linker.start_file(unit)
        if (found := self.graph.linker.link(unit, reference)) is None:
            return Link(unit, reference, None, is_certain=False)
        targets = dict.fromkeys(
            one.main_declaration for one in declared(found) if isinstance(one, Definition)
        )
        return Link(unit, reference, tuple(targets), is_one(found))

    def incoming(self, definition: Definition) -> list[ReferenceSubject]:
        """Return the references that surely lead to a definition."""
        self._index()
        return [
            ReferenceSubject(one.unit, one.reference)
            for one in self._by_target.get(self._own(definition), ())
        ]

    def possible(self, definition: Definition, spend: Callable[[int], None]) -> list[ReferenceSubject]:
        """Return the other references that spell a definition's name and may lead to it."""
        self._index()
        spend(len(namesakes := self._by_name.get(definition.name, ())))
        target = self._own(definition)
        return [ReferenceSubject(one.unit, one.reference) for one in namesakes if self._may_lead(one, target)]

    def _own(self, definition: Definition) -> Definition:
        """Return a definition as this graph has it. It may come from another graph of the same files."""
        unit = self.graph.unit(definition.unit.path) or definition.unit
        return Definition(unit, definition.number).main_declaration

    def _may_lead(self, link: Link, target: Definition) -> bool:
        resolver = link.unit.resolver
        if link.targets is None:
            is_kin = resolver.family == target.unit.resolver.family
            return is_kin and resolver.may_mean(link.unit, link.reference, target)
        if target in link.targets:
            return not link.is_certain
        is_method = target.is_member and target.symbol.shape == "callable"
        methods = (one for one in link.targets if is_method and one.is_member)
        return any(may_stand_in(self.graph, target, one, link.reference) for one in methods)

    def _index(self) -> None:
        while self._files_indexed < len(self._paths):
            checkpoint()
            unit = self.graph.unit(self._paths[self._files_indexed])
            for one in [self.link(unit, reference) for reference in unit.facts.references] if unit else ():
                self._by_name[one.reference.chain.rpartition(".")[2]].append(one)
                for target in one.targets or () if one.is_certain else ():
                    self._by_target[target].append(one)
            self._files_indexed += 1
