"""The base of the resolvers of statically typed languages."""

from codetray.graph.facts import ANY_ROLE, CALL, INSTANCE, MINOR_KINDS, NONE, SELF, Reference
from codetray.graph.monikers import Moniker
from codetray.graph.units import Package, Resolution, Unit, Value
from codetray.languages.common.resolver import BaseResolver, with_confidence


class TypedResolver(BaseResolver):
    """A resolver for the facts that a `TypedWalker` gives."""

    unnamed_kinds = MINOR_KINDS  # Their extractors put a local's value in its place.

    type_kind = "class"  # What a name is taken for when this file does not define it.
    function_kind = "function"

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        """Tell apart a type, a callable and a value that have the same name in one scope."""
        if not resolution or role == ANY_ROLE:
            return resolution
        named = [one for one in resolution if isinstance(one, Package) or one.symbol.kind != "constructor"]
        if role == INSTANCE:
            return tuple(one for one in named if _shape(one) in ("type", "namespace")) or None
        return tuple([one for one in named if (_shape(one) == "callable") == (role == CALL)] or named) or None

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        if reference.imported != NONE:
            return with_confidence(self.import_target(unit, unit.facts.imports[reference.imported]))
        first, *names = (step for step in reference.chain.split(".") if step not in (CALL, INSTANCE))
        for scope in unit.outwards(reference.source):
            here = unit.symbols[scope]
            if first == SELF and here.shape == "type":
                return self._within(unit, unit.children[here.parent, here.name], names, reference)
            if found := self._named(unit, [scope], first):
                return self._within(unit, found, names, reference)
            if imports := unit.imports.get((scope, first)):
                return with_confidence((*self.import_target(unit, imports[0]), *self.steps(names, reference)))
        if target := self.unimported_target(unit, reference, [first, *names]):
            return with_confidence(target)
        return self._guess(unit, reference, names[-1] if names else first)

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        """Return the moniker of a name that is neither defined nor imported, if the language gives one."""
        return None

    def steps(self, names: list[str], reference: Reference) -> Moniker:
        """Return the segments for names that lie in something imported."""
        last = "method" if reference.kind == "method_call" else "path"
        return (*(("path", name) for name in names[:-1]), *((last, name) for name in names[-1:]))

    def _within(self, unit: Unit, found: list[int], names: list[str], use: Reference) -> tuple[Moniker, str]:
        for name in names:
            found = self._named(unit, found, name)
        if not found:
            return self._guess(unit, use, names[-1])
        is_call = use.kind in ("calls", "method_call")
        best = min(found, key=lambda one: (unit.symbols[one].shape == "callable") != is_call)
        return unit.moniker(best), "resolved"

    def _named(self, unit: Unit, scopes: list[int], name: str) -> list[int]:
        found = [index for scope in scopes for index in unit.children.get((scope, name), ())]
        kinds = {unit.symbols[index].kind for index in found if not unit.symbols[index].hidden}
        # A block that extends a type counts only beside the type itself.
        return found if kinds - self.unnamed_kinds - {"constructor"} else []

    def _guess(self, unit: Unit, reference: Reference, name: str) -> tuple[Moniker, str]:
        kinds = {"calls": self.function_kind, "method_call": "method", "reads": "path", "writes": "path"}
        return (*unit.moniker(), (kinds.get(reference.kind, self.type_kind), name)), "unresolved"


def outside(root: tuple[str, str], names: list[str]) -> Moniker:
    """Return the moniker of something outside the repository."""
    return (root, *(("path", name) for name in names))


def _shape(value: Value) -> str:
    return "namespace" if isinstance(value, Package) else value.symbol.shape
