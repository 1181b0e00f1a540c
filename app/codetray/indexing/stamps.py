"""Stamps: hashes that tell whether a file has to be read or parsed again."""

from functools import cache

import mmh3

from codetray.indexing.context import IndexContext
from codetray.indexing.extract import EXTRACTOR_VERSION
from codetray.languages.registry import possible_languages, raised_versions
from codetray.repos.listing import FileEntry, Files

# A stamp that matches nothing, so the file is read again next time.
UNSURE = 0

_versions = cache(raised_versions)


def stamp(context: IndexContext, tree: Files, entry: FileEntry) -> int:
    """Return a hash of everything that decides what a file is indexed as, short of reading it.

    A script or a header may be in several languages, so its stamp has the versions of them all. When one of
    those is raised the file is read again, but it is parsed again only if that language is its own.
    """
    size_limit = context.resources.settings.max_file_size_kb
    override = tree.overrides.ignores(entry.path) is False and (True, tree.overrides.names(entry.path))
    facts = (
        entry.version,
        entry.problem,
        entry.size > size_limit * 1024 and size_limit,
        override,
        EXTRACTOR_VERSION,
        *_versions(possible_languages(entry.path)),
    )
    return mmh3.hash64(repr(facts))[0]


def digest(context: IndexContext, tree: Files, entry: FileEntry, blob: str) -> int:
    """Return a stamp that goes by the file's bytes rather than its times."""
    return stamp(context, tree, entry._replace(version=(blob,)))


def stamp_after_reading(context: IndexContext, tree: Files, entry: FileEntry) -> int:
    """Return the stamp to store with a file that is read now, or `UNSURE` if it has only just changed."""
    return UNSURE if entry.is_too_young else stamp(context, tree, entry)
