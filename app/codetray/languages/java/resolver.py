"""The resolver for Java."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from codetray.graph.facts import CALL, GLOBAL_PACKAGE, INSTANCE, NONE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Resolution, Unit, Value
from codetray.languages.common.jvm_marks import (
    ARGUMENTS,
    CAPTURED,
    CASE,
    COMPONENT,
    CONSTRUCTOR,
    JVM_NAME,
    LABEL,
    STANDS_FOR,
    STATIC,
    has_mark,
    mark_of,
)
from codetray.languages.common.jvm_names import (
    METHODS_OF_OBJECT,
    accepts,
    component_name,
    is_extension,
    is_kotlin,
    names_in_java,
    package_of,
    parameter_types,
    stood_for,
)
from codetray.languages.common.jvm_resolver import JvmResolver
from codetray.languages.common.typed_resolver import outside
from codetray.languages.java import overloads
from codetray.languages.spec import file_stem
from codetray.system.lazy import lazy_property

_SDK = ("sdk", "java")
_JAVA_LANG = re.compile(
    r"""Boolean|Byte|Character|CharSequence|Class|Comparable|Deprecated|Double|Enum|Error|Exception|Float
    |FunctionalInterface|Illegal(Argument|State)Exception|Integer|Iterable|Long|Math|NullPointerException|Number
    |Object|Override|Process|Runnable|Runtime|RuntimeException|Short|String|StringBuilder|SuppressWarnings
    |System|Thread|Throwable|UnsupportedOperationException|Void""",
    re.VERBOSE,
)


class JavaResolver(JvmResolver):
    """Resolves Java's imports. Its monikers follow the declared package, not the folders."""

    function_kind = "method"
    follows_declared_types = True

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._generated: dict[Unit, dict[Definition, list[Definition]]] = {}

    def location(self, unit: Unit) -> Moniker:
        stem = posixpath.splitext(posixpath.basename(unit.path))[0]
        return self.module_in_package(unit, [*_package(unit), stem])

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        first, *rest = names
        if _JAVA_LANG.fullmatch(first):
            return (*outside(_SDK, ["java", "lang", first]), *self.steps(rest, reference))
        if first[:1].isupper():
            return (
                *self.module_in_package(unit, [*_package(unit), first]),
                ("path", first),
                *self.steps(rest, reference),
            )
        # A name written out in full counts as if it were imported, so that it cannot slip past a rule.
        position = next((position for position, name in enumerate(names) if name[:1].isupper()), 0)
        if position < 2:
            return None
        imported = Import(reference.source, "", ".".join(names[:position]), names[position])
        return (*self.import_target(unit, imported), *self.steps(names[position + 1 :], reference))

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        """Keep fields and methods apart, and leave out a Kotlin function that has another name here."""
        if resolution and role in (CALL, ""):
            unfit = "field" if role == CALL else "method"
            resolution = tuple(one for one in resolution if not _is_of_kind(one, unfit)) or None
        if resolution and len(resolution) > 1 and self.has_kotlin:
            resolution = tuple(one for one in resolution if not _is_renamed(one)) or resolution
        return super().fitting(resolution, role)

    def in_reach(self, unit: Unit, scope: int, name: str, role: str, found: Resolution) -> Resolution:
        """Allow for what a class really inherits: `Object`'s methods, and nothing that is private."""
        around = [*unit.outwards(scope)]
        inner = next((Definition(unit, one) for one in around if unit.symbols[one].shape == "type"), None)
        if not found or inner is None:
            return found
        linker = self.graph.linker
        if role == CALL and name in METHODS_OF_OBJECT and not linker.member(inner, name):
            return OUTSIDE
        visible = tuple(one for one in found if not _is_private_elsewhere(one, unit, around))
        return visible or linker.evaluate(unit, inner.symbol.parent, name, role)

    def takes(self, overload: Definition, call: Reference) -> bool:
        """Return whether a call suits an overload, and does not surely suit another one better."""
        given, owner = mark_of(call, ARGUMENTS), overload.parent
        if not (is_counted := super().takes(overload, call)) or not given or not owner:
            return is_counted
        types = given.split(",")
        if not self._own_final_types.isdisjoint([*types, *parameter_types(overload.symbol)]):
            return True
        return overloads.may_take(overload.symbol, types) and not self._better(owner, overload, given)

    def _better(self, owner: Definition, overload: Definition, given: str) -> Resolution:
        """Return the overloads beside one that suit the types of some arguments better.

        The answer is kept, since a class may have dozens of overloads, each with hundreds of such calls.
        """
        linker = self.graph.linker
        return linker.once(
            (owner, overload.name, overload, given),
            lambda: tuple(
                rival
                for rival in linker.member(owner, overload.name) or ()
                if isinstance(rival, Definition) and rival.parent == owner
                # A caller may not see one that is less visible.
                if rival.symbol.visibility in ("public", overload.symbol.visibility)
                if overloads.beats(rival.symbol, overload.symbol, given.split(","))
            ),
        )

    @lazy_property
    def _own_final_types(self) -> frozenset[str]:
        """The names such as `Character` that the repository has given to a class of its own."""
        return overloads.FINAL_TYPES.intersection(map(file_stem, self.graph.sources.languages))

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        if has_mark(reference, STATIC):
            return resolution and self.written_out(resolution)
        if has_mark(reference, CONSTRUCTOR):
            return self.constructors(
                self.graph.linker.evaluate(unit, reference.source, reference.chain, INSTANCE), reference
            )
        if has_mark(reference, LABEL):
            return self.graph.linker.evaluate(unit, reference.source, reference.chain, CALL) or OUTSIDE
        if has_mark(reference, CAPTURED):
            around = [*unit.outwards(reference.source)]
            fields = (one for one in resolution or () if _is_of_kind(one, "field"))
            return tuple(one for one in fields if not _is_private_elsewhere(one, unit, around))
        if subject := mark_of(reference, CASE):
            return self._case(unit, reference, subject, resolution)
        if resolution == OUTSIDE and self._is_asked_of_library_field(unit, reference):
            return None
        if not resolution or reference.kind not in ("calls", "method_call"):
            return resolution
        # If no overload takes the arguments, the method is one that a library's class passes down.
        return self.written_out(one for one in resolution if _takes(one, reference)) or None

    def _is_asked_of_library_field(self, unit: Unit, reference: Reference) -> bool:
        """Return whether the receiver is as in `pair.first.area()`, and so may be of any type."""
        holder, _, field = reference.chain.rpartition(".")[0].rpartition(".")
        if not holder or not field.isidentifier() or field[0].isupper():
            return False
        held = self.graph.linker.evaluate(unit, reference.source, holder) or ()
        return holder.endswith(INSTANCE) or any(_is_of_kind(one, "field") for one in held)

    def _case(self, unit: Unit, label: Reference, subject: str, in_scope: Resolution) -> Resolution:
        """Return the constant that a label names: one of the subject's enum, or else one in scope."""
        linker = self.graph.linker
        if constant := linker.evaluate(unit, label.source, f"{subject}.{label.chain}"):
            return constant
        if linker.evaluate(unit, label.source, f"{subject}.{INSTANCE}") is not None:
            return in_scope
        is_plain = any(
            isinstance(one, Definition) and one.symbol.kind != "enum_constant" for one in in_scope or ()
        )
        return in_scope if is_plain else None

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        name, symbol = reference.chain.rpartition(".")[2], target.symbol
        if target.unit.resolver.by_name:
            return super().may_mean(unit, reference, target)
        if has_mark(reference, CASE):
            return symbol.kind == "enum_constant"
        if reference.kind not in ("calls", "method_call"):
            is_suitable = name == target.name and symbol.shape != "callable"
        elif symbol.shape == "callable":
            is_suitable = name == target.name or name in names_in_java(symbol)
        else:
            is_suitable = is_kotlin(target) or any(one.name == name for one in self._accessors(target))
        is_inherited = (
            "." not in reference.chain and target.is_member and self._inherits_unknown(unit, reference)
        )
        return is_suitable and (is_inherited or super().may_mean(unit, reference, target))

    def may_reach(self, resolution: tuple[Value, ...], target: Definition) -> bool:
        """Count the call of a generated accessor for the method that it implements, its only written form."""
        return any(
            target.parent in self.graph.linker.mro(field.parent)[1:]
            for field in resolution
            if isinstance(field, Definition) and field.parent
            if any(one.name == target.name for one in self._accessors(field))
        )

    def _inherits_unknown(self, unit: Unit, reference: Reference) -> bool:
        """Return whether a bare name is in reach, though none of its overloads takes a call's arguments."""
        return bool(self.graph.linker.evaluate(unit, reference.source, reference.chain, CALL))

    def other_names(self, definition: Definition) -> Iterable[str]:
        names = [*super().other_names(definition)]
        if place := mark_of(definition.symbol, COMPONENT):
            names.append(component_name(place))
        for accessor in self._accessors(definition):
            names += accessor.name, *super().other_names(accessor)
        return [name for name in dict.fromkeys(names) if name != definition.name]

    def implied_member(self, kind: Definition, name: str) -> Resolution:
        """Find the record's component that a pattern asks for by its place."""
        inside = enumerate(kind.unit.symbols if kind.symbol.kind == "record" else ())
        places = ((number, mark_of(one, COMPONENT)) for number, one in inside if one.parent == kind.number)
        return (
            tuple(
                Definition(kind.unit, at) for at, place in places if place and component_name(place) == name
            )
            or None
        )

    def _accessors(self, member: Definition) -> list[Definition]:
        """Return the methods that Lombok generates for a field, or for what a builder calls."""
        if (unit := member.unit) not in self._generated:
            every = (
                Definition(unit, number)
                for number, one in enumerate(unit.symbols)
                if has_mark(one, STANDS_FOR)
            )
            found = defaultdict(list)
            for accessor in every:
                found[stood_for(accessor)].append(accessor)
            self._generated[unit] = dict(found)
        return self._generated[unit].get(member, [])

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return a record's field and its accessor, or what a method of Lombok's stands for."""
        unit, symbol = definition.unit, definition.symbol
        if has_mark(symbol, STANDS_FOR):
            return self.declarations(stood_for(definition))
        if not definition.number or unit.symbols[symbol.parent].kind != "record":
            return (definition,)
        namesakes = [Definition(unit, number) for number in unit.children[symbol.parent, symbol.name]]
        fields = [one for one in namesakes if one.symbol.kind == "field"]
        both = fields + [
            one for one in namesakes if one.symbol.kind == "method" and one.symbol.parameters == "()"
        ]
        return both if fields and definition in both else (definition,)


def _takes(called: Value, call: Reference) -> bool:
    if not isinstance(called, Definition) or called.symbol.shape != "callable" or call.arguments == NONE:
        return True
    if is_kotlin(called):
        # Java passes the receiver and the continuation as arguments too.
        added = is_extension(called) + has_mark(called.symbol, "suspend")
        return accepts(called.symbol, call.arguments - added)
    return called.unit.resolver.takes(called, call)


def _is_of_kind(value: Value, kind: str) -> bool:
    return isinstance(value, Definition) and value.symbol.kind == kind


def _is_private_elsewhere(value: Value, unit: Unit, around: list[int]) -> bool:
    """Return whether something is private to a Java class that is not among the scopes around a use."""
    if not isinstance(value, Definition) or value.symbol.visibility != "private" or is_kotlin(value):
        return False
    return value.unit is not unit or value.symbol.parent not in around


def _is_renamed(value: Value) -> bool:
    if not isinstance(value, Definition) or value.symbol.shape != "callable":
        return False
    return (mark_of(value.symbol, JVM_NAME) or value.name).startswith("-")


def _package(unit: Unit) -> list[str]:
    name = package_of(unit)
    return [] if name == GLOBAL_PACKAGE else name.split(".")
