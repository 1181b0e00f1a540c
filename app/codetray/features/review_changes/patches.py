"""What a commit or a branch says, and its changed lines, for someone who has not seen them."""

from collections.abc import Sequence
from difflib import unified_diff
from itertools import islice

from codetray.analysis.comparison import SnapshotComparison
from codetray.analysis.scopes import Scope, scope_of_file
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import checkpoint
from codetray.contract.review import Patch
from codetray.repos.differences import subjects
from codetray.repos.names import printable

_MOST_COMMITS = 5
_LONGEST_SUBJECT = 120
_MOST_CHARACTERS = 5000
# Comparing two versions can take time in proportion to the square of the lines between their differences.
_MOST_LINES = 10_000
_MOST_FILES = 30


def commit_subjects(comparison: SnapshotComparison) -> list[str]:
    """Return the first line of each commit's message, newest first, and a mark if there are more."""
    found = subjects(comparison.after.root, comparison.base, comparison.head or "HEAD", _MOST_COMMITS + 1)
    shown = [one[:_LONGEST_SUBJECT] for one in found[:_MOST_COMMITS]]
    return shown + ["(and earlier commits)"] * (len(found) > _MOST_COMMITS)


def source_paths(comparison: SnapshotComparison) -> list[str]:
    """Return the changed source files that are indexed, which no secret is. A deleted one needs no patch."""
    after = comparison.after
    indexed = (path for path in comparison.paths if path in after.stored.by_path)
    return [path for path in indexed if scope_of_file(after, path) is Scope.SOURCE]


def patches(comparison: SnapshotComparison, paths: Sequence[str]) -> list[Patch]:
    """Return the patches of as many of the files as there is room for. Each is whole."""
    found, room = [], _MOST_CHARACTERS
    for path in paths[:_MOST_FILES]:
        checkpoint()
        existed, _ = comparison.paths[path]
        if existed and path not in comparison.before.stored.by_path:
            continue  # Its earlier text is unknown, and it must not pass for a new file.
        old, new = _lines(comparison.before, path) if existed else [], _lines(comparison.after, path)
        if max(len(old), len(new)) <= _MOST_LINES:
            hunks = "\n".join(islice(unified_diff(old, new, n=1, lineterm=""), 2, None))
            if len(hunks) <= room:
                found.append(Patch(printable(path), hunks))
                room -= len(hunks)
    return found


def _lines(snapshot: Snapshot, path: str) -> list[str]:
    """Return a file's lines as a diff counts them. An empty file has none, rather than one that is blank."""
    return snapshot.lines(path) if snapshot.stored.text(path) else []
