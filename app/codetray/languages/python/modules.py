"""Finding the file that a Python import names, without knowing the import path."""

import posixpath
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from codetray.graph.facts import MODULE, WILDCARD
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit
from codetray.languages.common.resolver import BaseResolver
from codetray.languages.python.layout import declared_roots
from codetray.languages.python.marks import SEARCHES, marked
from codetray.system.lazy import lazy_property

_IMPORTABLE = (".py", ".pyi", ".pyw")
_SOURCE_FOLDERS = ("", "src", "app", "lib")
_FILES_ASKED_FOR_OWN_NAME = 40


class PythonModules:
    """The modules and packages of a repository. A stem is a path without its extension."""

    def __init__(self, resolver: BaseResolver) -> None:
        self._resolver = resolver
        self._graph = resolver.graph

    def find(self, unit: Unit, module: str) -> Resolution:
        """Return the module or package that a file means by a dotted name."""
        if module.startswith("."):
            parts = from_root(unit, module)
            return None if parts is None else self.at("/".join(parts))
        top, *rest = module.split(".")
        for roots in self._roots_for(unit, top):
            every = [one for root in roots for one in self.at(posixpath.join(root, top, *rest)) or ()]
            modules = [
                one for one in every if isinstance(one, Definition) and not _wraps_namesake(one.unit, top)
            ]
            # The folders of a namespace package are one package, and the first leads to the others.
            if found := modules or [one for one in every if isinstance(one, Package)][:1]:
                return tuple(found)
        if top == self._own_name:
            return self.at("/".join(rest))
        return None if self._may_be_stray(unit, module) else OUTSIDE

    def at(self, stem: str) -> Resolution:
        """Return the module or package at a stem."""
        path = self._paths.get(posixpath.join(stem, "__init__")) or self._paths.get(stem)
        if unit := self._graph.unit(path) if path else None:
            return (Definition(unit, MODULE),)
        return (Package(self._resolver, stem),) if stem in self._folders else None

    def in_namespace(self, package: Package, name: str) -> Resolution:
        """Return a submodule of a namespace package, whose folders may lie in several projects."""
        stem = posixpath.join(package.name, name)
        if found := self.at(stem):
            return found
        within = (stem.removeprefix(f"{root}/") for root in self._known_roots if stem.startswith(f"{root}/"))
        inner = min(within, key=len, default=stem)
        elsewhere = (self.at(posixpath.join(root, inner)) for root in self._known_roots if "/" in inner)
        return next(filter(None, elsewhere), None)

    def conftests(self, unit: Unit) -> Iterator[Unit]:
        """Yield each `conftest.py` in a file's folder and above it, the nearest first."""
        folders = unit.path.split("/")[:-1]
        paths = ("/".join([*folders[:depth], "conftest.py"]) for depth in range(len(folders), -1, -1))
        return self._graph.units(paths)

    def _roots_for(self, unit: Unit, top: str) -> list[list[str]]:
        """Return the folders that may be on the file's import path and hold `top`, grouped by nearness."""
        ranked = defaultdict(list)
        for root in self._holders.get(top, ()):
            stem = posixpath.join(root, top)
            is_above, is_package = _is_above(root, unit), self._is_package(stem)
            is_plain_folder = not is_package and stem not in self._paths
            is_declared = root in self._declared
            if top in sys.stdlib_module_names:
                is_found = is_above and not is_plain_folder and not self._is_package(root)
            elif self._is_package(root):
                is_found = (is_declared and bool(root)) or self._is_searched(root, unit)
            else:
                is_found = (
                    is_above
                    or is_package
                    or is_declared
                    or posixpath.basename(root) in _SOURCE_FOLDERS
                    or self._is_searched(root, unit)
                    or (is_plain_folder and self._has_submodule_for(unit, root, top))
                )
            if is_found:
                shared = len(posixpath.commonprefix([root.split("/"), unit.path.split("/")]))
                ranked[is_plain_folder, not is_above, -shared, not is_declared, root.count("/")].append(root)
        return [ranked[rank] for rank in sorted(ranked)]

    def _is_package(self, folder: str) -> bool:
        return posixpath.join(folder, "__init__") in self._paths

    def _is_searched(self, folder: str, unit: Unit) -> bool:
        """Return whether a file, or a `conftest.py` above it, adds a folder of this name to `sys.path`."""
        added = (marked(one.symbols[MODULE].marks, SEARCHES) for one in (unit, *self.conftests(unit)))
        return any(posixpath.basename(folder) in names for names in added)

    def _has_submodule_for(self, unit: Unit, root: str, top: str) -> bool:
        """Return whether a root holds a module that the file imports from the package `top`."""
        modules = (one for one in unit.facts.imports if one.module.partition(".")[0] == top)
        names = (name for one in modules for name in (one.module, f"{one.module}.{one.member}"))
        return any(posixpath.join(root, *name.split(".")) in self._paths for name in names)

    def _may_be_stray(self, unit: Unit, module: str) -> bool:
        """Return whether a module off the known import path has a name that the file takes from `module`.

        Scripts find such modules through `PYTHONPATH`, or by being run inside a package's folder.
        """
        top = module.partition(".")[0]
        roots = () if top in sys.stdlib_module_names else self._holders.get(top, ())
        near = (root for root in roots if _is_above(root, unit) or not self._is_package(root))
        found = (one for root in near for one in self.at(posixpath.join(root, *module.split("."))) or ())
        strays = [
            one.unit for one in found if isinstance(one, Definition) and not _wraps_namesake(one.unit, top)
        ]
        taken = set(_names_taken(unit, module)) if strays else set()
        return any(name == WILDCARD or (MODULE, name) in one.children for one in strays for name in taken)

    @lazy_property
    def _paths(self) -> dict[str, str]:
        """The paths by stem. A stub counts only where there is no source, which sorts before it."""
        importable = (path for path in reversed(self._resolver.paths) if path.endswith(_IMPORTABLE))
        return {posixpath.splitext(path)[0]: path for path in importable}

    @lazy_property
    def _folders(self) -> set[str]:
        folders = {""}
        for stem in self._paths:
            while (stem := stem.rpartition("/")[0]) not in folders:
                folders.add(stem)
        return folders

    @lazy_property
    def _holders(self) -> dict[str, list[str]]:
        """The folders that hold a module or a folder of each name."""
        holders = defaultdict(list)
        for stem in sorted({*self._paths, *self._folders}):
            folder, _, name = stem.rpartition("/")
            holders[name].append(folder)
        return holders

    @lazy_property
    def _declared(self) -> set[str]:
        return self._folders.intersection(declared_roots(self._graph.sources))

    @lazy_property
    def _known_roots(self) -> list[str]:
        """The folders that are on the import path of any file, by their names or by a project's word."""
        return sorted(
            self._declared | {one for one in self._folders if posixpath.basename(one) in ("", "src")}
        )

    @lazy_property
    def _own_name(self) -> str | None:
        """The name of a repository that is itself a package. No path holds it, but its own imports do."""
        if "__init__" not in self._paths:
            return None
        shallow_first = sorted(self._paths.values(), key=lambda path: (path.count("/"), path))
        votes = Counter(
            top
            for unit in islice(self._graph.units(shallow_first), _FILES_ASKED_FOR_OWN_NAME)
            for one in unit.facts.imports
            for top, *rest in [one.module.split(".")]
            if top and top not in sys.stdlib_module_names
            if (stem := "/".join(rest) or one.member) and (stem in self._paths or stem in self._folders)
        )
        return max(votes, key=votes.__getitem__, default=None)


def from_root(unit: Unit, relative: str) -> list[str] | None:
    """Return the steps from the root to a relative import, or None if it climbs out of the repository."""
    name = relative.lstrip(".")
    folders = unit.path.split("/")
    kept = len(folders) - (len(relative) - len(name))
    return [*folders[:kept], *filter(None, name.split("."))] if kept >= 0 else None


def _is_above(folder: str, unit: Unit) -> bool:
    return not folder or unit.path.startswith(f"{folder}/")


def _wraps_namesake(module: Unit, top: str) -> bool:
    """Return whether a file is named after a library that it imports, as `backends/redis.py` may be."""
    *folders, name = module.path.split("/")
    if posixpath.splitext(name)[0] != top or top in folders:
        return False
    return any(one.scope == MODULE and one.module.partition(".")[0] == top for one in module.facts.imports)


def _names_taken(unit: Unit, module: str) -> Iterator[str]:
    """Yield the names that a file imports from a module, or reads as its attributes."""
    for one in unit.facts.imports:
        if one.module == module and (one.member or one.local == WILDCARD):
            yield one.member or WILDCARD
        elif one.module == module:
            steps = (reference.chain.rpartition(".") for reference in unit.facts.references)
            yield from (name for owner, _, name in steps if owner == (one.local or module))
