"""The resolver for Go."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from codetray.graph.facts import FOREIGN, MODULE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.resolutions import agreed
from codetray.graph.tasks import use_of
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Use, Value
from codetray.languages.common.typed_resolver import TypedResolver, outside
from codetray.languages.go.marks import CONTAINER, KEY
from codetray.languages.go.method_sets import MethodFit, MethodSets, is_abstract
from codetray.languages.go.standard import is_standard
from codetray.languages.go.type_names import STANDARD, foreign_interface
from codetray.system.lazy import lazy_property

_MODULE_PATH = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_BUILT_IN = re.compile("append|cap|clear|close|copy|delete|len|make|max|min|new|panic|print|println|recover")


class GoResolver(TypedResolver):
    """Resolves Go's packages: each is a folder, and `go.mod` says what import path it has."""

    has_extensions = True
    type_kind = "struct"
    function_kind = "func"
    follows_declared_types = True

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._declarations: dict[Definition, Sequence[Definition]] = {}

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
            return OUTSIDE if self._modules or is_standard(imported.module) else None
        folder = max(holders)[2].removesuffix("/")
        # A package's external tests also see what its own tests export to them.
        sees_tests = unit.path.endswith("_test.go") and folder == posixpath.dirname(unit.path)
        paths = tuple(
            path
            for path in self._folders.get(folder, ())
            if not path.endswith("_test.go") or (sees_tests and not self._is_beside(unit, path))
        )
        return (Package(self, folder, paths),) if paths else OUTSIDE

    def ambient(self, unit: Unit) -> Iterable[Value]:
        """Return the file's own package.

        A folder may also hold the package's external tests, and scripts in a package of their own.
        """
        folder = posixpath.dirname(unit.path)
        paths = tuple(path for path in self._folders[folder] if self._is_beside(unit, path))
        return (Package(self, folder, paths),)

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        if name == "error" or _BUILT_IN.fullmatch(name):
            return OUTSIDE
        # A package need not be named after its folder.
        packages = (
            one for each in unit.facts.imports for one in self.graph.linker.module_of(unit, each) or ()
        )
        return tuple(one for one in packages if self._is_named(one, name)) or None

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        """Take a literal's key for a constant or a variable where the literal is a map."""
        if resolution or reference.marks != KEY or not (values := self._values_named(unit, reference)):
            return resolution
        owner, _, name = reference.chain.rpartition(".")
        if resolution == OUTSIDE:
            return None if name[:1].isupper() else values
        kinds = self.graph.linker.evaluate(unit, reference.source, owner) or ()
        is_map = any(isinstance(one, Definition) and one.symbol.marks == CONTAINER for one in kinds)
        return values if is_map else None

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        owner = reference.chain.rpartition(".")[0]
        is_exported = target.name[:1].isupper()
        if not is_exported and posixpath.dirname(unit.path) != posixpath.dirname(target.unit.path):
            return False
        if reference.marks == KEY:
            return target.symbol.kind == "field" or target in self._values_named(unit, reference)
        if not owner or (MODULE, owner) in unit.imports:
            return target.symbol.parent == MODULE
        if owner.startswith(FOREIGN):
            return target.symbol.kind == "method" and self._method_sets.may_serve(target, STANDARD)
        linker = self.graph.linker
        kinds = agreed(linker.evaluate(unit, reference.source, owner), linker.value_of) or ()
        is_foreign = any(
            isinstance(one, Definition) and self._method_sets.embeds_only_concrete(one) for one in kinds
        )
        return target.is_member and not is_foreign

    def can_override(self, member: Definition, inherited: Definition) -> bool:
        """Return False: a method only shadows an embedded type's, whose callers never run it."""
        return False

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return what a package declares under one name in files that are built for different systems."""
        if definition not in self._declarations:
            twins = sorted(self._twins(definition), key=lambda one: (one.unit.path, one.number))
            self._declarations[definition] = twins if definition in twins else (definition,)
        return self._declarations[definition]

    def implementations(self, method: Definition) -> Iterable[Definition]:
        return self._method_sets.implementations(method) if is_abstract(method) else ()

    def implied_uses(self, target: Definition) -> Iterator[Use]:
        if target.symbol.shape == "type":
            yield from self._embedded_fields(target)
        if target.symbol.kind == "interface":
            yield from _implementing(target, self._method_sets.implementers(target))
        elif is_abstract(target):
            yield from _implementing(target, self._method_sets.implementations(target))
        elif target.symbol.kind == "method":
            for unit, reference in self._spelling(target.name):
                if self._may_dispatch(unit, reference, target):
                    yield use_of(unit, reference, target, certain=False)

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        first, *rest = imported.module.split("/")
        if is_standard(imported.module):
            return outside(("sdk", "go"), [first, *rest])
        return outside(("external_pkg", first), rest)

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        is_built_in = len(names) == 1 and _BUILT_IN.fullmatch(names[0])
        return (("sdk", "go"), ("path", "builtin"), ("func", names[0])) if is_built_in else None

    def names_owner(self, chain: str) -> bool:
        """Return True: rule files take whatever is reached from a package for a part of it."""
        return True

    def steps(self, names: list[str], reference: Reference) -> Moniker:
        if len(names) != 1 or reference.kind in ("reads", "writes"):
            return super().steps(names, reference)
        return (("func" if reference.kind == "calls" else "struct", names[0]),)

    def _may_dispatch(self, unit: Unit, reference: Reference, method: Definition) -> bool:
        """Return whether a reference may reach a method through an interface, be that a library's."""
        linker, receiver = self.graph.linker, reference.chain.rpartition(".")[0]
        found = linker.link(unit, reference)
        if found == OUTSIDE and reference.kind == "method_call":
            interface = foreign_interface(linker, unit, reference.source, receiver)
            return interface is not None and self._method_sets.may_serve(method, interface)
        abstract = (one for one in found or () if isinstance(one, Definition) and is_abstract(one))
        return any(
            twin in self._method_sets.implementations(one)
            for one in abstract
            for twin in self.declarations(method)
        )

    def _embedded_fields(self, kind: Definition) -> Iterator[Use]:
        """Yield the uses of the fields that bear a type's name because they embed it."""
        linker = self.graph.linker
        for unit, reference in self._spelling(kind.name):
            found = linker.link(unit, reference) or ()
            fields = (one for one in found if isinstance(one, Definition) and one.symbol.hidden)
            if any(kind in (linker.value_of(one) or ()) for one in fields):
                yield use_of(unit, reference, kind, certain=False)

    def _spelling(self, name: str) -> Iterator[tuple[Unit, Reference]]:
        return ((unit, one) for unit in self.mentioning(name) for one in unit.references_to(name))

    def _values_named(self, unit: Unit, key: Reference) -> tuple[Definition, ...]:
        found = self.graph.linker.evaluate(unit, key.source, key.chain.rpartition(".")[2]) or ()
        return tuple(one for one in found if isinstance(one, Definition) and one.symbol.shape == "value")

    def _twins(self, definition: Definition) -> Iterator[Definition]:
        unit, name = definition.unit, definition.name
        # Any number of functions may be `init`, and a folder may hold many scripts in the package `main`.
        if name in ("init", "_") or unit.facts.packages == ["main"] or not _place(definition):
            return
        for other in self.graph.mentioning_among(name, self._folders[posixpath.dirname(unit.path)]):
            if other.facts.packages == unit.facts.packages:
                namesakes = (
                    Definition(other, at) for at, one in enumerate(other.symbols) if one.name == name
                )
                yield from (one for one in namesakes if _place(one) == _place(definition))

    def _is_beside(self, unit: Unit, path: str) -> bool:
        """Return whether a file of a unit's folder is in its package too."""
        return any(one.facts.packages == unit.facts.packages for one in self.graph.units([path]))

    def _is_named(self, package: Value, name: str) -> bool:
        units = self.graph.mentioning_among(name, package.paths) if isinstance(package, Package) else ()
        return any(name in one.facts.packages for one in units)

    @lazy_property
    def _method_sets(self) -> MethodSets:
        return MethodSets(self)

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


def _implementing(target: Definition, fits: dict[Definition, MethodFit]) -> Iterator[Use]:
    for one in sorted(fits, key=lambda one: (one.unit.path, one.number)):
        yield Use(one, one.line, "implements", target, target.name, fits[one] == MethodFit.SURELY)


def _place(definition: Definition) -> str | None:
    """Return the dotted name that a definition has in its package, or None if it is a local one."""
    unit = definition.unit
    around = list(unit.outwards(definition.number))[1:-1]
    is_local = definition.symbol.hidden or any(unit.symbols[one].shape != "type" for one in around)
    return definition.qualified_name if definition.number and not is_local else None
