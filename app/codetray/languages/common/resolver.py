"""The base of every resolver."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from codetray.graph.facts import CALL_KINDS, NONE, OBJECT, SELF, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import Definition, Resolver, Unit
from codetray.languages.registry import family_of, spec_of
from codetray.languages.spec import file_stem
from codetray.system.lazy import lazy_property

# A member of what a function gives, or of a member of an instance. What is capitalised is taken for a type.
_UNKNOWN_OWNER = re.compile(r"(?:^|\.)[a-z_]\w*\.\(\)\.|[)}]\.[^.({]+(?:\.\(\))?\.")


class BaseResolver(Resolver):
    """A resolver that names modules by their folders, and has a graph to look things up in."""

    def __init__(self, graph: Graph, family: str) -> None:
        self.graph = graph
        self.family = family
        self._defined_in_family: dict[str, bool] = {}

    def mentioning(self, name: str) -> Iterator[Unit]:
        """Yield the units that this resolver serves and that mention a name."""
        return self.graph.mentioning_where(name, lambda resolver: resolver is self)

    @lazy_property
    def paths(self) -> list[str]:
        """The paths of the files that this resolver serves, in order."""
        languages = self.graph.sources.languages
        served = {language for language, resolver in self._family.items() if resolver is self}
        return [path for path, language in languages.items() if language in served]

    @lazy_property
    def paths_by_file_name(self) -> dict[str, list[str]]:
        """The same paths, by their last part."""
        found = defaultdict(list)
        for path in self.paths:
            found[posixpath.basename(path)].append(path)
        return dict(found)

    def tag(self, unit: Unit) -> str:
        return spec_of(unit.language).tag or unit.language

    def location(self, unit: Unit) -> Moniker:
        return self.by_folders(unit, "dir")

    def by_folders(self, unit: Unit, kind: str) -> Moniker:
        """Return a module's moniker with a segment of `kind` for each of its folders."""
        *folders, name = unit.path.split("/")
        stem = posixpath.splitext(name)[0]
        return (*self.root(unit), *((kind, folder) for folder in folders), ("module", stem))

    def root(self, unit: Unit) -> Moniker:
        """Return the start of the file's monikers: its source set, if it is in one, and its language."""
        language = ("lang", self.tag(unit))
        for folder, source_set in (("main", "main"), ("test", "test"), ("tests", "test")):
            if f"/src/{folder}/" in f"/{unit.path}":
                return ("srcset", source_set), language
        return (language,)

    def is_constructor(self, definition: Definition) -> bool:
        linking = spec_of(definition.unit.language).linking
        is_named_so = linking and linking.constructor_name and definition.name == linking.constructor_name
        return definition.symbol.kind == "constructor" or bool(is_named_so)

    def is_defined_in_family(self, name: str) -> bool:
        if not self._relatives:
            return False
        if name not in self._defined_in_family:
            units = self.graph.mentioning_where(name, self._relatives.__contains__)
            is_defined = name in self._file_classes or any(name in unit.facts.defined() for unit in units)
            self._defined_in_family[name] = is_defined
        return self._defined_in_family[name]

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        return (("external_pkg", imported.module), *[("path", imported.member)] * bool(imported.member))

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        if reference.imported != NONE:
            return with_confidence(self.import_target(unit, unit.facts.imports[reference.imported]))
        first, *rest = reference.chain.split(".")
        names = [step for step in rest if step[:1] not in "({"]
        for scope in unit.outwards(reference.lookup_scope) if is_spelled_out(reference.chain) else ():
            is_own_type = first == SELF and unit.symbols[scope].shape == "type"
            if not is_own_type and self._is_closed(unit, scope, reference):
                continue
            if found := [scope] if is_own_type else unit.children.get((scope, first)):
                for name in names:
                    found = found and unit.children.get((found[0], name))
                if not found:
                    break
                shown = min(found, key=lambda index: unit.symbols[index].hidden)
                is_local = unit.symbols[shown].kind in ("param", "local")
                return unit.moniker(shown), "local" if is_local else "resolved"
            if imports := unit.imports.get((scope, first)):
                return with_confidence(
                    (*self.import_target(unit, imports[0]), *(("path", name) for name in names))
                )
        kind = "path" if reference.kind not in CALL_KINDS else "method" if names else "function"
        return (*unit.moniker(), (kind, names[-1] if names else first)), "unresolved"

    @lazy_property
    def _family(self) -> dict[str, Resolver]:
        """The resolver of each language of this family that the graph has files of."""
        present = set(self.graph.sources.languages.values())
        return {one: self.graph.resolver(one) for one in present if family_of(one) == self.family}

    @lazy_property
    def _relatives(self) -> set[Resolver]:
        """The family's other resolvers."""
        return set(self._family.values()) - {self}

    @lazy_property
    def _file_classes(self) -> set[str]:
        """The classes that the family's compilers make of whole files, such as `CartKt` of `cart.kt`."""
        return {
            file_stem(path)[:1].upper() + file_stem(path)[1:] + suffix
            for path, language in self.graph.sources.languages.items()
            if language in self._family and (suffix := spec_of(language).file_class_suffix)
        }

    def _is_closed(self, unit: Unit, scope: int, reference: Reference) -> bool:
        """Return whether the names in a scope around a reference are out of its reach."""
        symbol = unit.symbols[scope]
        is_inside = scope == reference.lookup_scope
        return symbol.value == OBJECT or (symbol.shape == "type" and not (self.members_in_scope or is_inside))


def is_spelled_out(chain: str) -> bool:
    """Return whether a chain's own names say where its last one is defined.

    Those of `Cart.{}.items` do. Those of `Cart.{}.items.get` and `load.().get` do not, because `get` belongs
    to the type of a field or of a result, and neither to `Cart` nor to `load`.
    """
    return _UNKNOWN_OWNER.search(chain) is None


def with_confidence(target: Moniker) -> tuple[Moniker, str]:
    """Return a target in another file, with the confidence that says if it is the repository's own."""
    return target, "external" if target[0][0] in ("sdk", "external_pkg") else "imported"
