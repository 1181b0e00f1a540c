"""The resolver for Dart."""

import posixpath
import re

from codetray.graph.facts import Import
from codetray.graph.units import OUTSIDE, Definition, Resolution, Unit
from codetray.languages.common.by_name_resolver import ByNameResolver
from codetray.system.lazy import lazy_property

_PACKAGE_NAME = re.compile(r"""^name:[ \t]*["']?(\w+)""", re.MULTILINE)


class DartResolver(ByNameResolver):
    """Finds the file that a `package:` address names."""

    def is_constructor(self, definition: Definition) -> bool:
        # A named constructor, such as `Cart.empty`, runs only where its own name is written.
        owner = definition.parent
        return super().is_constructor(definition) and owner is not None and owner.name == definition.name

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        scheme, _, address = imported.module.rpartition(":")
        if scheme == "dart":
            return OUTSIDE
        if scheme != "package":
            return super().find_module(unit, imported)
        package, _, path = address.partition("/")
        if not self._packages:  # Nothing says which package these files are.
            return super().find_module(unit, Import(imported.scope, "", f"lib/{path}"))
        folders = self._packages.get(package, [])
        around = [folder for folder in folders if unit.path.startswith(f"{folder}/")]
        paths = (posixpath.join(folder, "lib", path) for folder in around or folders)
        return tuple(map(Definition, self.graph.units(paths)))

    @lazy_property
    def _packages(self) -> dict[str, list[str]]:
        """The folders of the repository's packages, by name."""
        found: dict[str, list[str]] = {}
        for path in self.graph.sources.languages:
            folder, name = posixpath.split(path)
            text = self.graph.sources.text(path) if name == "pubspec.yaml" else None
            if named := _PACKAGE_NAME.search(text or ""):
                found.setdefault(named[1], []).append(folder)
        return found
