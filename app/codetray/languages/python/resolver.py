"""The resolver for Python."""

import builtins
import posixpath
import sys
from collections import Counter, defaultdict
from itertools import islice

from codetray.graph.facts import MODULE, Import, Reference
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.common.resolver import BaseResolver
from codetray.system.lazy import lazy_property

_BUILTINS = frozenset(dir(builtins))
_SOURCE_FOLDERS = ("", "src", "app", "lib")
_FILES_ASKED_FOR_OWN_NAME = 40


class PythonResolver(BaseResolver):
    """Names Python's modules, and finds them without knowing the import path."""

    def location(self, unit: Unit) -> Moniker:
        return self.by_folders(unit, "package")

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        if imported.module.startswith("."):
            parts = _from_root(unit, imported.module)
            return None if parts is None else self._at("/".join(parts))
        top, *rest = imported.module.split(".")
        for roots in self._roots_for(unit, top):
            if found := [one for root in roots for one in self._at(posixpath.join(root, top, *rest)) or ()]:
                return tuple(found)
        return self._at("/".join(rest)) if top == self._own_name else OUTSIDE

    def further_member(self, owner: Value, name: str) -> Resolution:
        if isinstance(owner, Package):
            return self._at(posixpath.join(owner.name, name))
        folder, file = posixpath.split(owner.unit.path)
        return self._at(posixpath.join(folder, name)) if file.startswith("__init__.") else None

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        return OUTSIDE if name in _BUILTINS else None

    def is_offered(self, definition: Definition, name: str) -> bool:
        """Return whether `import *` brings in a name.

        An `__all__` that is built from other modules' may hold more than its own strings.
        """
        references = definition.unit.facts.references
        listed = {one.chain for one in references if one.kind == "reexports"}
        is_complete = listed and not any(one.chain.endswith("__all__") for one in references)
        return name in listed or not (is_complete or name.startswith("_"))

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        parts = imported.module.split(".")
        if parts[0] in sys.stdlib_module_names:
            member = [("function", imported.member)] if imported.member else []
            return (("sdk", "python"), *(("path", part) for part in parts), *member)
        if not parts[0]:
            parts = _from_root(unit, imported.module) or list(filter(None, parts))
        steps = [("package", part) for part in parts]
        if steps and not imported.module.endswith("."):
            steps[-1] = ("module", parts[-1])
        return (*self.root(unit), *steps, *([("path", imported.member)] if imported.member else []))

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        target, confidence = super().written_target(unit, reference)
        if confidence == "unresolved" and reference.chain in _BUILTINS:
            return (("sdk", "python"), ("path", "builtins"), ("path", reference.chain)), "external"
        return target, confidence

    def _at(self, stem: str) -> Resolution:
        """Return the module or package at a path without its extension."""
        path = self._modules.get(posixpath.join(stem, "__init__")) or self._modules.get(stem)
        if unit := self.graph.unit(path) if path else None:
            return (Definition(unit, MODULE),)
        return (Package(self, stem),) if stem in self._folders else None

    def _roots_for(self, unit: Unit, top: str) -> list[list[str]]:
        """Return the folders that may be on the file's import path and hold `top`, grouped by nearness."""
        ranked = defaultdict(list)
        for root in self._roots.get(top, ()):
            stem = posixpath.join(root, top)
            is_above = not root or unit.path.startswith(f"{root}/")
            is_package = f"{stem}/__init__" in self._modules
            if top in sys.stdlib_module_names:
                is_found = is_above and (is_package or stem in self._modules)
            else:
                is_found = is_above or is_package or posixpath.basename(root) in _SOURCE_FOLDERS
            if is_found:
                shared = posixpath.commonprefix([root.split("/"), unit.path.split("/")])
                is_plain_folder = not is_package and stem not in self._modules
                ranked[is_plain_folder, not is_above, -len(shared), root.count("/")].append(root)
        return [ranked[rank] for rank in sorted(ranked)]

    @lazy_property
    def _modules(self) -> dict[str, str]:
        """The paths by stem. A stub counts only where there is no source, which sorts before it."""
        return {posixpath.splitext(path)[0]: path for path in reversed(self.paths)}

    @lazy_property
    def _folders(self) -> set[str]:
        folders = {""}
        for stem in self._modules:
            while (stem := stem.rpartition("/")[0]) not in folders:
                folders.add(stem)
        return folders

    @lazy_property
    def _roots(self) -> dict[str, list[str]]:
        """The folders that hold each name and are no packages themselves."""
        roots = defaultdict(list)
        for stem in sorted({*self._modules, *self._folders}):
            folder, _, name = stem.rpartition("/")
            if posixpath.join(folder, "__init__") not in self._modules:
                roots[name].append(folder)
        return roots

    @lazy_property
    def _own_name(self) -> str | None:
        """The name of a repository that is itself a package. No path holds it, but its own imports do."""
        if "__init__" not in self._modules:
            return None
        shallow_first = sorted(self._modules.values(), key=lambda path: (path.count("/"), path))
        votes = Counter(
            top
            for unit in islice(self.graph.units(shallow_first), _FILES_ASKED_FOR_OWN_NAME)
            for one in unit.facts.imports
            for top, *rest in [one.module.split(".")]
            if top and top not in sys.stdlib_module_names
            if (stem := "/".join(rest) or one.member) and (stem in self._modules or stem in self._folders)
        )
        return max(votes, key=votes.__getitem__, default=None)


def _from_root(unit: Unit, relative: str) -> list[str] | None:
    """Return the steps from the root to a relative import, or None if it climbs out of the repository."""
    name = relative.lstrip(".")
    folders = unit.path.split("/")
    kept = len(folders) - (len(relative) - len(name))
    return [*folders[:kept], *filter(None, name.split("."))] if kept >= 0 else None
