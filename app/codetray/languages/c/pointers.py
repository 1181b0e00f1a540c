"""Tells a pointer of C++ from the object that it points to, where a declaration elsewhere shows which."""

import re

from codetray.graph.facts import CALL, INSTANCE
from codetray.graph.linker import Linker
from codetray.graph.units import Definition, Unit
from codetray.languages.c.marks import HELD, HOLDER_METHODS

_INDIRECTION = re.compile(r"\.operator(?:->|\*|\[\])\.\(\)")
_MAX_ALIASES = 4  # An alias may lead back to itself.


def without_pointer_steps(linker: Linker, unit: Unit, scope: int, chain: str) -> str:
    """Return a chain without each `->`, `*` and `[]` on a pointer, which runs no operator of its class."""
    kept, *rest = _INDIRECTION.split(chain)
    is_open = True  # Whether `kept` still ends in a name that no dropped step has gone through.
    for operator, steps in zip(_INDIRECTION.findall(chain), rest, strict=True):
        is_pointer = is_open and _is_pointer(linker, unit, scope, kept)
        kept += steps if is_pointer else operator + steps
        is_open = bool(steps) or not is_pointer
    return kept


def is_own_method(linker: Linker, unit: Unit, scope: int, chain: str) -> bool:
    """Return whether a chain is like `cart.reset`, where `cart` is a smart pointer."""
    owner, _, name = chain.rpartition(".")
    return name in HOLDER_METHODS and bool(owner) and _is_pointer(linker, unit, scope, owner)


def _is_pointer(linker: Linker, unit: Unit, scope: int, chain: str, aliases: int = _MAX_ALIASES) -> bool:
    """Return whether a chain ends in a variable, a function's result or an alias that is declared as one."""
    named, _, last = chain.rpartition(".")
    named, role = (named, last) if last in (CALL, INSTANCE) else (chain, "")
    for one in linker.evaluate(unit, scope, named, role) or ():
        if isinstance(one, Definition) and (value := one.symbol.value).endswith(INSTANCE):
            if value.endswith(HELD):
                return True
            return aliases > 0 and _is_pointer(linker, one.unit, one.symbol.parent, value, aliases - 1)
    return False
