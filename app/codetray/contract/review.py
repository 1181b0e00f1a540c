"""The review of a change: what it touches, what it breaks, and which tests to run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, UnsetType

from codetray.contract.arguments import about
from codetray.contract.base import Data, R
from codetray.contract.questions import IndexResult, Scoped
from codetray.contract.rule_text import location_text, violation_text
from codetray.contract.rules import CHECK_SECONDS, Violation
from codetray.contract.symbols import Confidence, Mention

ChangeKind = Literal["added", "removed", "renamed", "moved", "signature", "body"]


class Change(Data, frozen=True, omit_defaults=True):
    """A definition that changed. A change to a whole file has the file's name as its `symbol`.

    What was removed has no `line`. `was` is the earlier name, place or signature.
    """

    symbol: str
    file_path: str
    change: ChangeKind
    line: int | None = None
    was: str | None = None


class AffectedUse(Data, frozen=True, omit_defaults=True):
    """A line outside the change, where the definition `source` uses the changed definition `target`."""

    file_path: str
    line: int
    source: str
    target: str
    confidence: Confidence = "certain"


class BrokenReference(Data, frozen=True):
    file_path: str
    line: int
    reason: str


class SuggestedTest(Data, frozen=True):
    file_path: str
    reason: str


class Patch(Data, frozen=True):
    """The changed lines of one source file, as the hunks of a unified diff."""

    file_path: str
    hunks: str


class Review(IndexResult, frozen=True):
    """What a change does. `base` is the commit that it was compared with, if there is one before it."""

    broken: tuple[BrokenReference, ...]
    violations: tuple[Violation, ...]
    changes: tuple[Change, ...] = ()
    affected: tuple[AffectedUse, ...] = ()
    tests: tuple[SuggestedTest, ...] = ()
    base: str | None = None
    change_count: int = 0
    # These lines still spell a name that the change took away, in a comment, a string or a document.
    mentions: tuple[Mention, ...] | UnsetType = UNSET
    # Whoever reviews a commit or a branch has not seen it, and gets its messages and its patches too.
    commits: tuple[str, ...] | UnsetType = UNSET
    patches: tuple[Patch, ...] | UnsetType = UNSET


class Compared(Scoped[R], frozen=True, kw_only=True):
    """A question about how the files differ from an earlier commit. Its feature is given both sides."""

    base: Annotated[str | None, about("Compare with this (default: HEAD; for branch, the main one)")] = None


class ReviewChanges(Compared[Review], frozen=True):
    budget_seconds: ClassVar[float] = CHECK_SECONDS

    only_problems: Annotated[bool | None, about("Give only broken and violations")] = None


def review_text(found: Review) -> str:
    since = f" since {found.base}" if found.base else ""
    if not found.change_count:
        return "Nothing was compared in time." if found.timed_out else f"No changes{since}."
    nothing_broken = [] if found.broken or found.timed_out else [f"No broken references found{found.so_far}."]
    return "\n".join(
        [
            *_section("Commits", found.commits or ()),
            *_section(f"Changes{since}", _changes_text(found.changes)),
            *_section("Broken", _broken_text(found.broken)),
            *nothing_broken,
            *_section(
                "Old names still spelled",
                (f"{one.file_path}:{one.line}  {one.text}" for one in found.mentions or ()),
            ),
            *_section("New violations", map(violation_text, found.violations)),
            *_section("Used outside the change", _affected_text(found.affected)),
            *_section("Tests, likeliest first", (f"{one.file_path} ({one.reason})" for one in found.tests)),
            *(f"--- {one.file_path}\n{one.hunks}" for one in found.patches or ()),
        ]
    )


def _section(title: str, lines: Iterable[str]) -> list[str]:
    indented = [f" {line}" for line in lines]
    return [f"{title}:", *indented] if indented else []


def _changes_text(changes: Sequence[Change]) -> Iterator[str]:
    for path, in_file in groupby(changes, lambda one: one.file_path):
        yield f"{path}: {'; '.join(map(_change_text, in_file))}"


def _change_text(one: Change) -> str:
    is_file = one.line is None and one.symbol == one.file_path.rpartition("/")[2]
    what = f"{one.change} {location_text(one.symbol, one.line)}"
    if is_file:
        what = "changed" if one.change == "body" else one.change
    return f"{what} (was {one.was})" if one.was else what


def _broken_text(broken: Sequence[BrokenReference]) -> Iterator[str]:
    for reason, alike in groupby(broken, lambda one: one.reason):
        yield f"{reason}:"
        for path, in_file in groupby(alike, lambda one: one.file_path):
            yield f" {path}:{','.join(str(one.line) for one in in_file)}"


def _affected_text(affected: Sequence[AffectedUse]) -> Iterator[str]:
    for target, uses in groupby(affected, lambda one: one.target):
        yield f"{target}:"
        for path, in_file in groupby(uses, lambda one: one.file_path):
            places = (
                f"{one.line} {one.source}{' (possible)' * (one.confidence == 'possible')}" for one in in_file
            )
            yield f" {path}:{', '.join(places)}"
