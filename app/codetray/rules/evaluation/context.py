"""The files that are checked, and a record of what a verdict rests on beyond its own file."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from codetray.graph.facts import MODULE
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.subjects import FileSubjects, ReferenceSubject
from codetray.rules.language.expressions import Acyclic, Domain

# This limits one rule in one file. Nested quantifiers could otherwise keep the host busy for days.
MAX_ITEMS = 1_000_000
_FILES_KEPT = 64

Cycle = tuple[str, ...]
Item = Definition | ReferenceSubject | tuple[str, str]


class TooCostlyError(Exception):
    """One rule has looked at more than `MAX_ITEMS` items in one file."""


@dataclass
class Dependencies:
    """What a file's verdicts depend on outside that file.

    `cycles` has the answer given for an import of each file: the cycle through it, if there was one.
    """

    follows_links: bool = False
    files: set[str] = field(default_factory=set)
    cycles: dict[tuple[Acyclic, str], Cycle | None] = field(default_factory=dict)


class EvaluationContext:
    def __init__(self, graph: Graph, paths: Sequence[str]) -> None:
        """Prepare to check the files in `paths`, which must be sorted."""
        self.graph = graph
        self.paths = paths
        self.dependencies = Dependencies()
        self.allowance = MAX_ITEMS
        self.file = lru_cache(_FILES_KEPT)(lambda unit: FileSubjects(graph, unit))

    def spend(self, items: int) -> None:
        self.allowance -= items
        if self.allowance < 0:
            raise TooCostlyError

    def items(self, domain: Domain, subject: object) -> Sequence[Item]:
        if domain.reach == "segment" and isinstance(subject, Definition | ReferenceSubject):
            return (subject.source if isinstance(subject, ReferenceSubject) else subject).moniker
        if not isinstance(subject, Definition):
            return ()
        file: FileSubjects = self.file(subject.unit)
        match domain.reach:
            case "out_refs":
                return file.outgoing.get(subject.number, ())
            case "in_refs":
                return file.incoming.get(subject.moniker, ())
            case "children":
                found = file.children(subject.number)
            case "descendants":
                found = file.descendants(subject.number) + self._in_files_beneath(subject)
            case _:
                found = self._definitions(self._in_folder(posixpath.dirname(subject.unit.path), subject.unit))
        self.spend(len(found))
        if domain.kind:
            return [one for one in found if one.symbol.kind == domain.kind]
        return [one for one in found if one.symbol.shape == domain.shape]

    def _in_files_beneath(self, subject: Definition) -> list[Definition]:
        """Return the definitions in a module's submodule files.

        `ship/sail.rs` lies beneath both `ship.rs` and `ship/mod.rs`.
        """
        if subject.symbol.kind != "module":
            return []
        stem, moniker = posixpath.splitext(subject.unit.path)[0], subject.moniker
        is_folders_own = posixpath.basename(stem) != Definition(subject.unit, MODULE).name
        nearby = self._in_folder(posixpath.dirname(stem) if is_folders_own else stem, subject.unit)
        depth = len(moniker)
        return self._definitions(
            unit for unit in nearby if len(unit.moniker()) > depth and unit.moniker()[:depth] == moniker
        )

    def _in_folder(self, folder: str, like: Unit) -> Iterable[Unit]:
        # "0" is the character after "/".
        start, end = (bisect_left(self.paths, folder + mark) for mark in "/0")
        paths = self.paths[start:end] if folder else self.paths
        self.dependencies.files.update(paths)
        return (unit for unit in self.graph.units(paths) if unit.resolver is like.resolver)

    def _definitions(self, units: Iterable[Unit]) -> list[Definition]:
        return [one for unit in units for one in self.file(unit).definitions]
