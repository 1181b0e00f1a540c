"""Takes apart the declarators of C and C++, such as the `(*handlers[4])(int)` of a declaration."""

import re
from functools import lru_cache

from msgspec import Struct
from tree_sitter import Node

from codetray.languages.common.typed_walker import parts
from codetray.languages.spec import word_set

_WRAPPERS = frozenset(
    f"{prefix}{kind}_declarator"
    for prefix in ("", "abstract_")
    for kind in ("pointer", "array", "function", "parenthesized", "reference", "attributed", "variadic")
)
_NAMES = word_set(
    """identifier field_identifier type_identifier primitive_type qualified_identifier destructor_name
    operator_name operator_cast template_function template_method structured_binding_declarator"""
)
_NO_PART_OF_TYPE = re.compile(r"\w*\s*::|\b(?:struct|class|union|enum|typename)\b|[^\w*&]")
_MAX_TYPE_BYTES = 400


class Declarator(Struct, frozen=True, gc=False):
    """What a declarator says of the name in it."""

    name: Node | None
    function: Node | None  # The part with its parameters, if the name is a function's.
    value: Node | None
    indirection: str  # A `*` for each pointer or array, and a `&` for a reference.
    is_function_pointer: bool
    rest: list[Node]  # The sizes of its arrays, and the parameters of any other function in it.


def take_apart(node: Node | None) -> Declarator:
    function = value = None
    indirection, is_function_pointer = "", False
    rest: list[Node] = []
    if node is not None and node.type == "init_declarator":
        value = node.child_by_field_name("value")
        node = node.child_by_field_name("declarator")
    while node is not None and (kind := node.type) in _WRAPPERS:
        inner: Node | None = node.child_by_field_name("declarator") or next(
            (one for one in node.named_children if one.type in _WRAPPERS or one.type in _NAMES), None
        )
        if kind.endswith(("pointer_declarator", "array_declarator", "reference_declarator")):
            indirection += "&" * (1 + ((node.text or b"")[:2] == b"&&")) if "reference" in kind else "*"
            if function is not None:
                rest += filter(None, [function.child_by_field_name("parameters")])
                function, is_function_pointer = None, True
            if size := node.child_by_field_name("size"):
                rest.append(size)
                inner = node.child_by_field_name("declarator")
        elif kind.endswith("function_declarator"):
            function = node
        node = inner
    name = node if node is not None and node.type in _NAMES and not node.is_missing else None
    return Declarator(name, function, value, indirection, is_function_pointer, rest)


def signature_of(parameters: Node | None) -> str:
    """Return a function's parameter types, spelled alike wherever it is declared."""
    types = [_parameter_type(one) for one in parts(parameters) if not one.is_error]
    if parameters is not None and any(one.type == "..." for one in parameters.children):
        types.append("...")
    return f"({','.join(types)})" if types != ["void"] else "()"


def _parameter_type(parameter: Node) -> str:
    if parameter.type.startswith("variadic"):
        return "..."
    kind = parameter.child_by_field_name("type")
    written = _bare_type((kind.text or b"")[:_MAX_TYPE_BYTES]) if kind else ""
    indirection = take_apart(parameter.child_by_field_name("declarator")).indirection
    is_constant = indirection and any(one.type == "type_qualifier" for one in parameter.named_children)
    default = "=" * (parameter.type == "optional_parameter_declaration")
    return f"{'+' * bool(is_constant)}{written}{indirection}{default}"


@lru_cache(maxsize=4096)
def _bare_type(written: bytes) -> str:
    # The arguments stay, since they tell overloads apart, but qualifiers are written in one place only.
    return _NO_PART_OF_TYPE.sub("", written.decode(errors="replace"))
