"""The resolver of the languages that are linked by name."""

import posixpath

from codetray.graph.facts import Import, Reference
from codetray.graph.units import Definition, Resolution, Unit
from codetray.languages.common.resolver import BaseResolver


class ByNameResolver(BaseResolver):
    """A resolver for facts that come from queries, where a use may mean anything of its name."""

    by_name = True

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        return True

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Return the file at an imported path, or else every file whose path ends like it."""
        extension = posixpath.splitext(unit.path)[1]
        written = posixpath.normpath(imported.module)
        spellings = written, written + extension
        beside = (posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), one)) for one in spellings)
        endings = tuple(f"/{one}" for one in spellings)
        found = list(self.graph.units(beside)) or self.graph.units(
            path for path in self.paths if f"/{path}".endswith(endings)
        )
        return tuple(map(Definition, found)) or None
