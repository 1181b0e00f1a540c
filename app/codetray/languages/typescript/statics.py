"""The two sides of a class: its static members, and those of its instances.

The linker takes a class and its instances for one value, so the side is read from a member's receiver.
"""

from codetray.graph.facts import CALL, INSTANCE, MAX_STEPS, NONE, SELF, SUPER
from codetray.graph.linker import Linker
from codetray.graph.units import Definition, Resolution, Unit
from codetray.languages.typescript.marks import STATIC

_MEMBERS = ("method", "field", "constructor")


def is_static(definition: Definition) -> bool:
    return definition.symbol.marks == STATIC


def on_receivers_side(linker: Linker, unit: Unit, scope: int, chain: str, found: Resolution) -> Resolution:
    """Narrow the members that a chain leads to, if it shows whether it takes them from a class itself."""
    receiver, _, name = chain.rpartition(".")
    members = [one for one in found or () if isinstance(one, Definition) and _has_side(one)]
    side = _is_class(linker, unit, scope, receiver) if receiver and members else None
    if side is None or all(is_static(one) == side for one in members):
        return found
    # A member on the other side does not hide the one that an ancestor has on this side.
    owner = members[0].parent
    for ancestor in linker.mro(owner) if owner else ():
        every = linker.member(ancestor, name) or ()
        if fitting := tuple(one for one in every if isinstance(one, Definition) and is_static(one) == side):
            return fitting
    return None


def _has_side(member: Definition) -> bool:
    """Return whether a class declares a member. What is only set on `this` may be on either side."""
    owner = member.parent
    return owner is not None and owner.symbol.kind == "class" and not member.symbol.hidden


def _is_class(linker: Linker, unit: Unit, scope: int, chain: str) -> bool | None:
    """Return whether a chain stands for a class itself and not an instance, or None if that is unknown."""
    for _ in range(MAX_STEPS):
        if chain in (SELF, SUPER):
            return _is_in_static(unit, scope)
        named, _, last = chain.rpartition(".")
        role = last if last in (CALL, INSTANCE) else ""
        found = linker.evaluate(unit, scope, named if role else chain, role) or ()
        if len(found) != 1 or not isinstance(found[0], Definition):
            return None
        unit, symbol = found[0].unit, found[0].symbol
        if symbol.kind == "class" or (role == CALL and symbol.shape != "callable"):
            return not role
        if not symbol.value:
            return None
        scope, chain = symbol.parent if symbol.value_scope == NONE else symbol.value_scope, symbol.value
    return None


def _is_in_static(unit: Unit, scope: int) -> bool:
    """Return whether a scope lies in a static member, or in no member at all, as a static block does."""
    for index in unit.outwards(scope):
        symbol = unit.symbols[index]
        if symbol.shape == "type":
            break
        if symbol.kind in _MEMBERS and unit.symbols[symbol.parent].shape == "type":
            return symbol.marks == STATIC
    return True
