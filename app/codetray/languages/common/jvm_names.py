"""The names and signatures under which Java and Kotlin see each other's definitions."""

import re
from functools import lru_cache

from codetray.graph.facts import GLOBAL_PACKAGE, Symbol
from codetray.graph.units import Definition, Unit
from codetray.languages.common.jvm_marks import (
    ARITY,
    COMPONENT,
    JVM_NAME,
    JVM_SETTER,
    RECEIVER,
    STANDS_FOR,
    TYPES,
    has_mark,
    mark_of,
)
from codetray.languages.common.package_resolver import is_type_variable, types_in
from codetray.languages.registry import spec_of
from codetray.languages.spec import file_stem

METHODS_OF_OBJECT = frozenset({"equals", "hashCode", "toString"})  # Every class has these.

_ACCESSOR = re.compile(r"(get|set)([A-Z_]\w*)")
_IS_PREFIX = re.compile(r"is(?=[^a-z])")
_LEADING_CAPITALS = re.compile(r"^[A-Z]+?(?=[A-Z][a-z])|^[A-Z]+")
_KOTLIN_KEYWORDS = frozenset({"as", "fun", "in", "is", "object", "typealias", "typeof", "val", "var", "when"})
_SAME_TYPE = {"integer": "int", "character": "char", "any": "object", "unit": "void"}


def is_kotlin(definition: Definition) -> bool:
    return definition.unit.language == "kotlin"


def is_extension(definition: Definition) -> bool:
    return has_mark(definition.symbol, RECEIVER)


def is_read_as_property(method: Definition) -> bool:
    """Return whether Kotlin may read a method without brackets, as it does `isOpen` of a Java class."""
    return not is_kotlin(method) and method.symbol.parameters == "()"


def stood_for(generated: Definition) -> Definition:
    """Return the field that Lombok makes an accessor for, or what its builder calls."""
    return Definition(generated.unit, int(mark_of(generated.symbol, STANDS_FOR) or generated.number))


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def package_of(unit: Unit) -> str:
    """Return a file's package. The Kotlin facts of release 0.1.0 have none, and serve until a new parse."""
    return next(iter(unit.facts.packages), GLOBAL_PACKAGE)


def file_class(unit: Unit) -> str:
    """Return the name of the class that Java sees a Kotlin file as."""
    stem = capitalised(re.sub(r"\W", "_", file_stem(unit.path)))
    return mark_of(unit.symbols[0], JVM_NAME) or stem + spec_of(unit.language).file_class_suffix


def component_name(place: int | str) -> str:
    """Return the name under which a destructuring or a pattern asks for a component, counted from 1."""
    return f"component{place}"


def setter_name(name: str) -> str:
    """Return the name of the setter of a property, or of the one that goes with a getter."""
    return "set" + capitalised(name[3:] if _ACCESSOR.fullmatch(name) else _IS_PREFIX.sub("", name, count=1))


def names_in_java(symbol: Symbol) -> list[str]:
    """Return the names other than its own that Java knows a Kotlin definition by."""
    names = [renamed] if (renamed := mark_of(symbol, JVM_NAME)) else []
    if symbol.kind in ("property", "constant"):
        is_own_getter = names or _IS_PREFIX.match(symbol.name)
        names += [] if is_own_getter else [f"get{capitalised(symbol.name)}"]
        names.append(mark_of(symbol, JVM_SETTER) or setter_name(symbol.name))
    if place := mark_of(symbol, COMPONENT):
        names.append(component_name(place))
    return [name for name in names if name != symbol.name]


def accessor_names(symbol: Symbol) -> list[str]:
    """Return all that Java knows a property by. The getter of `isOpen` has the property's own name."""
    return [symbol.name] * bool(_IS_PREFIX.match(symbol.name)) + names_in_java(symbol)


def names_in_kotlin(symbol: Symbol) -> list[str]:
    """Return the names other than its own that Kotlin knows a Java member, or an override of one, by."""
    if symbol.name in _KOTLIN_KEYWORDS:
        return [f"`{symbol.name}`"]
    accessor = _ACCESSOR.fullmatch(symbol.name) if symbol.kind == "method" else None
    if accessor is None or len(parameter_types(symbol)) != (accessor[1] == "set"):
        return []
    name = _LEADING_CAPITALS.sub(lambda capitals: capitals[0].lower(), accessor[2])
    return [name, f"is{accessor[2]}"] if accessor[1] == "set" else [name]


def parameter_types(symbol: Symbol) -> list[str]:
    """Return the simple names of the types of a callable's parameters, after its receiver's."""
    marked = mark_of(symbol, TYPES)
    return types_in(symbol.parameters if marked is None else f"({marked})")


def accepts(symbol: Symbol, arguments: int) -> bool:
    """Return whether a callable, or a Kotlin class's own constructor, takes so many arguments."""
    if arity := mark_of(symbol, ARITY):
        fewest, _, most = arity.partition("-")
        return int(fewest) <= arguments <= int(most)
    total = len(parameter_types(symbol))
    return arguments >= total - 1 if is_variadic(symbol) else arguments == total


def is_variadic(symbol: Symbol) -> bool:
    """Return whether a Java callable's last parameter takes any number of arguments."""
    return any(one.endswith("...") for one in parameter_types(symbol)[-1:])


def have_same_parameters(member: Symbol, inherited: Symbol) -> bool:
    """Compare parameter types. A type variable matches any type, and `Int` matches `int` across languages."""
    ours, theirs = parameter_types(member), parameter_types(inherited)
    is_mixed = has_mark(member, ARITY) != has_mark(inherited, ARITY)  # Only Kotlin's functions have the mark.
    return len(ours) == len(theirs) and all(
        one == other
        or is_type_variable(other)
        or (is_mixed and (is_type_variable(one) or _erased(one) == _erased(other)))
        for one, other in zip(ours, theirs, strict=True)
    )


@lru_cache(1024)
def _erased(written: str) -> str:
    name = written.lower().removeprefix("mutable")
    return "array" if name.endswith(("[]", "array")) else _SAME_TYPE.get(name := name.rstrip("."), name)
