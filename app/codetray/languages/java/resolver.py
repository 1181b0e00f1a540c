"""The resolver for Java."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from codetray.graph.facts import CALL, GLOBAL_PACKAGE, INSTANCE, NONE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Resolution, Unit, Value
from codetray.languages.common.jvm_marks import CASE, CONSTRUCTOR, FIELD, JVM_NAME, LABEL, has_mark, mark_of
from codetray.languages.common.jvm_names import accepts, is_extension, is_kotlin, names_in_java
from codetray.languages.common.jvm_resolver import JvmResolver
from codetray.languages.common.typed_resolver import outside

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

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._generated: dict[Unit, dict[Value, list[Definition]]] = {}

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
        """Leave out a field where a method is called, and a Kotlin function that has another name here."""
        if resolution and role == CALL:
            resolution = tuple(one for one in resolution if not _is_java_field(one)) or None
        if resolution and len(resolution) > 1 and self.has_kotlin:
            resolution = tuple(one for one in resolution if not _is_renamed(one)) or resolution
        return super().fitting(resolution, role)

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        if has_mark(reference, CONSTRUCTOR):
            return self.constructors(
                self.graph.linker.evaluate(unit, reference.source, reference.chain, INSTANCE), reference
            )
        if has_mark(reference, LABEL):
            return resolution or OUTSIDE
        if subject := mark_of(reference, CASE):
            return self._case(unit, reference, subject, resolution)
        if not resolution or reference.kind not in ("calls", "method_call"):
            return resolution
        # If no overload takes the arguments, the method is one that a library's class passes down.
        return self.written_out(one for one in resolution if _takes(one, reference)) or None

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

    def _inherits_unknown(self, unit: Unit, reference: Reference) -> bool:
        """Return whether a bare name is in reach, though none of its overloads takes a call's arguments."""
        return bool(self.graph.linker.evaluate(unit, reference.source, reference.chain, CALL))

    def other_names(self, definition: Definition) -> Iterable[str]:
        names = [*super().other_names(definition)]
        for accessor in self._accessors(definition):
            names += accessor.name, *super().other_names(accessor)
        return [name for name in dict.fromkeys(names) if name != definition.name]

    def _accessors(self, field: Definition) -> list[Definition]:
        """Return the methods that Lombok generates for a field."""
        if field.symbol.kind != "field":
            return []
        if (unit := field.unit) not in self._generated:
            every = (
                Definition(unit, number) for number, one in enumerate(unit.symbols) if has_mark(one, FIELD)
            )
            found = defaultdict(list)
            for accessor in every:
                found[self.written_out([accessor])[0]].append(accessor)
            self._generated[unit] = dict(found)
        return self._generated[unit].get(field, [])

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return a record's field and its accessor, which one component declares."""
        unit, symbol = definition.unit, definition.symbol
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
    return accepts(called.symbol, call.arguments - is_extension(called))


def _is_java_field(value: Value) -> bool:
    return isinstance(value, Definition) and value.symbol.kind == "field"


def _is_renamed(value: Value) -> bool:
    is_function = isinstance(value, Definition) and value.symbol.shape == "callable"
    return is_function and (mark_of(value.symbol, JVM_NAME) or value.name).startswith("-")


def _package(unit: Unit) -> list[str]:
    name = unit.facts.packages[0]
    return [] if name == GLOBAL_PACKAGE else name.split(".")
