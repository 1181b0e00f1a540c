"""A file as rules see it: definitions in a tree, and references with their targets."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from codetray.graph.facts import NONE, Reference, Symbol
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import Definition, Package, Unit
from codetray.rules.evaluation.suppression import Suppression, has_comment_symbols, suppressions
from codetray.system.lazy import lazy_property


class ReferenceSubject:
    """A reference as a subject. Its target is worked out only if a test asks for it.

    It may stand for `alike` references, itself among them, which all have that target.
    """

    __slots__ = ("_first", "_linked", "_written", "alike", "reference", "unit")

    def __init__(
        self,
        unit: Unit,
        reference: Reference,
        alike: Sequence[Reference] = (),
        first: "ReferenceSubject | None" = None,
    ) -> None:
        self.unit = unit
        self.reference = reference
        self.alike = alike
        self._first = first
        self._written: tuple[Moniker, str] | None = None
        self._linked: list[Moniker] | None = None

    @property
    def source(self) -> Definition:
        return Definition(self.unit, self.reference.source)

    @property
    def is_type_only(self) -> bool:
        """Whether it is an import that only a type checker follows."""
        return self.reference.imported != NONE and self.unit.facts.imports[self.reference.imported].type_only

    def singly(self) -> list["ReferenceSubject"]:
        """Return a subject for each reference that this stands for. They share the work on the target."""
        if len(self.alike) < 2:
            return [self]
        return [ReferenceSubject(self.unit, one, first=self) for one in self.alike]

    def written(self) -> tuple[Moniker, str]:
        """Return the target as this file alone tells it, and the confidence in that."""
        if self._first:
            return self._first.written()
        if self._written is None:
            self._written = self.unit.resolver.written_target(self.unit, self.reference)
        return self._written

    def linked(self, graph: Graph) -> list[Moniker]:
        """Return the monikers of the definitions it links to. A package gives the folders of its files."""
        if self._first:
            return self._first.linked(graph)
        if self._linked is None:
            self._linked = []
            graph.linker.start_file(self.unit)
            for value in graph.linker.link(self.unit, self.reference) or ():
                if isinstance(value, Package):
                    self._linked += dict.fromkeys(unit.moniker()[:-1] for unit in graph.units(value.paths))
                else:
                    self._linked.append(value.moniker)
        return self._linked

    def linked_paths(self, graph: Graph) -> list[str]:
        """Return the files that define its target. There are none if that is outside the repository."""
        graph.linker.start_file(self.unit)
        values = graph.linker.link(self.unit, self.reference) or ()
        return [
            path for one in values for path in (one.paths if isinstance(one, Package) else [one.unit.path])
        ]


@dataclass(frozen=True, eq=False)
class Group:
    """The definitions that share one `key`, which is the subject of a `workspace.group` rule."""

    key: tuple[str, ...]
    members: list[Definition]


# A plain tuple is a segment of a moniker, or a pair of subjects.
Subject = Definition | ReferenceSubject | Group | tuple[Any, Any]


def definition_of(subject: Subject) -> Definition | None:
    """Return a subject that is a definition, or the source of one that is a reference."""
    if isinstance(subject, ReferenceSubject):
        return subject.source
    return subject if isinstance(subject, Definition) else None


class FileSubjects:
    """One file's definitions and references, with indexes that are built when a rule first needs them."""

    def __init__(self, graph: Graph, unit: Unit) -> None:
        self.unit = unit
        self._graph = graph

    @lazy_property
    def definitions(self) -> list[Definition]:
        unit = self.unit
        return [Definition(unit, number) for number, symbol in enumerate(unit.symbols) if not symbol.hidden]

    @lazy_property
    def by_moniker(self) -> dict[Moniker, Definition]:
        return {one.moniker: one for one in reversed(self.definitions)}

    @lazy_property
    def outgoing(self) -> dict[int, list[ReferenceSubject]]:
        found = defaultdict(list)
        for use in self._uses:
            found[self._visible(use.reference.source)].append(use)
        return dict(found)

    @lazy_property
    def incoming(self) -> dict[Moniker, list[ReferenceSubject]]:
        found = defaultdict(list)
        for use in self._uses:
            found[use.written()[0]].append(use)
        return dict(found)

    @lazy_property
    def suppressions(self) -> list[Suppression]:
        return suppressions(self.unit, self._graph.sources.text)

    @property
    def has_comments(self) -> bool:
        """Whether its language's comments are known, though it may have none."""
        return has_comment_symbols(self.unit)

    @lazy_property
    def comment_ends(self) -> set[int]:
        """The last line of each comment that has its lines to itself."""
        source, comments = self._source, (one for one in self.unit.symbols if one.kind == "comment")
        return {
            one.end_line
            for one in comments
            if not source[source.rfind(b"\n", 0, one.start) + 1 : one.start].strip()
            and not source.startswith((b'"', b"'"), one.start)  # A docstring is about what holds it.
        }

    @lazy_property
    def annotation_lines(self) -> set[int]:
        """The lines of its decorators and attributes."""
        marked = (one for one in self.unit.facts.references if one.kind == "annotates")
        lines = enumerate(self._source.split(b"\n"), 1)
        opening = {number for number, line in lines if line.lstrip().startswith((b"@", b"#["))}
        return opening.union(*(range(one.start_line, one.end_line + 1) for one in marked))

    def visible(self, one: Definition) -> Definition:
        """Return the definition that a hidden one stands for, or else that one itself."""
        return Definition(self.unit, self._visible(one.number))

    def children(self, number: int) -> list[Definition]:
        return [Definition(self.unit, child) for child in self._children.get(number, ())]

    def descendants(self, number: int) -> list[Definition]:
        found = self.children(number)
        for one in found:
            found += self.children(one.number)
        return sorted(found, key=lambda one: one.number)

    def text_of(self, part: Symbol | Reference) -> str:
        if part.end:
            return self._source[part.start : part.end].decode(errors="replace")
        return b"\n".join(self._source.split(b"\n")[part.start_line - 1 : part.end_line]).decode(
            errors="replace"
        )

    @lazy_property
    def _children(self) -> dict[int, list[int]]:
        by_parent = defaultdict(list)
        for number, symbol in enumerate(self.unit.symbols):
            if number and not symbol.hidden:
                by_parent[symbol.parent].append(number)
        found: dict[int, list[int]] = defaultdict(list)
        for parent, children in by_parent.items():
            found[self._visible(parent)] += children
        return dict(found)

    @lazy_property
    def _source(self) -> bytes:
        text = self._graph.sources.text(self.unit.path) or ""
        return text.removeprefix("\ufeff").encode(errors="replace")

    @lazy_property
    def _uses(self) -> list[ReferenceSubject]:
        return [ReferenceSubject(self.unit, reference) for reference in self.unit.facts.references]

    def _visible(self, number: int) -> int:
        """Return the visible symbol that a hidden one stands for.

        The members of an `impl` block or of a receiver belong to its type.
        """
        if not self.unit.symbols[number].hidden:
            return number
        visible = self.by_moniker.get(self.unit.moniker(number))
        return visible.number if visible else number
