"""How a request declares its arguments. Each limit is stated once, for the schema and the check alike."""

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from codetray.contract.errors import invalid, too_long

DEFAULT_PROJECT = "default"
MAX_NAME_LENGTH = 255
MAX_PATH_LENGTH = 4096
_PROJECT_ID = "[a-zA-Z0-9_-]+"
_JOB_ID = "[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"
_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}

Validator = Callable[[str, Any], None]


class Argument(NamedTuple):
    """One field of a request, as its annotation describes it."""

    name: str
    kind: type
    required: bool
    schema: dict[str, Any]
    fallback: object
    check: Validator | None

    def validate(self, value: Any) -> None:
        """Refuse a value that is outside the declared choices or range, or that fails the declared check."""
        if "enum" in self.schema:
            check_choice(self.name, value, self.schema["enum"])
        if self.check:
            self.check(self.name, value)
        elif "maximum" in self.schema:
            _check_range(self.name, value, self.schema["minimum"], self.schema["maximum"])


def about(
    description: str, *, fallback: object = None, check: Validator | None = None, **schema: object
) -> Meta:
    """Describe an argument, for its JSON schema and for its command-line option.

    `schema` holds JSON Schema keywords, of which `enum`, and `minimum` with `maximum`, are enforced.
    `check` is given the argument's name and value, and raises for any other fault. `fallback` is the value
    of an argument that neither the call nor its cursor gives.
    """
    return Meta(
        description=description, extra_json_schema=schema, extra={"fallback": fallback, "check": check}
    )


def page_size(default: int, maximum: int) -> Meta:
    """Describe the `limit` argument of a paged request."""
    return about(f"Per page (default {default})", fallback=default, minimum=1, maximum=maximum)


@cache
def arguments_of(kind: type[Struct]) -> dict[str, Argument]:
    """Return a request's arguments by name."""
    arguments = {}
    for field in msgspec.structs.fields(kind):
        annotated = get_origin(field.type) is Annotated
        declared, meta = get_args(field.type) if annotated else (field.type, Meta())
        is_dict = get_origin(declared) is dict
        plain = dict if is_dict else (get_args(declared) or [declared])[0]  # `X | None` is an optional X.
        schema = {"type": json_type(plain), "description": meta.description, **(meta.extra_json_schema or {})}
        if not field.required and field.default is not None:
            schema["default"] = field.default
        extra = meta.extra or {}
        arguments[field.name] = Argument(
            field.name, plain, field.required, schema, extra.get("fallback"), extra.get("check")
        )
    return arguments


def json_type(kind: type) -> str:
    return _JSON_TYPES.get(kind, kind.__name__)


def check_project_id(project_id: str | None) -> None:
    if project_id is None:
        return
    if len(project_id) > MAX_NAME_LENGTH:
        raise invalid("project_id", f"Project ID exceeds maximum length ({MAX_NAME_LENGTH}): {project_id}")
    if not re.fullmatch(_PROJECT_ID, project_id):
        raise invalid("project_id", f"Invalid project_id format: {project_id}")


def check_path(field: str, path: str) -> None:
    """Refuse a path or a glob so long that following it, step by step, would take minutes."""
    if len(path) > MAX_PATH_LENGTH:
        raise too_long(field, len(path), MAX_PATH_LENGTH)


def check_choice(field: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        error = invalid(field, f"Invalid {field} value: {value}")
        error.details["choices"] = list(choices)
        raise error


def _check_job_id(field: str, job_id: str) -> None:
    if not re.fullmatch(_JOB_ID, job_id):
        raise invalid(field, f"Invalid job_id format: {job_id}")


def _check_range(field: str, value: int, minimum: int, maximum: int) -> None:
    if minimum <= value <= maximum:
        return
    if field == "limit":  # The requirements fix these two messages.
        bound = f"at least {minimum}" if value < minimum else f"at most {maximum}"
        raise invalid(field, f"Limit must be {bound}: {value}")
    name = field if "_" in field else field.capitalize()
    raise invalid(field, f"{name} must be from {minimum} to {maximum}: {value}")


ProjectId = Annotated[
    str | None,
    about(
        "Project workspace",
        check=lambda _, project_id: check_project_id(project_id),
        minLength=1,
        maxLength=MAX_NAME_LENGTH,
        pattern=f"^{_PROJECT_ID}$",
    ),
]
CursorText = Annotated[str | None, about("The cursor that the last page gave; works alone")]
Repo = Annotated[
    str | None, about("Repository name, or any absolute path inside it or a worktree", check=check_path)
]
Branch = Annotated[str | None, about("Branch, tag or commit (default: the files on disk)")]
JobId = Annotated[str, about("Job identifier", check=_check_job_id, format="uuid", pattern=f"^{_JOB_ID}$")]
