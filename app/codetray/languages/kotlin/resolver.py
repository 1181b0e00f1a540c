"""The resolver for Kotlin."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from codetray.graph.facts import CALL, CALL_KINDS, INSTANCE, MODULE, SUPER, Import, Reference, Symbol
from codetray.graph.graph import Graph
from codetray.graph.resolutions import is_one
from codetray.graph.tasks import use_of
from codetray.graph.units import Definition, Package, Resolution, Unit, Use, Value
from codetray.languages.common.jvm_marks import (
    ACCESSOR,
    COMPONENT,
    CONSTRUCTOR,
    LABEL,
    OPERATOR,
    PARAMETER,
    RECEIVER,
    UNSURE,
    VARIABLE,
    has_mark,
    mark_of,
)
from codetray.languages.common.jvm_names import (
    accepts,
    file_class,
    is_extension,
    is_kotlin,
    is_read_as_property,
    names_in_java,
    package_of,
    parameter_types,
    setter_name,
)
from codetray.languages.common.jvm_resolver import JvmResolver
from codetray.languages.kotlin.candidates import Candidates, constructors_taking, role_of
from codetray.languages.kotlin.scopes import Level, Scopes


class KotlinResolver(JvmResolver):
    """Resolves implicit receivers, extensions, companions and the properties that Java's accessors make."""

    sdk_roots = frozenset({"java", "kotlin"})
    unnamed_kinds = JvmResolver.unnamed_kinds | {"constructor"}
    overridable_kinds = JvmResolver.overridable_kinds | {"property"}

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._scopes = Scopes(self)
        self._candidates = Candidates(self, self._scopes)
        self._companions: dict[Unit, dict[int, Definition]] = {}
        self._declarations: dict[Definition, list[Definition]] = {}

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Find a module, or an owner that only a question names, as in `MoneyKt.round` and `Invoice.toDto`.

        The extensions of a type form a package that is named by their receiver's chain. They are not its
        members, because code can use them only where they are in reach.
        """
        receiver = f"{imported.module}.{INSTANCE}"
        is_question = not any(
            f"{one.module}.".startswith(f"{imported.module}.") for one in unit.facts.imports
        )
        if is_question and any(_extends(one, receiver) for one in unit.symbols):
            return (Package(self, receiver),)
        found = super().find_module(unit, imported)
        return (Definition(unit),) if not found and imported.module == file_class(unit) else found

    def further_member(self, owner: Value, name: str) -> Resolution:
        if isinstance(owner, Package) and owner.name.endswith(INSTANCE):
            return tuple(one for one in self._scopes.named(name) if _extends(one.symbol, owner.name))
        return super().further_member(owner, name)

    def in_reach(self, unit: Unit, scope: int, name: str, role: str, found: Resolution) -> Resolution:
        for level in self._scopes.levels(unit, scope, name, role):
            if (applicable := self._scopes.applicable(level.found, unit, scope)) or not level.found:
                return None if self._scopes.may_be_hidden(level, name) else self.fitting(applicable, role)
        if role == INSTANCE:  # What looks like a type's call may be a function's.
            is_open = any(self._scopes.levels(unit, scope, name, CALL))
        else:
            is_open = self._scopes.may_be_hidden(Level((), tuple(self._scopes.receivers(unit, scope))), name)
        return None if is_open else self.unbound(unit, scope, name)

    def implied_member(self, kind: Definition, name: str) -> Resolution:
        """Find a member by its name in Java or in a named companion, and the object behind `Companion`."""
        if name in ("Companion", "INSTANCE"):
            return (kind,)
        if own := tuple(one for one in self.renamed(kind, name) if name in names_in_java(one.symbol)):
            return own
        if (unit := kind.unit) not in self._companions:
            marked = (number for number, one in enumerate(unit.symbols) if has_mark(one, "companion"))
            self._companions[unit] = {unit.symbols[one].parent: Definition(unit, one) for one in marked}
        companion = self._companions[unit].get(kind.number)
        return self.graph.linker.member(companion, name) if companion else None

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        role, owner = role_of(reference), reference.chain.rpartition(".")[0]
        if has_mark(reference, UNSURE):
            return None
        if has_mark(reference, CONSTRUCTOR):
            return self.constructors(resolution, reference)
        if has_mark(reference, LABEL):
            return self._candidates.labelled(unit, reference)
        if has_mark(reference, VARIABLE) and resolution:
            return resolution
        if owner not in ("", SUPER) and role != INSTANCE:
            resolution = self._candidates.member(unit, reference, resolution)
        elif not owner and role not in ("", INSTANCE):
            resolution = self._candidates.bare(unit, reference, resolution)
        resolution = resolution and self._accessed(resolution, reference)
        if resolution and has_mark(reference, ACCESSOR):
            return tuple(
                one for one in resolution if isinstance(one, Definition) and one.symbol.shape == "callable"
            )
        return resolution

    def _accessed(self, found: Iterable[Value], reference: Reference) -> tuple[Value, ...]:
        """Return what a reference really uses: an assignment to a getter's property calls the setter."""
        return self.written_out(map(self._setter, found) if reference.kind == "writes" else found)

    def _setter(self, read: Value) -> Value:
        if isinstance(read, Package) or not read.parent or read.symbol.shape != "callable":
            return read
        setters = self.graph.linker.member(read.parent, setter_name(read.name)) or ()
        return next((one for one in setters if isinstance(one, Definition) and accepts(one.symbol, 1)), read)

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        owner, _, name = reference.chain.rpartition(".")
        if has_mark(reference, ACCESSOR) and target.symbol.shape != "callable":
            return False
        if has_mark(reference, LABEL):
            return has_mark(target.symbol, PARAMETER) and name == target.name
        # Only the facts of release 0.1.0, which linked Kotlin by name, have no package.
        if target.unit.resolver.by_name or has_mark(reference, UNSURE) or not unit.facts.packages:
            return True
        if not _can_spell(reference, name, target):
            return False
        is_member = target.is_member or has_mark(target.unit.symbols[MODULE], UNSURE)
        if is_member and (owner or None in self._scopes.receivers(unit, reference.source)):
            return True
        if (
            owner
            and not is_extension(target)
            and not (target.symbol.shape == "value" and role_of(reference) == CALL)
        ):
            return False
        levels = self._scopes.levels(unit, reference.source, name, role_of(reference))
        return any(target in self._accessed(level.found, reference) for level in levels)

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return an `expect` declaration and each platform's `actual` one."""
        if not _is_multiplatform(definition):
            return (definition,)
        if definition not in self._declarations:
            namesakes = (
                Definition(unit, number)
                for unit in self.mentioning(definition.name)
                for number, symbol in enumerate(unit.symbols)
                if symbol.name == definition.name
            )
            same = (one for one in namesakes if _is_multiplatform(one) and _key(one) == _key(definition))
            self._declarations[definition] = sorted(same, key=lambda one: has_mark(one.symbol, "actual"))
        return self._declarations[definition]

    def implied_uses(self, target: Definition) -> Iterable[Use]:
        yield from super().implied_uses(target)
        if target.parent and target.symbol.kind == "constructor":
            yield from self._constructions(target.parent, target)
        elif target.parent and target.is_member and target.name == "invoke":
            yield from self._invocations(target.parent, target)

    def _constructions(self, kind: Definition, constructor: Definition) -> Iterator[Use]:
        """Yield the calls of a class that run a secondary constructor. All of them run an `init` block."""
        for unit in self.graph.mentioning(kind.name, self):
            for call in (one for one in unit.references_to(kind.name) if one.kind in CALL_KINDS):
                found = self.graph.linker.link(unit, replace(call, marks=""))
                run = (
                    [constructor] if constructor.name == "init" else constructors_taking(kind, call.arguments)
                )
                if constructor in run and (found is None or kind in found):
                    yield use_of(unit, call, constructor, is_one(found) and len(run) == 1)

    def _invocations(self, kind: Definition, invoke: Definition) -> Iterator[Use]:
        """Yield the calls of an object, or of a property that holds one, which may run its `invoke`."""
        named = kind.parent if kind.parent and has_mark(kind.symbol, "companion") else kind
        for unit in self.mentioning(named.name):
            holders = sorted({one.name for one in unit.symbols if named.name in one.value.split(".")})
            for call in (one for name in (named.name, *holders) for one in unit.references_to(name)):
                found = self.graph.linker.link(unit, call) if role_of(call) == CALL else None
                for called in (one for one in found or () if isinstance(one, Definition)):
                    run = self.taking(self._candidates.invoked(called), call)
                    if invoke in run and called.symbol.shape != "callable":
                        yield use_of(unit, call, invoke, called.symbol.shape == "value" and len(run) == 1)


def _extends(symbol: Symbol, receiver: str) -> bool:
    return not symbol.hidden and f".{mark_of(symbol, RECEIVER)}".endswith(f".{receiver}")


def _is_multiplatform(definition: Definition) -> bool:
    return has_mark(definition.symbol, "expect") or has_mark(definition.symbol, "actual")


def _key(definition: Definition) -> object:
    """Return what an `actual` declaration has in common with the one that expects it."""
    symbol = definition.symbol
    return package_of(definition.unit), definition.qualified_name, symbol.shape, parameter_types(symbol)


def _can_spell(reference: Reference, name: str, target: Definition) -> bool:
    """Return whether Kotlin would use a definition under this name and in this way."""
    symbol = target.symbol
    if has_mark(reference, VARIABLE) and has_mark(symbol, COMPONENT):
        return mark_of(reference, VARIABLE) == target.name  # Every data class has a first component.
    if has_mark(reference, OPERATOR):  # An override need not say `operator` again.
        return is_kotlin(target) and (has_mark(symbol, "operator") or has_mark(symbol, "override"))
    if name.strip("`") != target.name.strip("`"):
        if not target.number or (is_kotlin(target) and name in names_in_java(symbol)):
            return False
        access = "writes" if target.name.startswith("set") else "reads"
        return symbol.shape != "callable" or reference.kind == access
    if role_of(reference) == "":
        return symbol.shape != "callable" or is_read_as_property(target)
    return role_of(reference) != INSTANCE or symbol.shape == "type"
