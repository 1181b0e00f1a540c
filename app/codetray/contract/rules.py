"""Architecture rules, and the views that document them."""

from typing import Annotated, Literal, get_args

from codetray.contract.arguments import (
    Cursor,
    ProjectId,
    about,
    check_choice,
    check_limit,
    check_project_id,
)
from codetray.contract.base import Data, Query
from codetray.contract.errors import invalid
from codetray.contract.jobs import SkippedFile
from codetray.contract.repos import IndexState

ROOT_FILE = ".code-moniker.toml"
FRAGMENT_FILE = "code-moniker.fragment.toml"

Severity = Literal["error", "warn"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
ACTIONS = ("run", "list")
MONIKER_FORMATS = ("none", "uri", "compact")
DEFAULT_PAGE = 20
MAX_PAGE = 500
DEFAULT_CONTEXT_LINES = 2
MAX_CONTEXT_LINES = 20

# Every agent reads every schema, and other tools already say these at length.
Repo = Annotated[str | None, about("Name or path")]
Branch = Annotated[str | None, about("Default: the checkout")]
Limit = Annotated[int | None, about(f"Default: {DEFAULT_PAGE}", minimum=1, maximum=MAX_PAGE)]


class Location(Data, frozen=True):
    name: str
    file_path: str
    line: int | None


class Violation(Data, frozen=True):
    """A violation by a whole file has no `line`. `related` are the other places that take part in it."""

    rule_id: str
    severity: Severity
    file_path: str
    line: int | None
    end_line: int | None
    message: str
    rationale: str | None
    related: tuple[Location, ...] = ()


class RuleStatus(Data, frozen=True):
    """A `broken` rule has a problem and does not run. One that was only listed is `unchecked`."""

    rule_id: str
    severity: Severity
    status: Literal["holds", "violated", "broken", "unchecked", "missing"]
    violations: int = 0
    file_path: str | None = None
    line: int | None = None
    expr: str | None = None
    rationale: str | None = None


class Problem(Data, frozen=True):
    """A mistake in a rule file. After an `error`, what it concerns is left out and the rest still runs."""

    severity: Severity
    file_path: str
    line: int
    message: str
    suggestion: str | None = None
    rule_id: str | None = None


class RuleReport(Data, frozen=True):
    """`errors` and `warnings` count the violations of all pages. `index` is None if none was used."""

    violations: tuple[Violation, ...]
    rules: tuple[RuleStatus, ...]
    problems: tuple[Problem, ...]
    errors: int = 0
    warnings: int = 0
    files_checked: int = 0
    unreadable: tuple[SkippedFile, ...] = ()
    next_cursor: str | None = None
    index: IndexState | None = None
    notices: tuple[str, ...] = ()
    is_listing: bool = False


class CheckRules(Query[RuleReport], frozen=True):
    action: Annotated[str | None, about("Default: run", enum=ACTIONS)] = None
    path: Annotated[str | None, about("File, folder or glob")] = None
    profile: Annotated[str | None, about("Profile name")] = None
    rule: Annotated[str | None, about("Rule id")] = None
    severity: Annotated[str | None, about("Only these rules", enum=SEVERITIES)] = None
    repo: Repo = None
    branch: Branch = None
    project_id: ProjectId = None
    limit: Limit = None
    cursor: Cursor = None

    def __post_init__(self) -> None:
        check_choice("action", self.action, ACTIONS)
        check_choice("severity", self.severity, SEVERITIES)
        check_project_id(self.project_id)
        if self.limit is not None:
            check_limit(self.limit, MAX_PAGE)


class CheckFolder(Query[RuleReport], frozen=True):
    """The whole report on the files now in `directory`. The host refuses unless it has just those indexed."""

    directory: str
    path: str | None = None
    profile: str | None = None
    rule: str | None = None
    severity: str | None = None


class Evidence(Data, frozen=True):
    """A definition that a selector finds. The lines include those around it."""

    selector: str
    kind: str
    name: str
    file_path: str
    start_line: int
    end_line: int
    moniker: str | None = None
    code: str | None = None


class Boundary(Data, frozen=True):
    """`missing` are the selectors that find nothing."""

    id: str
    owns: tuple[str, ...]
    forbids: tuple[str, ...]
    enforcement: Literal["enforced_by_rules", "advisory"]
    rationale: str | None
    rules: tuple[str, ...]
    forbid_rules: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    missing: tuple[str, ...]


class Gotcha(Data, frozen=True):
    """`check` is a command for the reader. Codetray never runs it."""

    id: str
    rationale: str | None
    check: str | None
    rules: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    missing: tuple[str, ...]


class View(Data, frozen=True):
    """In a list of views, each ends with `intent`."""

    id: str
    title: str | None
    file_path: str
    scope: str
    intent: str | None
    summary: str | None = None
    rules: tuple[RuleStatus, ...] = ()
    boundaries: tuple[Boundary, ...] = ()
    gotchas: tuple[Gotcha, ...] = ()


class Views(Data, frozen=True):
    """A page holds views when they are listed, and boundaries and gotchas when one is read."""

    views: tuple[View, ...]
    problems: tuple[Problem, ...]
    next_cursor: str | None
    index: IndexState
    notices: tuple[str, ...] = ()
    is_listing: bool = False


class ReadView(Query[Views], frozen=True):
    view: Annotated[str | None, about("Id; omit to list them")] = None
    moniker_format: Annotated[str | None, about("Default: none", enum=MONIKER_FORMATS)] = None
    include_code: Annotated[bool | None, about("Add source")] = None
    context_lines: Annotated[int | None, about(f"Default: {DEFAULT_CONTEXT_LINES}")] = None
    repo: Repo = None
    branch: Branch = None
    project_id: ProjectId = None
    limit: Limit = None
    cursor: Cursor = None

    def __post_init__(self) -> None:
        check_choice("moniker_format", self.moniker_format, MONIKER_FORMATS)
        if self.context_lines is not None and not 0 <= self.context_lines <= MAX_CONTEXT_LINES:
            message = f"context_lines must be from 0 to {MAX_CONTEXT_LINES}: {self.context_lines}"
            raise invalid("context_lines", message)
        check_project_id(self.project_id)
        if self.limit is not None:
            check_limit(self.limit, MAX_PAGE)
