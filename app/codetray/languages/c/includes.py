"""Finds the files that an `#include` names, without knowing the compiler's search path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from codetray.graph.components import components
from codetray.graph.facts import Import, module_words
from codetray.graph.graph import Graph
from codetray.graph.units import Unit
from codetray.languages.c.marks import ANGLED, QUOTED
from codetray.languages.c.standard import is_standard_header

_SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".ino", ".m", ".mm")
_FILES_PER_READ = 100
_PUBLIC_FOLDERS = frozenset({"include", "inc", "src", "public"})


def is_header(path: str) -> bool:
    return not path.lower().endswith(_SOURCE_ENDINGS)


class Includes:
    """The includes of a graph's files, and what each file sees through them."""

    def __init__(self, graph: Graph, paths: Iterable[str]) -> None:
        self._graph = graph
        self._by_file_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_file_name[path.rpartition("/")[2].lower()].append(path)
        self._found: dict[tuple[str, str, str], tuple[str, ...]] = {}
        self._direct: dict[str, tuple[str, ...]] = {}
        self._is_included: dict[str, bool] = {}
        # A header's reach is a set of files, kept as the bits of a number because there are so many.
        self._reach: dict[str, int] = {}
        self._bits: dict[str, int] = {}
        self._next_bit = count()

    def find(self, path: str, include: Import) -> tuple[str, ...]:
        """Return the paths that an include may name. There are several if none of them is the nearest."""
        key = posixpath.dirname(path), include.module, include.marks
        if key not in self._found:
            self._found[key] = self._search(*key)
        return tuple(one for one in self._found[key] if one != path)

    def sees(self, unit: Unit, other: Unit) -> bool:
        """Return whether a file is another, or includes it in any number of steps."""
        if unit is other:
            return True
        if other.path in (headers := self._included_by(unit.path)):
            return True
        bit = self._bit(other.path)
        return any(self._reach_of(header) >> bit & 1 for header in headers)

    def is_included(self, path: str) -> bool:
        """Return whether any file includes this one, as some projects do with source files."""
        if path not in self._is_included:
            stem, extension = posixpath.splitext(posixpath.basename(path))
            mentioning = self._graph.sources.mentioning
            likely = set(mentioning(module_words(stem)[-1])).intersection(mentioning(extension[1:]))
            self._is_included[path] = any(path in self._included_by(one) for one in likely)
        return self._is_included[path]

    def _search(self, folder: str, written: str, mark: str) -> tuple[str, ...]:
        written = posixpath.normpath(written)
        namesakes = self._by_file_name.get(written.rpartition("/")[2].lower(), [])
        beside = posixpath.normpath(posixpath.join(folder, written))
        if mark == QUOTED and beside in namesakes:
            return (beside,)
        ending = "/" + written.replace("../", "")
        found = [one for one in namesakes if f"/{one}".endswith(ending)]
        # Windows and macOS forgive the wrong case.
        found = found or [
            one for one in namesakes if mark == QUOTED and f"/{one}".lower().endswith(ending.lower())
        ]
        roots = {one: f"/{one}"[: -len(ending)] for one in found}
        if mark == ANGLED and is_standard_header(written):
            # Only a C library has these, and not every project with a `time.h` of its own.
            roots = {one: root for one, root in roots.items() if root == "/include"}
        nearness = {one: _nearness(root, f"/{folder}/") for one, root in roots.items()}
        nearest = max(nearness.values(), default=None)
        return tuple(one for one in nearness if nearness[one] == nearest)

    def _included_by(self, path: str) -> tuple[str, ...]:
        if path not in self._direct:
            self._read([path])
        return self._direct[path]

    def _read(self, paths: list[str]) -> None:
        for start in range(0, len(paths), _FILES_PER_READ):
            batch = paths[start : start + _FILES_PER_READ]
            for path, imports in zip(batch, self._graph.sources.imports(batch), strict=True):
                includes = (one for one in imports if one.module)
                self._direct[path] = tuple(
                    {found: None for one in includes for found in self.find(path, one)}
                )

    def _reach_of(self, header: str) -> int:
        if header not in self._reach:
            edges: dict[str, tuple[str, ...]] = {}
            level = {header}
            while level:
                self._read([path for path in level if path not in self._direct])
                edges |= {path: self._direct[path] for path in level}
                included = {one for path in level for one in edges[path]}
                level = {one for one in included if one not in edges and one not in self._reach}
            # Headers that include each other have one reach, which those that include them build on.
            for component in reversed([one for one in components(edges) if one[0] in edges]):
                reach = sum(1 << self._bit(path) for path in component)
                for path in {one for member in component for one in edges[member]}:
                    reach |= self._reach.get(path, 0)
                self._reach.update(dict.fromkeys(component, reach))
        return self._reach[header]

    def _bit(self, path: str) -> int:
        return self._bits[path] if path in self._bits else self._bits.setdefault(path, next(self._next_bit))


def _nearness(root: str, folder: str) -> tuple[int, int]:
    """Return how likely it is that a file in `folder` is compiled with `root` on its search path."""
    steps, own = root.split("/"), folder.split("/")
    shared = len(posixpath.commonprefix([steps, own]))
    rest = steps[shared:]
    return shared, 2 if not rest else len(rest) == 1 and rest[0].lower() in _PUBLIC_FOLDERS
