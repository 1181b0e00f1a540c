"""Stamps: hashes that tell whether a file has to be read or parsed again."""

import time

import mmh3

from codetray.indexing.context import IndexContext
from codetray.indexing.extract import EXTRACTOR_VERSION
from codetray.repos.listing import FileEntry, Files

# A stamp that matches nothing, so the file is read again next time.
UNSURE = 0
# Some filesystems keep times to 2 s: a file that young could change again and look the same.
_CLOCK_GRAIN = 2.0


def stamp(job: IndexContext, tree: Files, entry: FileEntry) -> int:
    """Stands for everything that decides what a file is indexed as, short of reading it."""
    size_limit = job.resources.settings.max_file_size_kb
    override = tree.overrides.ignores(entry.path) is False and (True, tree.overrides.names(entry.path))
    facts = (
        entry.version,
        entry.problem,
        entry.size > size_limit * 1024 and size_limit,
        override,
        EXTRACTOR_VERSION,
    )
    return mmh3.hash64(repr(facts))[0]


def digest(job: IndexContext, tree: Files, entry: FileEntry, blob: str) -> int:
    """A stamp that goes by the file's bytes rather than its times."""
    return stamp(job, tree, entry._replace(version=(blob,)))


def stamp_after_reading(job: IndexContext, tree: Files, entry: FileEntry) -> int:
    coarse_clock = entry.changed_at % 1 == 0
    young = abs(time.time() - entry.changed_at) < (_CLOCK_GRAIN if coarse_clock else 0.02)
    return UNSURE if young else stamp(job, tree, entry)
