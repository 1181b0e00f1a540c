"""The base of the resolvers of statically typed languages."""

from itertools import repeat

from codetray.graph.facts import ANY_ROLE, CALL, INSTANCE, MINOR_KINDS, NONE, OF_TYPE, SELF, Reference
from codetray.graph.monikers import Moniker
from codetray.graph.units import Package, Resolution, Unit, Value
from codetray.languages.common.resolver import BaseResolver, is_spelled_out, with_confidence

_CALLED = f".{CALL}"
_MAX_VALUES_FOLLOWED = 4

_Written = tuple[Moniker, str]  # A target, and the confidence in it.


class TypedResolver(BaseResolver):
    """A resolver for the facts that a `TypedWalker` gives."""

    unnamed_kinds = MINOR_KINDS  # Their extractors put a local's value in its place.

    type_kind = "class"  # What a name is taken for when this file does not define it.
    function_kind = "function"
    # A member of a field or of a result is written as one of the type that the file declares for that.
    follows_declared_types = False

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
        found = self._target_of(unit, reference.source, reference.chain, reference, _MAX_VALUES_FOLLOWED)
        return found or self._guess(unit, reference)

    def names_owner(self, chain: str) -> bool:
        """Return whether the end of a chain that leaves its file counts as lying in what comes before it."""
        return is_spelled_out(chain)

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        """Return the moniker of a name that is neither defined nor imported, if the language gives one."""
        return None

    def steps(self, names: list[str], reference: Reference) -> Moniker:
        """Return the segments for names that lie in something imported."""
        if not names:
            return ()
        last = "method" if reference.kind == "method_call" else "path"
        return (*zip(repeat("path"), names[:-1]), (last, names[-1]))

    def _target_of(self, unit: Unit, start: int, chain: str, use: Reference, hops: int) -> _Written | None:
        first, *names = _names_in(chain)
        for scope in unit.outwards(start):
            here = unit.symbols[scope]
            if first == SELF and here.shape == "type":
                return self._within(unit, unit.children[here.parent, here.name], chain, use, hops)
            is_in_reach = self.members_in_scope or here.shape != "type"
            if (
                is_in_reach
                and (scope, first) in unit.children
                and (found := self._named(unit, [scope], first))
            ):
                return self._within(unit, found, chain, use, hops)
            if imports := unit.imports.get((scope, first)):
                target: Moniker | None = (*self.import_target(unit, imports[0]), *self.steps(names, use))
                break
        else:
            target = self.unimported_target(unit, use, [first, *names])
        return with_confidence(target) if target and self.names_owner(chain) else None

    def _within(self, unit: Unit, found: list[int], chain: str, use: Reference, hops: int) -> _Written | None:
        """Follow the rest of a chain from the definitions that its first name stands for."""
        steps = chain.split(".")
        for position, step in enumerate(steps[1:], 1):
            if step in (CALL, INSTANCE):
                continue
            holder = unit.symbols[found[0]]
            if self.follows_declared_types and hops and holder.value and holder.shape != "type":
                onward = ".".join([holder.value, *steps[position:]])
                return self._target_of(unit, holder.parent, onward, use, hops - 1)
            if not (found := self._named(unit, found, step)):
                return None
        if len(found) > 1:
            is_call = use.kind in ("calls", "method_call")
            found = sorted(found, key=lambda one: (unit.symbols[one].shape == "callable") != is_call)
        return unit.moniker(found[0]), "resolved"

    def _named(self, unit: Unit, scopes: list[int], name: str) -> list[int]:
        found = [index for scope in scopes for index in unit.children.get((scope, name), ())]
        for index in found:
            symbol = unit.symbols[index]
            # A block that extends a type counts only beside the type itself.
            if not symbol.hidden and symbol.kind not in self.unnamed_kinds and symbol.kind != "constructor":
                return found
        return []

    def _guess(self, unit: Unit, reference: Reference) -> _Written:
        name = _names_in(reference.chain)[-1]
        kinds = {"calls": self.function_kind, "method_call": "method", "reads": "path", "writes": "path"}
        return (*unit.moniker(), (kinds.get(reference.kind, self.type_kind), name)), "unresolved"


def outside(root: tuple[str, str], names: list[str]) -> Moniker:
    """Return the moniker of something outside the repository."""
    return (root, *zip(repeat("path"), names))


def _names_in(chain: str) -> list[str]:
    return chain.replace(_CALLED, "").replace(OF_TYPE, "").split(".")


def _shape(value: Value) -> str:
    return "namespace" if isinstance(value, Package) else value.symbol.shape
