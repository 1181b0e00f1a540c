"""Comparing the files of a checkout or a branch with its snapshot, without reading them."""

import time
from dataclasses import dataclass, field

from codetray.contract.errors import Code, CodetrayError
from codetray.indexing.context import IndexContext
from codetray.indexing.stamps import stamp
from codetray.repos import git
from codetray.repos.folders import is_available
from codetray.repos.listing import FileEntry, Files, Tree
from codetray.repos.region import EVERYTHING, Region
from codetray.storage import snapshots
from codetray.storage.snapshots import FileState


@dataclass
class ScanResult:
    """How the files of a region differ from their snapshot.

    `head` is looked up only for the whole tree. `links` gives each link's target. `started_at` is a time of
    `time.monotonic`.
    """

    tree: Files
    region: Region
    head: git.Head | None
    started_at: float = field(default_factory=time.monotonic)
    unchanged: dict[str, FileState] = field(default_factory=dict)
    changed: list[FileEntry] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # Git tracks these, but they are deleted.
    links: dict[str, str] = field(default_factory=dict)


def scan(context: IndexContext, region: Region = EVERYTHING) -> ScanResult:
    """Compare the stamps of the region's files with those that the snapshot holds."""
    require_folder(context)
    files = context.files()
    found = ScanResult(files, region, files.head() if region.whole else None)
    known: dict[str, FileState] = {}
    with context.resources.database.read() as db:
        for path in region.paths:
            known |= snapshots.file_states(db, context.snapshot_id, path)
    for path in files.paths(region):
        context.check()
        if (entry := files.entry(path)) is None:
            found.absent.append(path)
            continue
        state = known.pop(entry.path, None)
        # A skipped file has no time of parsing, so a forced job always reads it again.
        if (
            state is None
            or state.parsed_at < context.redo_before
            or state.stamp != stamp(context, files, entry)
        ):
            found.changed.append(entry)
        else:
            found.unchanged[entry.path] = state
        if entry.target is not None:
            found.links[entry.path] = entry.target
    if isinstance(files, Tree):
        files.selector.confirm_gone(known)
    unlisted = Region(files.unlisted)
    found.removed = [path for path in known if not unlisted.holds(path)]
    require_folder(context)  # A drive that was unplugged meanwhile has not lost its files.
    return found


def require_folder(context: IndexContext) -> None:
    """Raise `REPO_NOT_FOUND` if the folder is missing, or its drive is not mounted."""
    snapshot = context.snapshot()
    if not is_available(context.root, snapshot is not None and snapshot.mount_point):
        problem = "is not mounted, or cannot be read" if context.root.exists() else "does not exist"
        raise CodetrayError(Code.REPO_NOT_FOUND, f"Repository path {problem}: {context.root}")
