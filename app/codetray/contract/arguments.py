"""Rules for arguments that several requests take."""

import re
from typing import Annotated

from msgspec import Meta

from codetray.contract.errors import invalid

DEFAULT_PROJECT = "default"
MAX_NAME_LENGTH = 255

_PROJECT_ID = "[a-zA-Z0-9_-]+"
_JOB_ID = "[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"


def about(description: str, **schema: object) -> Meta:
    """Describe an argument for its schema. The checks below enforce the limits, in the required words."""
    return Meta(description=description, extra_json_schema=schema)


ProjectId = Annotated[
    str | None,
    about("Project workspace", minLength=1, maxLength=MAX_NAME_LENGTH, pattern=f"^{_PROJECT_ID}$"),
]
Cursor = Annotated[str | None, about("next_cursor of the page before; works alone")]
Repo = Annotated[str | None, about("Repository name, or any absolute path inside it or one of its worktrees")]
Branch = Annotated[str | None, about("Branch, tag or commit (default: the checkout, with its edits)")]
JobId = Annotated[str, about("Job identifier", format="uuid", pattern=f"^{_JOB_ID}$")]


def check_project_id(project_id: str | None) -> None:
    if project_id is None:
        return
    if len(project_id) > MAX_NAME_LENGTH:
        raise invalid("project_id", f"Project ID exceeds maximum length ({MAX_NAME_LENGTH}): {project_id}")
    if not re.fullmatch(_PROJECT_ID, project_id):
        raise invalid("project_id", f"Invalid project_id format: {project_id}")


def check_job_id(job_id: str) -> None:
    if not re.fullmatch(_JOB_ID, job_id):
        raise invalid("job_id", f"Invalid job_id format: {job_id}")


def check_limit(limit: int, maximum: int) -> None:
    if limit < 1:
        raise invalid("limit", f"Limit must be at least 1: {limit}")
    if limit > maximum:
        raise invalid("limit", f"Limit must be at most {maximum}: {limit}")


def check_choice(field: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        error = invalid(field, f"Invalid {field} value: {value}")
        error.details["choices"] = list(choices)
        raise error
