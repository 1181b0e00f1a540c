"""Which overloads the evident types of a Java call's arguments leave. Only what surely loses is ruled out."""

from collections.abc import Sequence

from codetray.graph.facts import Symbol
from codetray.languages.common.jvm_names import is_variadic, parameter_types
from codetray.languages.common.package_resolver import is_type_variable

NULL = "null"

_BOXES = {
    "boolean": "Boolean",
    "char": "Character",
    "byte": "Byte",
    "short": "Short",
    "int": "Integer",
    "long": "Long",
    "float": "Float",
    "double": "Double",
}
_UNBOXED = {box: primitive for primitive, box in _BOXES.items()}
_NUMBERS = ("byte", "short", "int", "long", "float", "double")

# The types that nothing can extend, each with those that it converts to, in the order that javac prefers.
_PREFERRED = {
    **{one: (*_NUMBERS[position:], _BOXES[one], "Number") for position, one in enumerate(_NUMBERS)},
    **{_BOXES[one]: (_BOXES[one], "Number") for one in _NUMBERS},
    "char": ("char", *_NUMBERS[2:], "Character"),
    "Character": ("Character",),
    "boolean": ("boolean", "Boolean"),
    "Boolean": ("Boolean",),
    "String": ("String", "CharSequence"),
    "Class": ("Class", "Type"),
}
FINAL_TYPES = frozenset(_PREFERRED)
# What any of them may be passed as besides.
_GENERAL = frozenset(
    {"Object", "Comparable", "Serializable", "Constable", "ConstantDesc"}
    | {"AnnotatedElement", "GenericDeclaration", "TypeDescriptor", "OfField"}
)


def may_take(overload: Symbol, given: Sequence[str]) -> bool:
    """Return whether each argument may convert to its parameter's type. An unknown type is empty."""
    asked = parameter_types(overload)
    if is_variadic(overload):
        asked = asked[:-1] + [asked[-1].removesuffix("...")] * len(given)
    # `null` may stand for the whole array of a variadic parameter.
    return all(map(_may_convert, given, asked)) or (is_variadic(overload) and given[-1] == NULL)


def beats(rival: Symbol, overload: Symbol, given: Sequence[str]) -> bool:
    """Return whether a rival suits each argument at least as well as an overload, and is not its like."""
    better, worse = parameter_types(rival), parameter_types(overload)
    if len(better) != len(given) or is_variadic(rival) or better == worse:
        return False
    return all(map(_is_as_good, given, better, [""] * len(given) if is_variadic(overload) else worse))


def _may_convert(given: str, asked: str) -> bool:
    if not given or given == asked or asked in _GENERAL or is_type_variable(asked):
        return True
    if given == NULL:
        return asked not in _BOXES
    if given in _PREFERRED:
        return asked in _PREFERRED[_UNBOXED.get(given, given)]
    return asked not in _PREFERRED


def _is_as_good(given: str, asked: str, other: str) -> bool:
    if asked == other:
        return not is_type_variable(asked)  # Two variables of one name may have different bounds.
    order = _PREFERRED.get(given, (given,))
    return asked in order and other not in order[: order.index(asked)]
