"""Narrows what a C# chain leads to by what else its reference says."""

from collections.abc import Iterable

from codetray.graph.facts import CALL, CALL_KINDS, INSTANCE, MODULE, OF_TYPE, Reference
from codetray.graph.resolutions import agreed, each
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.common.package_resolver import PackageResolver
from codetray.languages.csharp.marks import (
    IMPLIED,
    LABEL,
    POSITIONAL,
    TYPE_OR_VALUE,
    Marks,
    read_marks,
)
from codetray.languages.csharp.overloads import is_applicable, is_exact

_GENERIC = OF_TYPE * 2


class Refiner:
    """Applies C#'s rules for type arguments, overloads and extension members to one reference at a time."""

    def __init__(self, resolver: PackageResolver) -> None:
        self._resolver = resolver
        self._linker = resolver.graph.linker
        self._extensions: dict[str, list[Definition]] = {}

    def refined(self, unit: Unit, reference: Reference, found: Resolution) -> Resolution:
        found = self._narrowed(unit, reference, found)
        # A loop over something unknown would otherwise be a possible use of every enumerator.
        return OUTSIDE if found is None and IMPLIED in read_marks(reference.marks).words else found

    def _narrowed(self, unit: Unit, reference: Reference, found: Resolution) -> Resolution:
        marks = read_marks(reference.marks)
        if LABEL in marks.words:
            return tuple(one for one in definitions(found) if POSITIONAL in marks_of(one).words)
        if TYPE_OR_VALUE in marks.words and not found:
            found = self._linker.evaluate(unit, reference.source, reference.chain)
        if marks.following and found:
            found = self._type_or_its_namesake(unit, reference, found)
        found = self.with_arity(unit, reference.chain, found, marks.arity)
        if reference.kind in ("calls", "method_call") and _has_no_overload_for(found, reference):
            found = None
        if found and reference.kind == "method_call":
            return (*found, *self._rival_extensions(unit, reference, found))
        if found or "." not in reference.chain or reference.kind not in ("method_call", "reads", "writes"):
            return found
        if extensions := self._extensions_named(reference.chain.rpartition(".")[2]):
            return self._extending(unit, reference, extensions) or None
        return found if found is None or self.has_foreign_receiver(unit, reference) else None

    def with_arity(self, unit: Unit, chain: str, found: Resolution, arity: int) -> Resolution:
        """Tell `Result` from `Result<T>`. The nearest of that name may be the other one."""
        if not found or (fitting := _of_arity(found, arity)) == found:
            return found
        if fitting or "." in chain or (MODULE, chain) in unit.imports:
            return fitting or found
        further = (self._linker.member(one, chain) for one in self._resolver.ambient(unit))
        return next(filter(None, (_of_arity(one or (), arity) for one in further)), OUTSIDE)

    def has_foreign_receiver(self, unit: Unit, reference: Reference) -> bool:
        """Return whether a member is surely asked of a library's type.

        What a generic one holds, such as the `Value` of a `Lazy<Cart>`, may be the repository's.
        """
        owner = reference.chain.rpartition(".")[0]
        if agreed(self._linker.evaluate(unit, reference.source, owner), self._linker.value_of) != OUTSIDE:
            return False
        while owner := owner.rpartition(".")[0]:
            if owner.endswith(_GENERIC):
                return False
            called = owner.removesuffix(f".{CALL}")
            if found := self._linker.evaluate(
                unit, reference.source, called, CALL if called != owner else ""
            ):
                is_receiver = reference.chain.rpartition(".")[0] == f"{owner}.{CALL}"
                return is_receiver or not any(
                    one.symbol.value.endswith(_GENERIC) for one in definitions(found)
                )
        return True

    def _type_or_its_namesake(self, unit: Unit, reference: Reference, found: tuple[Value, ...]) -> Resolution:
        """Beside a property `Color Color`, take the name for the type if a static member is asked of it."""
        written = f".{reference.chain}{OF_TYPE}"
        if not any(f".{one.symbol.value}".endswith(written) for one in definitions(found)):
            return found
        kinds = self._linker.evaluate(unit, reference.source, reference.chain, INSTANCE)
        name = read_marks(reference.marks).following
        members = definitions(each(kinds, lambda kind: self._linker.member(kind, name)))
        if members and all(map(_is_static, members)):
            return kinds
        return found if kinds else None

    def _rival_extensions(self, unit: Unit, call: Reference, found: Resolution) -> Iterable[Value]:
        """Return the extensions that a call means if the types of its arguments do not suit the methods."""
        methods = [one for one in definitions(found) if one.symbol.kind == "method"]
        if not methods or call.arguments <= 0 or any(is_exact(one, call) for one in methods):
            return ()
        named = [one for one in self._extensions_named(methods[0].name) if one not in methods]
        return (named and self._extending(unit, call, named)) or ()

    def _extending(self, unit: Unit, reference: Reference, extensions: list[Definition]) -> Resolution:
        """Return those in reach that extend the receiver's type, if that is one of the repository's."""
        owner = self._linker.evaluate(unit, reference.source, reference.chain.rpartition(".")[0])
        kinds = definitions(agreed(owner, self._linker.value_of))
        names = {one.name for kind in kinds for one in self._linker.mro(kind)}
        return tuple(
            one
            for one in extensions
            if (receiver := marks_of(one).receiver) and receiver.type in names
            if reference.kind not in CALL_KINDS or is_applicable(one, reference)
            if any(_offers(module, one) for module in self._resolver.ambient(unit))
        )

    def _extensions_named(self, name: str) -> list[Definition]:
        if name not in self._extensions:
            self._extensions[name] = [
                Definition(unit, number)
                for unit in self._resolver.mentioning(name)
                for number, symbol in enumerate(unit.symbols)
                if symbol.name == name and read_marks(symbol.marks).receiver
            ]
        return self._extensions[name]


def marks_of(definition: Definition) -> Marks:
    return read_marks(definition.symbol.marks)


def definitions(values: Iterable[Value] | None) -> list[Definition]:
    return [one for one in values or () if isinstance(one, Definition)]


def _of_arity(found: tuple[Value, ...], arity: int) -> tuple[Value, ...]:
    return tuple(
        one
        for one in found
        if isinstance(one, Package) or one.symbol.shape != "type" or marks_of(one).arity == arity
    )


def _has_no_overload_for(found: Resolution, call: Reference) -> bool:
    """Return whether a call must mean something else than these methods: an extension, or a library's."""
    methods = [one for one in definitions(found) if one.symbol.kind == "method"]
    return bool(methods) and not any(is_applicable(one, call) for one in methods)


def _is_static(member: Definition) -> bool:
    is_declared_so = not marks_of(member).words.isdisjoint(("static", "const"))
    return is_declared_so or member.symbol.kind == "enum_constant" or member.symbol.shape == "type"


def _offers(module: Value, extension: Definition) -> bool:
    return extension.unit.path in module.paths if isinstance(module, Package) else module == extension.parent
