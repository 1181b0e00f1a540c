"""Tells what the types are that a Go file writes, so that those of two files can be compared."""

import posixpath
import re

from codetray.graph.facts import CALL, FOREIGN, INSTANCE, MODULE, OF_TYPE
from codetray.graph.linker import Linker
from codetray.graph.units import OUTSIDE, Definition, Unit
from codetray.languages.go import standard
from codetray.languages.go.marks import ANY_TYPE, CONCRETE

OWN = "@"  # What the name of one of the repository's types starts with.
STANDARD = "<standard>"  # Some type of the standard library.

_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)?")
_KEYWORDS = frozenset({"chan", "func", "interface", "map", "struct"})
_MAX_HOPS = 8  # Aliases and variables may lead in a circle.


def full_signature(linker: Linker, method: Definition) -> str:
    """Return a method's signature with every type's name in full."""
    return _NAME.sub(lambda name: full_name(linker, method.unit, MODULE, name[0]), method.symbol.marks)


def full_name(linker: Linker, unit: Unit, scope: int, written: str) -> str:
    """Return a name for a type that is the same in every file, or `ANY_TYPE` if there is no telling."""
    for _ in range(_MAX_HOPS):
        if written in _KEYWORDS or written in standard.BUILT_IN_TYPES:
            return standard.ALIASES.get(written, written)
        found = linker.evaluate(unit, scope, written, INSTANCE)
        if found == OUTSIDE:
            return _foreign_name(unit, written)
        if not found or not isinstance(kind := found[0], Definition):
            break
        if not kind.symbol.value:
            return f"{OWN}{posixpath.dirname(kind.unit.path)}/{''.join(kind.unit.facts.packages)}.{kind.name}"
        if kind.symbol.marks == ANY_TYPE:
            break
        unit, scope, written = kind.unit, kind.symbol.parent, kind.symbol.value.removesuffix(OF_TYPE)
    return ANY_TYPE


def foreign_interface(linker: Linker, unit: Unit, scope: int, chain: str) -> str | None:
    """Return the name of the interface that a foreign value may be declared as, or None if it is concrete.

    It is `ANY_TYPE` where the repository does not declare the value.
    """
    for _ in range(_MAX_HOPS):
        if chain == FOREIGN or chain.endswith(CONCRETE):
            return None
        if chain.startswith(FOREIGN):
            return STANDARD
        if chain.endswith(OF_TYPE):
            name = full_name(linker, unit, scope, chain.removesuffix(OF_TYPE))
            return name if may_be_interface(name) else None
        called = chain.removesuffix(f".{CALL}")
        found = linker.evaluate(unit, scope, called, CALL if called != chain else "")
        if not found or not isinstance(holder := found[0], Definition):
            break
        unit, scope, chain = holder.unit, holder.symbol.parent, holder.symbol.value
    return ANY_TYPE


def may_be_interface(foreign_name: str) -> bool:
    return foreign_name in standard.INTERFACES or foreign_name == ANY_TYPE or "/" in foreign_name


def _foreign_name(unit: Unit, written: str) -> str:
    """Return a library's type with its import path, or with its package alone if that is a standard one."""
    package, _, name = written.rpartition(".")
    for one in unit.imports.get((MODULE, package), ()):
        is_standard = standard.is_standard(one.module)
        path = one.module.removesuffix("/v2").rpartition("/")[2] if is_standard else one.module
        full = f"{path}.{name}" if is_standard else f"{path}/{name}"
        return standard.ALIASES.get(full, full)
    return ANY_TYPE
