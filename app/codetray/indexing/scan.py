"""Comparing the files of a checkout or a branch with its snapshot, without reading them."""

import os
import time
from dataclasses import dataclass, field

import mmh3

from codetray.contract.errors import Code, CodetrayError
from codetray.indexing.context import Pass
from codetray.indexing.extract import EXTRACTOR_VERSION
from codetray.repos import git
from codetray.repos.folders import is_available
from codetray.repos.listing import Entry, Files
from codetray.repos.region import EVERYTHING, Region
from codetray.storage import snapshots
from codetray.storage.snapshots import FileState

# A stamp that matches nothing, so the file is read again next time.
UNSURE = 0
# Some filesystems keep times to 2 s: a file that young could change again and look the same.
_CLOCK_GRAIN = 2.0


@dataclass
class Scan:
    """`head` is looked up only for the whole tree. `links` gives each link's target."""

    tree: Files
    head: git.Head | None
    unchanged: dict[str, FileState] = field(default_factory=dict)
    changed: list[Entry] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # Tracked by git, but deleted.
    links: dict[str, str] = field(default_factory=dict)


def scan(job: Pass, region: Region = EVERYTHING) -> Scan:
    require_folder(job)
    files = job.files()
    found = Scan(files, files.head() if region.whole else None)
    known: dict[str, FileState] = {}
    with job.machinery.database.read() as db:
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


def record(job: Pass, found: Scan, pending_files: int | None) -> None:
    """Store all that a scan says without reading a file."""
    with job.machinery.database.write() as db:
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


def require_folder(job: Pass) -> None:
    snapshot = job.snapshot()
    if not is_available(job.root, snapshot is not None and snapshot.mount_point):
        problem = "is not mounted, or cannot be read" if job.root.exists() else "does not exist"
        raise CodetrayError(Code.REPO_NOT_FOUND, f"Repository path {problem}: {job.root}")


def stamp(job: Pass, tree: Files, entry: Entry) -> int:
    """Stands for everything that decides what a file is indexed as, short of reading it."""
    size_limit = job.machinery.settings.max_file_size_kb
    override = tree.overrides.ignores(entry.path) is False and (True, tree.overrides.names(entry.path))
    facts = (
        entry.version,
        entry.problem,
        entry.size > size_limit * 1024 and size_limit,
        override,
        EXTRACTOR_VERSION,
    )
    return mmh3.hash64(repr(facts))[0]


def digest(job: Pass, tree: Files, entry: Entry, blob: str) -> int:
    """A stamp that goes by the file's bytes rather than its times."""
    return stamp(job, tree, entry._replace(version=(blob,)))


def stamp_after_reading(job: Pass, tree: Files, entry: Entry) -> int:
    coarse_clock = entry.changed_at % 1 == 0
    young = abs(time.time() - entry.changed_at) < (_CLOCK_GRAIN if coarse_clock else 0.02)
    return UNSURE if young else stamp(job, tree, entry)
