"""The base of the resolvers for Java and Kotlin, which share their packages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from codetray.graph.facts import (
    BASE_KINDS,
    CALL,
    FOREIGN,
    GLOBAL_PACKAGE,
    INSTANCE,
    MINOR_KINDS,
    MODULE,
    NONE,
    OF_TYPE,
    UNKNOWN,
    Import,
    Reference,
    Symbol,
)
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.resolutions import each, is_one
from codetray.graph.tasks import use_of
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Resolver, Unit, Use, Value
from codetray.languages.common.evident_types import type_name
from codetray.languages.common.jvm_marks import STANDS_FOR, has_mark
from codetray.languages.common.jvm_names import (
    accepts,
    accessor_names,
    file_class,
    have_same_parameters,
    is_kotlin,
    names_in_java,
    names_in_kotlin,
    package_of,
    stood_for,
)
from codetray.languages.common.package_resolver import PackageResolver
from codetray.languages.common.typed_resolver import outside
from codetray.system.lazy import lazy_property

_Renamed = dict[tuple[int, str], list[Definition]]

_MAX_VALUES_FOLLOWED = 4


class JvmResolver(PackageResolver):
    """Resolves packages that hold files of both languages, and the names that each has for the other's."""

    sdk_roots = frozenset({"java"})  # The first names of the packages that come with the language.

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._renamed: dict[Unit, _Renamed] = {}
        self._file_classes_in: dict[str, dict[str, list[Definition]]] = {}

    def mentioning(self, name: str) -> Iterator[Unit]:
        return self.graph.mentioning_where(name, lambda resolver: isinstance(resolver, JvmResolver))

    @lazy_property
    def _relatives(self) -> set[Resolver]:
        return {one for one in self._family.values() if not isinstance(one, JvmResolver)}

    @lazy_property
    def _file_classes(self) -> set[str]:
        return set()  # `further_member` finds them in their packages.

    @lazy_property
    def has_kotlin(self) -> bool:
        return "kotlin" in self._family

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        names = [*filter(None, [*imported.module.split("."), imported.member])] or [""]
        if names[0] in self.sdk_roots:
            return outside(("sdk", self.tag(unit)), names)
        if imported.member:
            return (*self.module_in_package(unit, names), ("path", imported.member))
        if names[-1][:1].isupper():
            return self.module_in_package(unit, names)
        return (*self.root(unit), *(("package", name) for name in names))

    def module_in_package(self, unit: Unit, names: list[str]) -> Moniker:
        return (*self.root(unit), *(("package", name) for name in names[:-1]), ("module", names[-1]))

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Follow an import through packages and types. A Kotlin property may share a package's name."""

        def inside(owner: Value, name: str) -> Resolution:
            members = self.fitting(self.graph.linker.member(owner, name), INSTANCE)
            return self.further_member(owner, name) if not members and isinstance(owner, Package) else members

        found: Resolution = (self.package(GLOBAL_PACKAGE),)
        for name in filter(None, imported.module.split(".")):
            found = each(found, partial(inside, name=name))
        return found

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        return OUTSIDE if name in ("java", "javax") else super().unbound(unit, scope, name)

    def further_member(self, owner: Value, name: str) -> Resolution:
        """Find a subpackage, the class of a Kotlin file, or a top-level definition by its name in Java."""
        if not isinstance(owner, Package):
            return self._in_file_class(owner, name)
        is_class = self.has_kotlin and name[:1].isupper()
        files = self._kotlin_files(owner).get(name) if is_class else None
        return tuple(files) if files else super().further_member(owner, name)

    def _in_file_class(self, file: Definition, name: str) -> Resolution:
        """Return what Java finds in the class of a Kotlin file, which other files may share."""
        files = self._kotlin_files(self.package(package_of(file.unit))).get(file_class(file.unit), [])
        spelled = (
            Definition(one.unit, at) for one in files for at in one.unit.children.get((MODULE, name), ())
        )
        return (*spelled, *(found for one in files for found in self.renamed(one, name)))

    def _kotlin_files(self, package: Package) -> dict[str, list[Definition]]:
        if package.name not in self._file_classes_in:
            files = defaultdict(list)
            for module in filter(is_kotlin, map(Definition, self.graph.units(package.paths))):
                files[file_class(module.unit)].append(module)
            self._file_classes_in[package.name] = dict(files)
        return self._file_classes_in[package.name]

    def renamed(self, owner: Definition, name: str) -> list[Definition]:
        """Return a type's or a file's own definitions that the other language knows by a name."""
        if (unit := owner.unit) not in self._renamed:
            found = defaultdict(list)
            for number, symbol in enumerate(unit.symbols):
                for other in _names_abroad(Definition(unit, number)) if number else ():
                    found[symbol.parent, other].append(Definition(unit, number))
            self._renamed[unit] = dict(found)
        return self._renamed[unit].get((owner.number, name), [])

    def other_names(self, definition: Definition) -> Iterable[str]:
        return _names_abroad(definition) if self.has_kotlin else ()

    def written_out(self, found: Iterable[Value]) -> tuple[Value, ...]:
        """Return a resolution with a field in place of its generated accessor and of what that overrides."""
        found = list(found)
        generated = [one for one in found if isinstance(one, Definition) and has_mark(one.symbol, STANDS_FOR)]
        if not generated:
            return tuple(found)
        others = [
            one
            for one in found
            if not any(
                isinstance(one, Definition) and self.same_signature(near.symbol, one.symbol)
                for near in generated
            )
        ]
        return (*dict.fromkeys(map(stood_for, generated)), *others)

    def constructors(self, types: Resolution, reference: Reference) -> Resolution:
        """Return the Java constructors that a call of a type may run. No name leads to Kotlin's."""

        def own(kind: Value) -> Resolution:
            members = self.graph.linker.member(kind, kind.name) or ()
            definitions = (one for one in members if isinstance(one, Definition) and one.parent == kind)
            return tuple(one for one in definitions if one.symbol.kind == "constructor")

        return tuple(self.taking(each(types, own) or (), reference))

    def taking(self, found: Iterable[Value], call: Reference) -> list[Definition]:
        """Return those definitions that a reference's arguments suit, if it has any."""
        definitions = (one for one in found if isinstance(one, Definition))
        return [one for one in definitions if call.arguments == NONE or one.unit.resolver.takes(one, call)]

    def takes(self, overload: Definition, call: Reference) -> bool:
        return overload.symbol.shape != "callable" or accepts(overload.symbol, call.arguments)

    def same_signature(self, member: Symbol, inherited: Symbol) -> bool:
        return member.shape == inherited.shape and have_same_parameters(member, inherited)

    def can_override(self, member: Definition, inherited: Definition) -> bool:
        if is_kotlin(member) and not has_mark(member.symbol, "override"):
            return False
        if member.symbol.shape != inherited.symbol.shape:  # An accessor, and the property that it stands for.
            return member.name in inherited.unit.resolver.other_names(inherited) or (
                inherited.name in member.unit.resolver.other_names(member)
            )
        return self.same_signature(member.symbol, inherited.symbol)

    def foreign_type(self, unit: Unit, scope: int, chain: str) -> str | None:
        """Return the name of the type that a foreign value is declared to have.

        Without one, the value came out of a library, and may be anything that was put in.
        """
        for _ in range(_MAX_VALUES_FOLLOWED):
            if chain.endswith(INSTANCE) or chain == FOREIGN:
                return chain.removesuffix(OF_TYPE)
            if keyword := type_name(chain):
                return keyword
            named = chain.removesuffix(f".{CALL}")
            found = self.graph.linker.evaluate(unit, scope, named, "" if named == chain else CALL)
            if not found:
                return chain if chain.rpartition(".")[2][:1].isupper() else None
            if isinstance(first := found[0], Package) or not first.symbol.value:
                break
            if (
                first.symbol.shape == "value"
                and named != chain
                and is_kotlin(first) == (unit.language == "kotlin")
            ):
                break  # It is the call of a value, and no getter's.
            unit, scope, chain = first.unit, first.number, first.symbol.value
        return None

    def implied_uses(self, target: Definition) -> Iterable[Use]:
        if target.symbol.shape == "type":
            yield from self._imports_through(target)
        elif target.parent and target.is_member and has_mark(target.symbol, "override"):
            yield from self._uses_through_libraries(target.parent, target)
        if target.parent and target.symbol.kind == "property" and target.symbol.visibility != "private":
            yield from self._overriding_accessors(target.parent, target)

    def _overriding_accessors(self, kind: Definition, target: Definition) -> Iterator[Use]:
        """Yield the Java getters and setters that override a Kotlin property."""
        for name in accessor_names(target.symbol):
            methods = (
                Definition(unit, number)
                for unit in self.mentioning(name)
                for number, symbol in enumerate(unit.symbols)
                if (symbol.kind, symbol.name) == ("method", name) and accepts(symbol, name.startswith("set"))
            )
            for one in methods:
                if one.parent and not is_kotlin(one) and kind in self.graph.linker.mro(one.parent)[1:]:
                    yield Use(one, one.line, "implements", target, name, True)

    def _uses_through_libraries(self, kind: Definition, member: Definition) -> Iterator[Use]:
        """Yield the uses of a library's member that `member` may override, as its type's bases suggest.

        `AbstractList` is taken to be a `List`, since a library's hierarchy is not known.
        """
        linker = self.graph.linker
        bases = [
            one.chain
            for ancestor in linker.mro(kind)
            if isinstance(ancestor, Definition)
            for one in ancestor.unit.facts.references
            if one.kind in BASE_KINDS
            and one.source == ancestor.number
            and not linker.link(ancestor.unit, one)
        ]
        for name in (member.name, *self.other_names(member)) if bases else ():
            for unit in self.mentioning(name):
                for use in unit.references_to(name):
                    owner = use.chain.rpartition(".")[0]
                    if not owner or self.graph.linker.link(unit, use) != OUTSIDE:
                        continue
                    written = self.foreign_type(unit, use.source, owner) or UNKNOWN
                    is_base = any(
                        one.endswith(written.rpartition(".")[2].removeprefix("Mutable")) for one in bases
                    )
                    if is_base and self.taking([member], use) and unit.resolver.may_mean(unit, use, member):
                        yield use_of(unit, use, member, certain=False)

    def _imports_through(self, target: Definition) -> Iterator[Use]:
        """Yield the imports that name a type on their way to one of its members."""
        for unit in self.mentioning(target.name):
            for reference in (one for one in unit.facts.references if one.imported != NONE):
                imported = unit.facts.imports[reference.imported]
                before, name, _ = f".{imported.module}.".rpartition(f".{target.name}.")
                owner = Import(MODULE, "", f"{before}{name}".strip("."))
                if name and target in ((found := self.graph.linker.module_of(unit, owner)) or ()):
                    yield use_of(unit, reference, target, is_one(found))


def _names_abroad(definition: Definition) -> list[str]:
    """Return the names other than its own that the other language knows a definition by."""
    symbol = definition.symbol
    if symbol.kind in MINOR_KINDS:
        return []
    if not is_kotlin(definition):
        return names_in_kotlin(symbol)
    if not definition.number:
        return [file_class(definition.unit)]
    return names_in_java(symbol) + (names_in_kotlin(symbol) if has_mark(symbol, "override") else [])
