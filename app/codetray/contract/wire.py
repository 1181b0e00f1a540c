"""Requests as JSON: their schemas, and reading them from untrusted arguments."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

import msgspec

from codetray.contract.arguments import arguments_of, json_type
from codetray.contract.base import Request
from codetray.contract.errors import invalid

AnyRequest = TypeVar("AnyRequest", bound=Request[Any])

# Gemini CLI adds this to every tool's schema for its own scheduling, and then passes it on.
_CLIENTS_OWN = ("wait_for_previous",)


def read_tool_call(kind: type[AnyRequest], arguments: Mapping[str, Any]) -> AnyRequest:
    """Build a request from an agent's arguments. An empty string for an optional one counts as left out.

    Some models fill in every argument that way. Other callers mean it: an empty string clears a setting.
    """
    optional = {name for name, argument in arguments_of(kind).items() if not argument.required}
    meant = {
        name: value
        for name, value in arguments.items()
        if name not in _CLIENTS_OWN and not (name in optional and value == "")
    }
    return read_request(kind, meant)


def read_request(kind: type[AnyRequest], arguments: Mapping[str, Any]) -> AnyRequest:
    """Build a request, or say by name which argument is wrong. A null counts as left out."""
    known = arguments_of(kind)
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
    """Return a request's JSON schema. It is flat, because several clients refuse unions and references."""
    arguments = arguments_of(kind)
    return {
        "type": "object",
        "properties": {name: msgspec.to_builtins(argument.schema) for name, argument in arguments.items()},
        "required": [name for name, argument in arguments.items() if argument.required],
        "additionalProperties": False,
    }


def result_type(kind: type[Request[Any]]) -> Any:
    """Return the `R` of `class Kind(Query[R])`."""
    return get_args(vars(kind)["__orig_bases__"][0])[0]


def _read_value(name: str, value: object, kind: type) -> object:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)  # JSON does not tell 10.0 from 10.
    if type(value) is not kind:
        raise invalid(name, f"Invalid {name}: expected {json_type(kind)}, got {json_type(type(value))}")
    if isinstance(value, str) and value != _printable(value):
        raise invalid(name, f"Invalid {name}: it is not valid Unicode text: {_printable(value)}")
    return value


def _unknown(name: str, known: list[str]) -> str:
    if close := get_close_matches(name, known, n=1):
        return f"Unknown argument: {name}. Did you mean {close[0]}?"
    return f"Unknown argument: {name}. Accepted: {', '.join(known) or 'none'}"


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
