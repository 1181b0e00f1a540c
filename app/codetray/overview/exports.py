"""Finding the files through which a library is used, and what they export."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from codetray.analysis.batches import Batch
from codetray.graph.facts import MINOR_KINDS, MODULE, NONE, WILDCARD, Import
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit
from codetray.languages.registry import FOLDER_STEMS
from codetray.languages.spec import file_stem
from codetray.overview.packages import Packages
from codetray.overview.survey import Survey, in_good_time
from codetray.repos.region import parents

_MOST_PACKAGES = 20
_MOST_MODULES = 100
_PUBLIC_HEADER = re.compile(r"(?:^|/)include/(?:[^/]+/)?[^/]+\.(?:h|hpp)$")


class Exports:
    """What the packages in a folder export. `by_file` has each file's definitions, by exported name."""

    def __init__(self, survey: Survey, packages: Packages) -> None:
        self._graph = survey.snapshot.graph
        self._paths = _exporting_files(survey, packages)
        self.by_file: dict[str, dict[str, Definition]] = {}

    def steps(self) -> Iterator[Batch[None]]:
        """List the exports of the largest packages."""
        return in_good_time(self._paths[:_MOST_PACKAGES], self._list, "package")

    @property
    def unlisted(self) -> int:
        """The number of packages whose exports have not been listed."""
        return len(self._paths) - len(self.by_file)

    @property
    def definitions(self) -> list[Definition]:
        return [one for named in self.by_file.values() for one in named.values()]

    def _list(self, path: str) -> None:
        self.by_file[path] = _exported_by(self._graph, path)


def _exporting_files(survey: Survey, packages: Packages) -> list[str]:
    """Return the file through which each package in the folder is used. The largest package comes first."""
    code = {one.path: one.lines for one in survey.code() if not survey.is_tooling(one.path)}
    found: set[str] = set()
    for path, manifest in packages.manifests.items():
        found.update(islice(filter(None, (packages.source_of(path, one) for one in manifest.exports)), 1))
    for path in code:
        folder, name = posixpath.split(path)
        is_asked_about = f"{folder}/" == survey.prefix and file_stem(name) in (*FOLDER_STEMS, "mod", "lib")
        is_top_package = name == "__init__.py" and not any(f"{one}/{name}" in code for one in parents(folder))
        if is_asked_about or is_top_package:
            found.add(path)
    # Headers further down are mostly included by those above them.
    headers = sorted(filter(_PUBLIC_HEADER.search, code), key=lambda path: (path.count("/"), -code[path]))
    found.update(one for one in headers[:3] if one.count("/") == headers[0].count("/"))
    sizes = Counter[str]()
    for path, lines in code.items():
        for folder in parents(path):
            sizes[folder] += lines
    # A manifest may also name a file that looks like a tool, and so is not in `code`.
    return sorted(found, key=lambda path: (-sizes[posixpath.dirname(path)], -code.get(path, 0), path))


def _exported_by(graph: Graph, path: str) -> dict[str, Definition]:
    """Return the repository's definitions that a file offers to its importers, by the names that it gives."""
    found = {}
    for unit in graph.units([path]):
        for name in _offered_names(graph, unit, {unit}):
            named = (
                one
                for one in graph.linker.member(Definition(unit), name) or ()
                if isinstance(one, Definition)
            )
            if one := next((one for one in named if one.number and not one.symbol.hidden), None):
                is_default = name in unit.resolver.default_exports
                found[one.name if is_default else name] = one.main_declaration
    return found


def _offered_names(graph: Graph, unit: Unit, seen: set[Unit]) -> Iterator[str]:
    module, passed_on = Definition(unit), _passed_on(unit)
    own = (
        one.name
        for one in unit.symbols
        if one.parent == MODULE and one.kind not in MINOR_KINDS and one.visibility in ("public", "")
    )
    for name in (*own, *(one.local for one in passed_on if one.local != WILDCARD)):
        is_offered = name in unit.resolver.default_exports or unit.resolver.is_offered(module, name)
        if is_offered and not name.startswith("_"):
            yield name
    for one in passed_on:
        for other in graph.linker.imported(unit, one) or () if one.local == WILDCARD else ():
            if isinstance(other, Definition) and other.unit not in seen and len(seen) < _MOST_MODULES:
                seen.add(other.unit)
                yield from _offered_names(graph, other.unit, seen)


def _passed_on(unit: Unit) -> list[Import]:
    """Return the imports that are meant for other files. If some are marked so, the others are not."""
    marked = {one.imported for one in unit.references if one.kind == "reexports"} - {NONE}
    return [
        one
        for number, one in enumerate(unit.facts.imports)
        if one.exported and one.scope == MODULE and (number in marked or not marked or not one.module)
    ]
