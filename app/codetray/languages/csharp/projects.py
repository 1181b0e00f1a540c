"""C#'s projects, each of which is the folder of a `.csproj` file and has global `using`s of its own."""

import posixpath
import re
from collections import defaultdict

from codetray.graph.facts import MODULE, WILDCARD, Import
from codetray.graph.units import Unit
from codetray.languages.common.resolver import BaseResolver
from codetray.system.lazy import lazy_property

_USING = re.compile(r'<Using\s+Include="([\w.]+)"(?![^<>]{0,200}Alias)')


class Projects:
    """The projects of a graph's C# files."""

    def __init__(self, resolver: BaseResolver) -> None:
        self._resolver = resolver
        self._sources = resolver.graph.sources

    def of(self, unit: Unit) -> str | None:
        """Return the folder of a file's project, or None if it lies in none."""
        return next((one for one in _folders_around(unit.path) if one in self._folders), None)

    def may_share(self, unit: Unit, other: Unit) -> bool:
        """Return whether two files may be compiled together. Any project may link one that lies in none."""
        return len({self.of(unit), self.of(other)} - {None}) < 2

    def global_usings(self, unit: Unit) -> list[Import]:
        written = (one for other, one in self._written if self.may_share(unit, other))
        configured = (
            one for folder in _folders_around(unit.path) for one in self._configured.get(folder, ())
        )
        return [*written, *configured]

    @lazy_property
    def _folders(self) -> set[str]:
        return {posixpath.dirname(path) for path in self._sources.languages if path.endswith(".csproj")}

    @lazy_property
    def _written(self) -> list[tuple[Unit, Import]]:
        units = self._resolver.mentioning(WILDCARD)
        return [(unit, one) for unit in units for one in unit.imports.get((MODULE, WILDCARD), ())]

    @lazy_property
    def _configured(self) -> dict[str, list[Import]]:
        """The `<Using>` items of the build files in each folder."""
        found: dict[str, list[Import]] = defaultdict(list)
        for path in self._sources.languages:
            if path.endswith((".csproj", "Directory.Build.props")):
                names = _USING.findall(self._sources.text(path) or "")
                found[posixpath.dirname(path)] += (Import(MODULE, "", name) for name in names)
        return dict(found)


def _folders_around(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[:end]) for end in reversed(range(len(names)))]
