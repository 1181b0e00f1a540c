"""Requests as JSON: their schemas, and reading them from untrusted arguments."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

import msgspec

from codetray.contract.base import Request
from codetray.contract.errors import invalid

AnyRequest = TypeVar("AnyRequest", bound=Request[Any])

_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}


class _Argument(NamedTuple):
    kind: type
    required: bool
    schema: dict[str, Any]


def read_request(kind: type[AnyRequest], arguments: Mapping[str, Any]) -> AnyRequest:
    """Build a request, or say by name which argument is wrong. A null counts as left out."""
    known = _arguments(kind)
    for name in arguments:
        if name not in known:
            raise invalid(_printable(name), _unknown(_printable(name), list(known)))
    values = {}
    for name, argument in known.items():
        if arguments.get(name) is not None:
            values[name] = _read_value(name, arguments[name], argument.kind)
        elif argument.required:
            raise invalid(name, f"Missing required argument: {name}")
    return kind(**values)


def input_schema(kind: type[Request[Any]]) -> dict[str, Any]:
    """A flat schema: several clients refuse unions and references."""
    arguments = _arguments(kind)
    return {
        "type": "object",
        "properties": {name: argument.schema for name, argument in arguments.items()},
        "required": [name for name, argument in arguments.items() if argument.required],
        "additionalProperties": False,
    }


def result_type(kind: type[Request[Any]]) -> Any:
    """The `R` of `class Kind(Query[R])`."""
    return get_args(vars(kind)["__orig_bases__"][0])[0]


@cache
def _arguments(kind: type[Request[Any]]) -> dict[str, _Argument]:
    arguments = {}
    for field in msgspec.structs.fields(kind):
        annotated = get_origin(field.type) is Annotated
        declared, meta = get_args(field.type) if annotated else (field.type, msgspec.Meta())
        is_dict = get_origin(declared) is dict
        plain = dict if is_dict else (get_args(declared) or [declared])[0]  # `X | None` is an optional X.
        schema = {
            "type": _JSON_TYPES[plain],
            "description": meta.description,
            **(meta.extra_json_schema or {}),
        }
        if not field.required and field.default is not None:
            schema["default"] = field.default
        arguments[field.name] = _Argument(plain, field.required, msgspec.to_builtins(schema))
    return arguments


def _read_value(name: str, value: object, kind: type) -> object:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)  # JSON does not tell 10.0 from 10.
    if type(value) is not kind:
        got = _JSON_TYPES.get(type(value), type(value).__name__)
        raise invalid(name, f"Invalid {name}: expected {_JSON_TYPES[kind]}, got {got}")
    if isinstance(value, str) and value != _printable(value):
        raise invalid(name, f"Invalid {name}: it is not valid Unicode text: {_printable(value)}")
    return value


def _unknown(name: str, known: list[str]) -> str:
    if close := get_close_matches(name, known, n=1):
        return f"Unknown argument: {name}. Did you mean {close[0]}?"
    return f"Unknown argument: {name}. Accepted: {', '.join(known) or 'none'}"


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
