"""Comparing the files of a checkout or a branch with its snapshot, without reading them."""

import os
from dataclasses import dataclass, field

from codetray.contract.errors import Code, CodetrayError
from codetray.indexing.context import IndexContext
from codetray.indexing.stamps import stamp
from codetray.repos import git
from codetray.repos.folders import is_available
from codetray.repos.listing import FileEntry, Files
from codetray.repos.region import EVERYTHING, Region
from codetray.storage import snapshots
from codetray.storage.snapshots import FileState


@dataclass
class ScanResult:
    """`head` is looked up only for the whole tree. `links` gives each link's target."""

    tree: Files
    head: git.Head | None
    unchanged: dict[str, FileState] = field(default_factory=dict)
    changed: list[FileEntry] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # Tracked by git, but deleted.
    links: dict[str, str] = field(default_factory=dict)


def scan(job: IndexContext, region: Region = EVERYTHING) -> ScanResult:
    require_folder(job)
    files = job.files()
    found = ScanResult(files, files.head() if region.whole else None)
    known: dict[str, FileState] = {}
    with job.resources.database.read() as db:
        for path in region.paths:
            known |= snapshots.file_states(db, job.snapshot_id, path)
    for path in files.paths(region):
        job.check()
        if (entry := found.tree.entry(path)) is None:
            found.absent.append(path)
            continue
        state = known.pop(entry.path, None)
        outdated = state is not None and state.content_id is not None and state.parsed_at < job.redo_before
        if state is None or outdated or state.stamp != stamp(job, found.tree, entry):
            found.changed.append(entry)
        else:
            found.unchanged[entry.path] = state
        if entry.target is not None:
            found.links[entry.path] = entry.target
    found.removed = list(known)
    require_folder(job)  # A drive that was unplugged meanwhile has not lost its files.
    return found


def record(job: IndexContext, found: ScanResult, pending_files: int | None) -> None:
    """Store all that a scan says without reading a file."""
    with job.resources.database.write() as db:
        snapshots.ensure(db, job.place)
        snapshots.remove_files(db, job.snapshot_id, found.removed)
        if job.place.ref is not None:  # There is no disk to check its results against.
            snapshots.remove_files(db, job.snapshot_id, (entry.path for entry in found.changed))
        if found.head is not None:
            snapshots.set_head(db, job.snapshot_id, *found.head)
            refusal = found.tree.git_refusal
            snapshots.set_circumstances(db, job.snapshot_id, os.path.ismount(job.root), refusal)
        if pending_files is not None:
            snapshots.set_pending(db, job.snapshot_id, pending_files)


def require_folder(job: IndexContext) -> None:
    snapshot = job.snapshot()
    if not is_available(job.root, snapshot is not None and snapshot.mount_point):
        problem = "is not mounted, or cannot be read" if job.root.exists() else "does not exist"
        raise CodetrayError(Code.REPO_NOT_FOUND, f"Repository path {problem}: {job.root}")
