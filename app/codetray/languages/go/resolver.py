"""The resolver for Go."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from codetray.graph.facts import Import, Reference
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.common.typed_resolver import TypedResolver, outside
from codetray.system.lazy import lazy_property

_MODULE_PATH = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_BUILT_IN = re.compile("append|cap|clear|close|copy|delete|len|make|max|min|new|panic|print|println|recover")


class GoResolver(TypedResolver):
    """Resolves Go's packages: each is a folder, and `go.mod` says what import path it has."""

    has_extensions = True
    type_kind = "struct"
    function_kind = "func"

    def location(self, unit: Unit) -> Moniker:
        return self.by_folders(unit, "package")

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        wanted = f"{imported.module}/"
        # Examples and tools often have copies of one module, and then the importer's own is meant.
        holders = [
            (len(module), unit.path.startswith(folder), folder + wanted.removeprefix(module))
            for folder, module in self._modules.items()
            if wanted.startswith(module)
        ]
        if not holders:
            return OUTSIDE if self._modules or _is_standard(imported.module) else None
        folder = max(holders)[2].removesuffix("/")
        paths = tuple(path for path in self._folders.get(folder, ()) if not path.endswith("_test.go"))
        return (Package(self, folder, paths),) if paths else OUTSIDE

    def ambient(self, unit: Unit) -> Iterable[Value]:
        """Return the file's own package.

        A folder may also hold the package's external tests, and scripts in a package of their own.
        """
        folder = posixpath.dirname(unit.path)
        neighbours = self.graph.units(self._folders[folder])
        paths = tuple(one.path for one in neighbours if one.facts.packages == unit.facts.packages)
        return (Package(self, folder, paths),)

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        return OUTSIDE if _BUILT_IN.fullmatch(name) else None

    def may_reach(self, resolution: tuple[Value, ...], target: Definition) -> bool:
        """Return whether the call may go through an interface to `target`.

        Any type with the right methods satisfies an interface, and a foreign type may be one.
        """
        owners = [one.parent for one in resolution if isinstance(one, Definition)]
        is_open = all(owner and owner.symbol.kind == "interface" for owner in owners)
        return is_open and target.symbol.kind == "method" and bool(resolution or target.name[:1].isupper())

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        first, *rest = imported.module.split("/")
        if _is_standard(imported.module):
            return outside(("sdk", "go"), [first, *rest])
        return outside(("external_pkg", first), rest)

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        is_built_in = len(names) == 1 and _BUILT_IN.fullmatch(names[0])
        return (("sdk", "go"), ("path", "builtin"), ("func", names[0])) if is_built_in else None

    def steps(self, names: list[str], reference: Reference) -> Moniker:
        if len(names) != 1 or reference.kind in ("reads", "writes"):
            return super().steps(names, reference)
        return (("func" if reference.kind == "calls" else "struct", names[0]),)

    @lazy_property
    def _modules(self) -> dict[str, str]:
        """Each module's path by its folder. Both end in a slash, unless the folder is the top one."""
        sources = self.graph.sources
        return {
            path.removesuffix("go.mod"): f"{found[1]}/"
            for path in sources.languages
            if posixpath.basename(path) == "go.mod"
            and (found := _MODULE_PATH.search(sources.text(path) or ""))
        }

    @lazy_property
    def _folders(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.paths:
            found[posixpath.dirname(path)].append(path)
        return dict(found)


def _is_standard(path: str) -> bool:
    return "." not in path.partition("/")[0]
