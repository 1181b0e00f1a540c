"""Architecture rules, and the views that document them."""

from typing import Annotated, ClassVar, Literal, get_args

from msgspec import UNSET, UnsetType

from codetray.contract.arguments import about, check_path, page_size
from codetray.contract.base import Data, Query
from codetray.contract.jobs import SkippedFile
from codetray.contract.questions import IndexResult, Paged
from codetray.contract.repos import IndexState

ROOT_FILE = ".code-moniker.toml"
FRAGMENT_FILE = "code-moniker.fragment.toml"
INLINE_FILE = "(inline)"  # This stands for the file of rules that are given with a command or a call.
DEFAULT_TABLE = "refs"

Severity = Literal["error", "warn"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
MAX_PAGE = 500
# A check goes through every file. This is still less than the 30 s after which some clients give up.
CHECK_SECONDS = 20

_Limit = Annotated[int | None, page_size(20, MAX_PAGE)]


class Location(Data, frozen=True):
    name: str
    file_path: str
    line: int | None


class Violation(Data, frozen=True):
    """One place that breaks a rule.

    A violation by a whole file has no `line`. `related` are the other places that take part in it, and
    `cycle` has the files of an import cycle, ending where it starts. A `default` rule's violation has its
    language in its `rule_id`, and is `declared_as` that rule.
    """

    rule_id: str
    severity: Severity
    file_path: str
    line: int | None
    end_line: int | None
    message: str
    rationale: str | None
    related: tuple[Location, ...] = ()
    cycle: tuple[str, ...] = ()
    declared_as: str | None = None

    @property
    def declared_id(self) -> str:
        """The id that its rule has in a report's `rules`."""
        return self.declared_as or self.rule_id


class RuleStatus(Data, frozen=True):
    """Whether a rule holds.

    A `broken` rule has a problem and does not run. An `unchecked` one was only listed, or has no violations
    in a check that did not see every file. An `inconclusive` one searched for a path and could not tell.

    `subjects` is how many things it was checked on, and `applied` how many of those met its condition, which
    is the part before `=>`. Both are None for a rule that did not run.
    """

    rule_id: str
    severity: Severity
    status: Literal["holds", "violated", "broken", "unchecked", "inconclusive", "missing"]
    violations: int = 0
    file_path: str | None = None
    line: int | None = None
    expr: str | None = None
    rationale: str | None = None
    subjects: int | None = None
    applied: int | None = None


class Problem(Data, frozen=True):
    """A mistake in a rule file. After an `error`, what it concerns is left out and the rest still runs."""

    severity: Severity
    file_path: str
    line: int
    message: str
    suggestion: str | None = None
    rule_id: str | None = None


class RuleReport(IndexResult, frozen=True, kw_only=True):
    """What a check found. `errors` and `warnings` count the violations of all pages.

    `old_violations` counts those that were left out because the base had them, if there was a base.
    """

    violations: tuple[Violation, ...]
    rules: tuple[RuleStatus, ...]
    problems: tuple[Problem, ...]
    errors: int = 0
    warnings: int = 0
    files_checked: int = 0
    unreadable: tuple[SkippedFile, ...] = ()
    is_listing: bool = False
    old_violations: int | UnsetType = UNSET
    index: IndexState | None = None  # type: ignore[assignment]  # A check with no host uses no index.


class CheckRules(Paged[RuleReport], frozen=True):
    budget_seconds: ClassVar[float] = CHECK_SECONDS

    action: Annotated[str | None, about("Default: run", fallback="run", enum=("run", "list"))] = None
    path: Annotated[str | None, about("File, folder or glob", check=check_path)] = None
    profile: Annotated[str | None, about("Profile name")] = None
    rule: Annotated[str | None, about("Rule id")] = None
    severity: Annotated[str | None, about("Only these rules", enum=SEVERITIES)] = None
    expr: Annotated[str | None, about("A rule to try in place of the repository's")] = None
    table: Annotated[
        str | None,
        about("What expr is about: refs (default), python.class, shape.callable...", fallback=DEFAULT_TABLE),
    ] = None
    limit: _Limit = None


class CheckFolder(Query[RuleReport], frozen=True):
    """Asks for the whole report on the files now in `directory`.

    The host refuses unless it has just those files indexed, and can check them all in time.
    """

    budget_seconds: ClassVar[float] = CHECK_SECONDS

    directory: str
    path: str | None = None
    profile: str | None = None
    rule: str | None = None
    severity: str | None = None
    expr: str | None = None
    table: str | None = None


class CheckOptions(Data, frozen=True):
    """What only a check with no host can do. `rules_file` and `files` are absolute."""

    branch: str | None = None
    base: str | None = None
    rules_file: str | None = None
    inline_rules: tuple[str, ...] = ()
    files: tuple[str, ...] = ()


class RuleWording(Data, frozen=True):
    """A rule as it is written."""

    rule_id: str
    severity: Severity
    expr: str
    message: str | None
    rationale: str | None


class CheckedFolder(Data, frozen=True):
    """The report of a check with no host, and what else a code host needs in order to show it.

    `prefix` leads from the top of the git repository to the folder. `texts` has the files with violations.
    """

    report: RuleReport
    rules: tuple[RuleWording, ...]
    prefix: str
    texts: dict[str, str]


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
    """A part of the code, with what it owns and forbids. `missing` are the selectors that find nothing."""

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
    """A trap in the code. `check` is a command for the reader, which Codetray never runs."""

    id: str
    rationale: str | None
    check: str | None
    rules: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    missing: tuple[str, ...]


class View(Data, frozen=True):
    """A description of one area's architecture. In a list of views, the fields after `intent` are empty."""

    id: str
    title: str | None
    file_path: str
    scope: str
    intent: str | None
    summary: str | None = None
    rules: tuple[RuleStatus, ...] = ()
    boundaries: tuple[Boundary, ...] = ()
    gotchas: tuple[Gotcha, ...] = ()


class Views(IndexResult, frozen=True):
    """A page of views when they are listed, or of one view's boundaries and gotchas when it is read."""

    views: tuple[View, ...]
    problems: tuple[Problem, ...]
    is_listing: bool = False


class ReadView(Paged[Views], frozen=True):
    budget_seconds: ClassVar[float] = CHECK_SECONDS  # It tells whether each rule holds, which takes a check.

    view: Annotated[str | None, about("The view's id; omit it to list them")] = None
    moniker_format: Annotated[
        str | None,
        about("How to show monikers (default none)", fallback="none", enum=("none", "uri", "compact")),
    ] = None
    include_code: Annotated[bool | None, about("Add the evidence's source", fallback=False)] = None
    context_lines: Annotated[
        int | None, about("Lines around evidence (default 2)", fallback=2, minimum=0, maximum=20)
    ] = None
    limit: _Limit = None
