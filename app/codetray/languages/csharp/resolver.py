"""The resolver for C#."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from codetray.graph.facts import ANY_ROLE, CALL, CALL_KINDS, FOREIGN, MODULE, Import, Reference, Symbol
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.tasks import use_of
from codetray.graph.units import Definition, Resolution, Unit, Use
from codetray.languages.common.package_resolver import PackageResolver
from codetray.languages.common.typed_resolver import outside
from codetray.languages.csharp.marks import ATTRIBUTE, EXPLICIT, NEW, read_marks
from codetray.languages.csharp.overloads import is_applicable, is_exact
from codetray.languages.csharp.projects import Projects
from codetray.languages.csharp.refining import Refiner, definitions, marks_of
from codetray.system.lazy import lazy_property


class CSharpResolver(PackageResolver):
    """Resolves nested namespaces, `using` directives, partial types, overloads and extension members."""

    overridable_kinds = PackageResolver.overridable_kinds | {"property", "event"}

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._projects = Projects(self)
        self._declarations: dict[Definition, list[Definition]] = {}

    def location(self, unit: Unit) -> Moniker:
        return self.by_folders(unit, "package")

    def own_packages(self, unit: Unit) -> list[str]:
        return sorted((name.removesuffix(".") for name in unit.facts.packages), key=len, reverse=True)

    def opened(self, unit: Unit) -> Iterable[Import]:
        return (*super().opened(unit), *self._projects.global_usings(unit))

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Look from the namespace that the directive stands in outwards. Its marks name that."""
        around = imported.marks
        while around:
            if found := super().find_module(unit, replace(imported, module=f"{around}.{imported.module}")):
                return found
            around = around.rpartition(".")[0]
        return super().find_module(unit, imported)

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        explicit = [one for one in definitions(resolution) if EXPLICIT in marks_of(one).words]
        if resolution and explicit:
            resolution = tuple(one for one in resolution if one not in explicit) or None
        return super().fitting(resolution, role)

    def in_reach(self, unit: Unit, scope: int, name: str, role: str, found: Resolution) -> Resolution:
        """Prefer the file's own project, since others may use the same names in the same namespace."""
        if found and len(found) > 1:
            found = (
                tuple(one for one in definitions(found) if self._projects.may_share(unit, one.unit)) or found
            )
        return found if role else self._refiner.with_arity(unit, name, found, 0) or found

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        """Find an attribute's class that does without the usual ending."""
        if name.endswith(ATTRIBUTE) and (short := name.removesuffix(ATTRIBUTE)) and ATTRIBUTE not in short:
            found = definitions(self.graph.linker.evaluate(unit, scope, short, ANY_ROLE))
            if attributes := tuple(filter(self._is_attribute, found)):
                return attributes
        return super().unbound(unit, scope, name)

    def other_names(self, definition: Definition) -> Iterable[str]:
        is_short = definition.symbol.kind == "class" and not definition.name.endswith(ATTRIBUTE)
        return [definition.name + ATTRIBUTE] if is_short and self._is_attribute(definition) else []

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        return self._refiner.refined(unit, reference, resolution)

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        is_call = reference.kind in CALL_KINDS and target.symbol.shape == "callable"
        named = self.graph.linker.evaluate(unit, reference.source, reference.chain, CALL if is_call else "")
        if target in (named or ()):
            return True
        if is_call and not is_applicable(target, reference):
            return False
        if reference.kind in CALL_KINDS and target.symbol.value.startswith(FOREIGN) and not is_call:
            return False  # Of the values, only a delegate can be called.
        if "." in reference.chain and (named or self._refiner.has_foreign_receiver(unit, reference)):
            return bool(marks_of(target).receiver) or (bool(named) and target.is_member)
        return target.symbol.kind != "constructor" and super().may_mean(unit, reference, target)

    def takes(self, overload: Definition, call: Reference) -> bool:
        """Return whether a call suits an overload, and does not suit another one better."""
        if not is_applicable(overload, call) or is_exact(overload, call) or overload.parent is None:
            return is_applicable(overload, call)
        rivals = definitions(self.graph.linker.member(overload.parent, overload.name))
        # A caller may not see one that is less visible.
        seen = (one for one in rivals if one.symbol.visibility in ("public", overload.symbol.visibility))
        return not any(one.parent == overload.parent and is_exact(one, call) for one in seen)

    def same_signature(self, member: Symbol, inherited: Symbol) -> bool:
        ours, theirs = read_marks(member.marks), read_marks(inherited.marks)
        pairs = zip(ours.slots, theirs.slots, strict=False)
        # `int` and `int?` are two types, unlike `string` and `string?`.
        differs = any(f"{one.type}?" == other.type or one.type == f"{other.type}?" for one, other in pairs)
        return ours.arity == theirs.arity and not differs and super().same_signature(member, inherited)

    def can_override(self, member: Definition, inherited: Definition) -> bool:
        """Return whether a member overrides. Without `override`, it only hides a class's member."""
        is_promised = inherited.parent is not None and inherited.parent.symbol.kind == "interface"
        is_declared_so = "override" in marks_of(member).words
        return (is_promised or is_declared_so) and super().can_override(member, inherited)

    def parts(self, kind: Definition) -> Iterable[Definition]:
        return [one for one in self.declarations(kind) if one != kind]

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return the parts of something partial, or what the branches of an `#if` declare alike."""
        if definition not in self._declarations:
            is_partial = "partial" in marks_of(definition).words
            units = self.mentioning(definition.name) if is_partial else [definition.unit]
            found = {definition, *(one for unit in units for one in self._alike(unit, definition))}
            self._declarations[definition] = sorted(found, key=_shortest_path_first)
        return self._declarations[definition]

    def implied_uses(self, target: Definition) -> Iterator[Use]:
        """Yield where a constructor may run unnamed: at a bare `new()`, and for a subclass."""
        if target.symbol.kind != "constructor" or target.parent is None:
            return
        for unit in self.mentioning(target.name):
            calls = [one for one in unit.references_to(NEW) if self.takes(target, one)]
            for one in unit.references_to(target.name):
                is_default = one.kind == "extends" and self.takes(target, replace(one, arguments=0))
                if is_default and target.parent in (self.graph.linker.link(unit, one) or ()):
                    calls.append(replace(one, kind="instantiates"))
            yield from (use_of(unit, one, target, certain=False) for one in calls)

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        first, *rest = ".".join(filter(None, (imported.module, imported.member))).split(".")
        return (
            outside(("sdk", "cs"), [first, *rest])
            if first == "System"
            else outside(("external_pkg", first), rest)
        )

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        if reference.kind == "annotates":
            reference = replace(reference, chain=reference.chain.removesuffix(ATTRIBUTE))
        return super().written_target(unit, reference)

    def _alike(self, unit: Unit, definition: Definition) -> Iterator[Definition]:
        is_near = not set(_namespaces(unit)).isdisjoint(_namespaces(definition.unit))
        if not is_near or not self._projects.may_share(unit, definition.unit):
            return
        if definition.symbol.parent == MODULE and len(_namespaces(unit)) > 1 and unit is definition.unit:
            return  # Its namesakes are in the file's other namespaces.
        if unit is definition.unit:
            numbers = unit.children[definition.symbol.parent, definition.symbol.name]
        else:
            numbers = [at for at, one in enumerate(unit.symbols) if one.name == definition.name]
        for other in (Definition(unit, number) for number in numbers):
            if other.qualified_name == definition.qualified_name and _form(other) == _form(definition):
                yield other

    def _is_attribute(self, kind: Definition) -> bool:
        return any(
            base.kind == "extends" and base.source == one.number and base.chain.endswith(ATTRIBUTE)
            for one in definitions(self.graph.linker.mro(kind))
            for base in one.unit.facts.references
        )

    @lazy_property
    def _refiner(self) -> Refiner:
        return Refiner(self)


def _form(definition: Definition) -> tuple[object, ...]:
    """Return what two declarations of one thing agree on, besides the name."""
    symbol, marks = definition.symbol, marks_of(definition)
    is_partial = "partial" in marks.words
    return symbol.kind, symbol.parameters, marks.arity, is_partial or symbol.marks


def _shortest_path_first(definition: Definition) -> tuple[int, str, int]:
    """Put `Form.cs` before `Form.Designer.cs`."""
    return len(definition.unit.path), definition.unit.path, definition.number


def _namespaces(unit: Unit) -> list[str]:
    return [name for name in unit.facts.packages if not name.endswith(".")]
