"""How Rust's crates and modules are laid out as files."""

import posixpath
import tomllib
from collections.abc import Iterator
from typing import Any

from codetray.graph.facts import MODULE
from codetray.graph.graph import Graph
from codetray.graph.units import OUTSIDE, Definition, Resolution, Unit
from codetray.languages.rust.marks import PLACED
from codetray.system.lazy import lazy_property

ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = frozenset({"bin", "benches", "examples", "tests"})  # Each file in them is a crate.
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_MAX_DEPTH = 40


class Crates:
    """The trees of modules in one graph."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._parents: dict[Unit, Definition | None] = {}
        self._roots: dict[Unit, Definition | None] = {}
        self._children: dict[tuple[Definition, str], tuple[Definition, ...]] = {}

    def library(self, name: str) -> Resolution:
        """Return the root of the crate that code knows by a name."""
        return self._first_file(self._libraries[name]) if name in self._libraries else OUTSIDE

    def root_of(self, unit: Unit) -> Definition | None:
        if unit not in self._roots:
            self._roots[unit] = self._find_root(Definition(unit))
        return self._roots[unit]

    def parent(self, module: Definition) -> Definition | None:
        unit = module.unit
        if module.number != MODULE:
            return module_around(unit, module.symbol.parent)
        if unit not in self._parents:
            self._parents[unit] = self._find_parent(unit)
        return self._parents[unit]

    def children(self, owner: Definition, name: str) -> tuple[Definition, ...]:
        """Return the files of a submodule. It has several if each build takes another."""
        self._graph.linker.note(owner.unit, name)
        if (found := self._children.get((owner, name))) is None:
            found = self._children[owner, name] = self._find_children(owner, name)
        return found

    def _find_root(self, module: Definition) -> Definition | None:
        for _ in range(_MAX_DEPTH):  # Paths can be given so that they lead in a circle.
            if (parent := self.parent(module)) is None:
                break
            module = parent
        return module if self._is_root(module.unit.path) else None

    def _find_parent(self, unit: Unit) -> Definition | None:
        if self._is_root(unit.path):
            return None
        if unit.path in self._placed:
            return self._placed[unit.path]
        folder, name = posixpath.split(unit.path.removesuffix("/mod.rs").removesuffix(".rs"))
        return self._declaring(folder, [name], unit)

    def _find_children(self, owner: Definition, name: str) -> tuple[Definition, ...]:
        unit = owner.unit
        if name not in self._path_steps and unit not in self._placing:
            return ()
        placed = [path for path, module, named in self._placements(unit) if (module, named) == (owner, name)]
        declared = [
            one for one in unit.imports.get((owner.number, name), ()) if one.module == f"self::{name}"
        ]
        found = tuple(map(Definition, self._graph.units(placed)))
        if placed and len(placed) >= len(declared):
            return found
        stem = posixpath.join(self._folder(owner), name)
        # A macro may declare a module, but `tests/a.rs` has no child `b` just because `tests/b.rs` exists.
        if not declared and self._is_root(f"{stem}.rs"):
            return found
        return (*found, *(self._first_file(f"{stem}.rs", f"{stem}/mod.rs") or ()))

    def _declaring(self, folder: str, names: list[str], child: Unit) -> Definition | None:
        """Return the module whose children lie in a folder. It may be an inline module of a file above."""
        while True:
            inside = (posixpath.join(folder, one) for one in ("mod.rs", *ROOTS))
            if units := [one for one in self._graph.units([f"{folder}.rs", *inside]) if one is not child]:
                break
            if not folder:
                return None
            folder, name = posixpath.split(folder)
            names.insert(0, name)
        # A library and a program may share a folder.
        for unit in units if len(units) > 1 else ():
            self._graph.linker.note(unit, names[0], is_layout=True)
        module = Definition(next((one for one in units if (MODULE, names[0]) in one.imports), units[0]))
        for name in names[:-1]:
            self._graph.linker.note(module.unit, name, is_layout=True)
            if not (inline := module.unit.children.get((module.number, name))):
                return None
            module = Definition(module.unit, inline[0])
        return module

    def _folder(self, module: Definition) -> str:
        """Return the folder of a module's children."""
        unit = module.unit
        inline = [unit.symbols[index].name for index in unit.outwards(module.number) if index]
        is_own = posixpath.basename(unit.path) == "mod.rs" or self._is_root(unit.path)
        folder = posixpath.dirname(unit.path) if is_own else unit.path.removesuffix(".rs")
        return posixpath.join(folder, *reversed(inline))

    def _placements(self, unit: Unit) -> Iterator[tuple[str, Definition, str]]:
        """Yield the file, the parent and the name of each module that has a `#[path]`."""
        for one in unit.facts.imports:
            if one.local == PLACED:
                owner = module_around(unit, one.scope)
                folder = self._folder(owner) if owner.number else posixpath.dirname(unit.path)
                yield posixpath.normpath(posixpath.join(folder, one.module)), owner, one.marks

    def _is_root(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        above, kind = posixpath.split(folder)
        is_target = kind in _TARGET_FOLDERS and (kind == "bin" or "src" not in above.split("/"))
        return name in ROOTS or (is_target and name != "mod.rs") or path in self._listed_roots

    def _first_file(self, *paths: str) -> tuple[Definition, ...] | None:
        return next(((Definition(unit),) for unit in self._graph.units(paths)), None)

    @lazy_property
    def _path_steps(self) -> set[str]:
        """Every name that a module could have by its file or its folder."""
        paths = (path for path in self._graph.sources.languages if path.endswith(".rs"))
        return {step for path in paths for step in path.removesuffix(".rs").split("/")}

    @lazy_property
    def _placing(self) -> list[Unit]:
        """The files that have a `#[path]`."""
        return list(self._graph.mentioning(PLACED))

    @lazy_property
    def _placed(self) -> dict[str, Definition]:
        """The parent of each file that a `#[path]` names."""
        return {path: owner for unit in self._placing for path, owner, _ in self._placements(unit)}

    @lazy_property
    def _manifests(self) -> dict[str, dict[str, Any]]:
        """Each `Cargo.toml` that can be read, by its folder."""
        found = {}
        for path in self._graph.sources.languages:
            folder, name = posixpath.split(path)
            if name == "Cargo.toml":
                try:
                    found[folder] = tomllib.loads(self._graph.sources.text(path) or "")
                except (tomllib.TOMLDecodeError, RecursionError):
                    continue
        return found

    @lazy_property
    def _listed_roots(self) -> set[str]:
        """The crates' roots that a manifest names, and its build script."""
        roots = set()
        for folder, manifest in self._manifests.items():
            lists = (manifest.get(kind) for kind in ("bin", "test", "example", "bench"))
            targets = [
                manifest.get("lib"),
                *(one for each in lists if isinstance(each, list) for one in each),
            ]
            paths = ["build.rs", *(one["path"] for one in targets if isinstance(one, dict) and "path" in one)]
            roots |= {_joined(folder, path) for path in paths}
        return roots

    @lazy_property
    def _libraries(self) -> dict[str, str]:
        """The root file of each library in the repository, by every name that code knows it by."""
        found, by_package = {}, {}
        # A fixture deep in the tests may have a real package's name, so the shallowest comes last and wins.
        for folder, manifest in sorted(self._manifests.items(), key=lambda item: -len(item[0])):
            if package := _table(manifest, "package").get("name"):
                library = {"name": package, "path": "src/lib.rs"} | _table(manifest, "lib")
                found[str(library["name"])] = by_package[str(package)] = _joined(folder, library["path"])
        for manifest in self._manifests.values():
            tables = [
                _table(one, kind)
                for one in (manifest, _table(manifest, "workspace"))
                for kind in _DEPENDENCIES
            ]
            for name, wanted in ((name, _table(table, name)) for table in tables for name in table):
                if "path" in wanted and (root := by_package.get(str(wanted.get("package")))):
                    found.setdefault(name, root)
        return {name.replace("-", "_"): root for name, root in found.items()}


def module_around(unit: Unit, scope: int) -> Definition:
    while (symbol := unit.symbols[scope]).kind != "module":
        scope = symbol.parent
    return Definition(unit, scope)


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    return table[key] if isinstance(table.get(key), dict) else {}


def _joined(folder: str, path: object) -> str:
    return posixpath.normpath(posixpath.join(folder, str(path)))
