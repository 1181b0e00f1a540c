"""The filters of a search, over all the repositories that it covers."""

from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np

from codetray.analysis.arrays import Indices, Mask
from codetray.analysis.groups import SnapshotGroup
from codetray.analysis.scopes import Scope, scope_by_path
from codetray.analysis.selection import FileSelection
from codetray.analysis.snapshot import Snapshot
from codetray.contract.errors import invalid
from codetray.contract.search import SearchCode
from codetray.languages.registry import language_names, languages_named
from codetray.repos.reading import GENERATED, is_generated
from codetray.search.matchers import MatchedFile
from codetray.search.notices import SearchNotices
from codetray.search.skipped import skipped_texts
from codetray.storage.snapshots import IndexedFile


class SearchFilter:
    """A search's `path`, `exclude`, `scope` and `language`. It remembers whether any file has passed them."""

    def __init__(self, snapshots: Sequence[Snapshot], request: SearchCode) -> None:
        self.has_scope = request.scope not in (None, "all")
        self._snapshots = snapshots
        self._request = request
        self._selection = cache(lambda snapshot: FileSelection(snapshot, request, request.language))
        self._has_files = self._has_allowed_files = False

    def mask(self, snapshot: Snapshot, files: Sequence[IndexedFile]) -> Mask:
        """Return which of the files may hold lines that are wanted, as far as their paths tell."""
        allowed = np.ones(len(files), bool)
        if (selection := self._selection(snapshot)).is_narrowed:
            allowed = np.fromiter(
                (selection.admits(one.path, one.language) for one in files), bool, len(files)
            )
        self._has_files |= bool(files)
        self._has_allowed_files |= bool(allowed.any())
        return allowed

    def mask_of_group(self, group: SnapshotGroup) -> Mask:
        """Return the `mask` of the files in a group's search index."""
        if not self._selection(group.first).is_narrowed:
            return self.mask(group.first, group.index.files)
        return np.concatenate([self.mask(one, one.stored.with_chunks) for one in group.snapshots])

    def admitted_among(self, snapshot: Snapshot, numbers: Indices) -> Indices:
        """Return those of a snapshot's files that may hold lines that are wanted, given by their numbers."""
        files, selection = snapshot.stored.files, self._selection(snapshot)
        if selection.is_narrowed:
            numbers = numbers[self.mask(snapshot, [files[number] for number in numbers.tolist()])]
        self._has_files |= bool(files)
        self._has_allowed_files = self._has_allowed_files or (bool(files) and not selection.is_empty)
        return numbers

    def skipped_files(self, snapshot: Snapshot) -> list[IndexedFile]:
        files = skipped_texts(snapshot)
        if self.has_scope:
            # Nothing but its path and why it was skipped is known of such a file.
            reasons, scope = snapshot.skipped(), self._request.scope
            files = [
                one
                for one in files
                if scope_by_path(one.path, one.language) == scope
                and not (scope == Scope.SOURCE and reasons.get(one.path) == GENERATED)
            ]
        return list(compress(files, self.mask(snapshot, files).tolist()))

    def keeps(self, snapshot: Snapshot, file: IndexedFile, line: int) -> bool:
        """Return whether a line of an admitted, indexed file is in the scope. This may run out of time."""
        return not self.has_scope or self._selection(snapshot).keeps(file.path, line)

    def keeps_skipped(self, matched: MatchedFile) -> bool:
        """Return whether a skipped file is in the scope. One that was too large to read may be generated."""
        return self._request.scope != Scope.SOURCE or not is_generated(
            matched.file.path, matched.text.decode()
        )

    def explain_if_empty(self, notices: SearchNotices) -> None:
        """Once the search is over, say so if the filters left it no file."""
        if self._has_allowed_files or not self._has_files:
            return
        request = self._request
        every = {
            "path": request.path,
            "language": request.language,
            "scope": request.scope if self.has_scope else None,
            "exclude": request.exclude,
        }
        given = {name: value for name, value in every.items() if value}
        if given.keys() == {"language"} and not languages_named(given["language"]):
            message = f"Unknown language: {request.language}. No indexed file has that extension either."
            error = invalid("language", message)
            error.details["choices"] = language_names()
            raise error
        # A ranked search has not looked at the skipped files yet.
        notices.empty_filter(given, has_skipped=any(map(self.skipped_files, self._snapshots)))
