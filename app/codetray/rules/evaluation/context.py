"""The files that are checked, and a record of what a verdict rests on beyond its own file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from codetray.graph.graph import Graph
from codetray.graph.units import Definition
from codetray.rules.evaluation.links import Links
from codetray.rules.evaluation.subjects import FileSubjects, Subject, definition_of
from codetray.rules.language.expressions import Acyclic

# This limits one rule in one file. Nested quantifiers could otherwise keep the host busy for days.
MAX_ITEMS = 1_000_000
_FILES_KEPT = 64

Cycle = tuple[str, ...]


class TooCostlyError(Exception):
    """One rule has looked at more than `MAX_ITEMS` items in one file."""


@dataclass
class Dependencies:
    """What a file's verdicts depend on outside that file.

    `cycles` has the answer given for an import of each file: the cycle through it, if there was one.
    """

    follows_links: bool = False
    on_every_file: bool = False
    files: set[str] = field(default_factory=set)
    cycles: dict[tuple[Acyclic, str], Cycle | None] = field(default_factory=dict)


class EvaluationContext:
    """The state of one evaluation.

    `outer` has the subject of each domain that is open, the rule's own first. `counts_possible` says whether
    the references that may or may not lead to a definition count as its own, and is None until a test asks.
    """

    def __init__(self, graph: Graph, paths: Sequence[str], links: Links) -> None:
        """Prepare to check the files in `paths`, which must be sorted."""
        self.graph = graph
        self.paths = paths
        self.links = links
        self.dependencies = Dependencies()
        self.allowance = MAX_ITEMS
        self.outer: list[Subject] = []
        self.counts_possible: bool | None = None
        self.file = lru_cache(_FILES_KEPT)(lambda unit: FileSubjects(graph, unit))

    def spend(self, items: int) -> None:
        self.allowance -= items
        if self.allowance < 0:
            raise TooCostlyError

    def current(self, subject: Subject) -> Subject:
        """Return what `current` stands for while a test is asked of `subject`."""
        return self.outer[-1] if self.outer else subject

    def own_definition(self, subject: Subject) -> Definition | None:
        """Return what `self` stands for while a test is asked of `subject`."""
        return definition_of(self.outer[0] if self.outer else subject)
