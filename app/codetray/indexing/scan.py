"""Comparing the files on disk with a snapshot, without reading them."""

import time
from dataclasses import dataclass, field

import mmh3

from codetray.contract.errors import Code, CodetrayError
from codetray.indexing.context import Pass
from codetray.indexing.extract import EXTRACTOR_VERSION
from codetray.repos import git
from codetray.repos.listing import Entry, Tree
from codetray.storage import snapshots
from codetray.storage.snapshots import FileState

# A stamp that matches nothing, so the file is read again next time.
UNSURE = 0
# Some filesystems keep times to 2 s: a file that young could change again and look the same.
_CLOCK_GRAIN = 2.0


@dataclass
class Scan:
    tree: Tree
    head: git.Head
    unchanged: dict[str, FileState] = field(default_factory=dict)
    changed: list[Entry] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


def scan(job: Pass) -> Scan:
    require_folder(job)
    found = Scan(Tree(job.root), git.head(job.root))
    with job.machinery.database.read() as db:
        known = snapshots.file_states(db, job.snapshot_id)
    for entry in found.tree.entries():
        job.check()
        state = known.pop(entry.path, None)
        outdated = state is not None and state.content_id is not None and state.parsed_at < job.redo_before
        if state is None or outdated or state.stamp != stamp(job, found.tree, entry):
            found.changed.append(entry)
        else:
            found.unchanged[entry.path] = state
    found.removed = list(known)
    require_folder(job)  # A drive that was unplugged meanwhile has not lost its files.
    return found


def require_folder(job: Pass) -> None:
    if not job.root.is_dir():
        raise CodetrayError(Code.REPO_NOT_FOUND, f"Repository path does not exist: {job.root}")


def stamp(job: Pass, tree: Tree, entry: Entry) -> int:
    """Stands for everything that decides what a file is indexed as, short of reading it."""
    size_limit = job.machinery.settings.max_file_size_kb
    override = tree.overrides.ignores(entry.path) is False and (True, tree.overrides.names(entry.path))
    facts = (entry.version, entry.problem, size_limit, override, EXTRACTOR_VERSION)
    return mmh3.hash64(repr(facts))[0]


def stamp_after_reading(job: Pass, tree: Tree, entry: Entry) -> int:
    coarse_clock = entry.changed_at % 1 == 0
    young = abs(time.time() - entry.changed_at) < (_CLOCK_GRAIN if coarse_clock else 0.02)
    return UNSURE if young else stamp(job, tree, entry)
