"""The resolver for Terraform."""

import posixpath
from collections.abc import Iterable, Iterator

from codetray.graph.facts import UNKNOWN, Import, Reference
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.common.resolver import BaseResolver
from codetray.languages.terraform.marks import ELSEWHERE, INPUTS, OUTPUTS, PASSED_ON
from codetray.system.lazy import lazy_property

_TESTS = (".tftest.hcl", ".tofutest.hcl")


class TerraformResolver(BaseResolver):
    """Finds an address among the files of one folder, which Terraform calls a module.

    A `Package` is the start of an address, such as `data.aws_ami`, with the files that it is looked up in.
    """

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        folder = posixpath.dirname(unit.path)
        if unit.path.endswith(_TESTS) and posixpath.basename(folder) == "tests":
            folder = posixpath.dirname(folder)
        return (Package(self, name, self._folders.get(folder, ())),)

    def further_member(self, owner: Value, name: str) -> Resolution:
        if isinstance(owner, Definition):  # It is the call of a module.
            called = list(self._called_by(owner.unit, owner.number))
            if not called:
                return None
            if name == INPUTS:
                return (called[0]._replace(name="var"),)
            owner = called[0]._replace(name="output")
        address = f"{owner.name}.{name}"
        if owner.name in ("data", "ephemeral"):
            return (owner._replace(name=address),)
        named = (
            Definition(unit, number)
            for unit in self.graph.mentioning_among(name, owner.paths)
            for number, symbol in enumerate(unit.symbols)
            if symbol.name == name and not symbol.hidden
        )
        return tuple(one for one in named if one.qualified_name == address) or None

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        if not imported.module.startswith("."):  # Any other source is downloaded.
            return OUTSIDE
        folder = posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), imported.module))
        paths = self._folders.get("" if folder == "." else folder)
        return (Package(self, folder, paths),) if paths else None

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        if ELSEWHERE in reference.marks:
            return target.symbol.kind == "variable"
        if PASSED_ON in reference.marks:
            called = (path for one in self._called_by(unit, reference.source) for path in one.paths)
            return target.symbol.kind == "variable" and self._is_called(target.unit, called)
        if target.symbol.kind != "output" or reference.chain.startswith("module."):
            return False
        # A loop's variable may hold any module that is called here, and a remote state may be any folder's.
        if reference.chain.startswith(f"{UNKNOWN}.{OUTPUTS}."):
            return True
        return self._is_called(target.unit, self._folders.get(posixpath.dirname(unit.path), ()))

    def _is_called(self, unit: Unit, callers: Iterable[str]) -> bool:
        """Return whether a file is in a module that any of the files at these paths calls."""
        called = (module for caller in self.graph.units(callers) for module in self._called_by(caller))
        return any(unit.path in module.paths for module in called)

    def _called_by(self, unit: Unit, call: int | None = None) -> Iterator[Package]:
        """Yield the folders of the repository that a file calls as modules, or that one call does."""
        for imported in unit.facts.imports:
            if call in (None, imported.scope):
                found = self.graph.linker.module_of(unit, imported) or ()
                yield from (one for one in found if isinstance(one, Package))

    @lazy_property
    def _folders(self) -> dict[str, tuple[str, ...]]:
        """The files in each folder."""
        found: dict[str, list[str]] = {}
        for path in self.paths:
            found.setdefault(posixpath.dirname(path), []).append(path)
        return {folder: tuple(paths) for folder, paths in found.items()}
