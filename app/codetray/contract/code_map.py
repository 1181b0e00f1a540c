"""A map of the code for the window: its parts, what each uses, and rules that forbid a use."""

from typing import Literal

from codetray.contract.base import Command, Data
from codetray.contract.host import Done
from codetray.contract.questions import IndexResult, Scoped

MAX_LINES_LISTED = 500

# The paths that one box stands for. A folder's ends with a slash, and the whole repository's is empty.
Members = tuple[str, ...]


class MapBox(Data, frozen=True):
    """A folder, a file, or a group of them. `violations` counts those that are on no arrow."""

    name: str
    kind: Literal["folder", "file", "group"]
    members: Members
    files: int
    lines: int
    violations: int = 0


class MapArrow(Data, frozen=True):
    """So many `files` of one box use another. `source` and `target` are positions in the list of boxes."""

    source: int
    target: int
    files: int
    in_cycle: bool = False
    broken_rules: tuple[str, ...] = ()


class CodeMap(IndexResult, frozen=True):
    """The parts of `members`. The arrows come from `files_read` of its `total_files` source files.

    `outer` is the nearest folder around it that has more code, if there is one.
    """

    members: Members
    outer: Members | None
    boxes: tuple[MapBox, ...]
    arrows: tuple[MapArrow, ...]
    files_read: int
    total_files: int
    has_rule_errors: bool = False  # Some rules could not be checked, so the map cannot mark what breaks them.


class MapCode(Scoped[CodeMap], frozen=True):
    """Asks for the map of what a box holds. After a timeout, asking again gets further.

    Unless it `is_exact`, a folder gives way to one inside it that has nearly all of its code.
    """

    members: Members = ("",)
    is_exact: bool = False


class CodeLine(Data, frozen=True):
    file_path: str
    line: int
    text: str


class ArrowLines(IndexResult, frozen=True):
    """The first few of the `total_count` lines behind an arrow."""

    lines: tuple[CodeLine, ...]
    total_count: int


class ListArrowLines(Scoped[ArrowLines], frozen=True):
    source: Members
    target: Members


class DraftRule(IndexResult, frozen=True):
    """A rule as TOML, and how many lines break it now."""

    text: str
    violations: int


class DraftBan(Scoped[DraftRule], frozen=True):
    """Asks for the rule that forbids an arrow. Nothing is written."""

    source: Members
    target: Members


class AddRule(Command[Done], frozen=True):
    """Appends a rule's text to a repository's rule file. Only a person may send it, never a tool."""

    repo_path: str
    text: str
