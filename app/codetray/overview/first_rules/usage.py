"""Which files use which, as rules see it."""

from collections import Counter
from collections.abc import Collection, Generator, Iterable
from dataclasses import dataclass, field
from typing import Any

from codetray.analysis.batches import Batch, each
from codetray.analysis.headers import HEADER_BYTES, says_generated
from codetray.analysis.scopes import Scope, scope_by_path
from codetray.graph.graph import Graph
from codetray.overview.survey import CountedFile
from codetray.rules.coverage import is_source
from codetray.rules.evaluation.subjects import ReferenceSubject


@dataclass
class FileUses:
    """The files that rules would check. `lines` has, for each, the lines on which it uses each other file."""

    files: dict[str, CountedFile] = field(default_factory=dict)
    lines: dict[str, dict[str, set[int]]] = field(default_factory=dict)

    def in_scope(self, scope: Scope) -> list[CountedFile]:
        return [one for one in self.files.values() if one.scope is scope]

    def places(self, users: Iterable[str], used: Collection[str]) -> Counter[str]:
        """Count the lines of each of the `users` that use any of the other files."""
        counts: Counter[str] = Counter()
        for user in users:
            if found := [lines for path, lines in self.lines[user].items() if path in used]:
                counts[user] = len(set.union(*found))
        return counts


def read_usage(graph: Graph) -> Generator[Batch[Any], None, FileUses]:
    """Follow every reference, for `yield from`. The map follows fewer, and would miss what breaks a rule."""
    usage, languages = FileUses(), graph.sources.languages

    def read(path: str) -> tuple[()]:
        text, scope = graph.sources.text(path) or "", scope_by_path(path, languages[path])
        if scope is Scope.SOURCE and says_generated(text[:HEADER_BYTES].encode(errors="replace")):
            scope = Scope.OTHER
        usage.lines[path] = _lines_by_target(graph, path)
        usage.files[path] = CountedFile(path, languages[path], scope, text.count("\n") + 1)
        return ()

    yield from each([path for path in languages if is_source(path, languages[path])], read, "file")
    return usage


def _lines_by_target(graph: Graph, path: str) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for unit in graph.units([path]):
        for alike in unit.resolver.alike(unit, unit.facts.references):
            for target in ReferenceSubject(unit, alike[0]).linked_paths(graph):
                if target != path:
                    found.setdefault(target, set()).update(one.start_line for one in alike)
    return found
