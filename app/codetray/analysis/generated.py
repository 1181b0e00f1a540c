"""Telling the files that a tool wrote, by `.gitattributes`, by their names and by their opening comments."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from pathspec import GitIgnoreSpec

from codetray.analysis.arrays import Indices, Mask
from codetray.analysis.headers import HEADER_BYTES, says_generated
from codetray.analysis.roles import Role, role_of
from codetray.analysis.segments.files import Segment
from codetray.analysis.sources import StoredFiles
from codetray.repos.ignore import is_pattern
from codetray.repos.names import printable
from codetray.storage import contents
from codetray.storage.snapshots import IndexedFile

_ATTRIBUTES_FILE = ".gitattributes"
_NESTED = f"/{_ATTRIBUTES_FILE}"
_ATTRIBUTE = re.compile(
    r'(?m)^[ \t]*(?:"([^"\n]+)"|([^\s#!]\S*))[ \t](?:.*[ \t])?([-!]?)linguist-generated(=\S*|(?!\S))'
)


class GeneratedFiles:
    """Which files are generated. A header is read only if no segment or `older` knows it."""

    def __init__(
        self, stored: StoredFiles, segments: Sequence[Segment], older: "GeneratedFiles | None"
    ) -> None:
        self._stored = stored
        known = older._has_header.copy() if older else {}
        for texts in (one.texts for one in segments):
            known.update(zip(texts.content_ids.tolist(), texts.says_generated.tolist(), strict=True))
        self._has_header: dict[int, bool] = {
            one: known[one] for one in stored.contents.ids.tolist() if one in known
        }
        # As in git, a deeper file overrides one above it, and a later line an earlier one.
        paths = [path for path in stored.by_path if path.endswith(_NESTED) or path == _ATTRIBUTES_FILE]
        every = (
            (path.removesuffix(_ATTRIBUTES_FILE), _Attributes(stored.text(path) or ""))
            for path in sorted(paths, key=len, reverse=True)
        )
        self._attributes = [(folder, attributes) for folder, attributes in every if attributes.lines]

    def size(self) -> int:
        return 100 * len(self._has_header)

    def role_of(self, file: IndexedFile, *, may_have_header: bool = True) -> Role:
        """Return a file's role, which for code and data depends on more than its path."""
        role = role_of(file.path, file.language)
        if role not in (Role.CODE, Role.DATA, Role.GENERATED):
            return role
        declared = next(self._declared(file.path), None)
        if declared is False:
            return Role.CODE if role is Role.GENERATED else role
        is_generated = declared or role is Role.GENERATED or (may_have_header and self._says_so(file))
        return Role.GENERATED if is_generated else role

    def roles_of(self, files: Sequence[IndexedFile], may_have_header: Mask) -> Indices:
        """Return the role of each of many files, most of which go by their paths alone."""
        roles = np.array([role_of(one.path, one.language) for one in files], np.intp)
        folders = tuple(folder for folder, _ in self._attributes)
        is_declared = np.array([one.path.startswith(folders) for one in files], bool) if folders else False
        for at in np.flatnonzero(may_have_header | is_declared).tolist():
            roles[at] = self.role_of(files[at], may_have_header=bool(may_have_header[at]))
        return roles

    def _declared(self, path: str) -> Iterator[bool | None]:
        for folder, attributes in self._attributes:
            if path.startswith(folder):
                yield from attributes.of(path.removeprefix(folder))

    def _says_so(self, file: IndexedFile) -> bool:
        if file.content_id not in self._has_header:
            with self._stored.read() as db:
                start = contents.text(db, file.content_id, HEADER_BYTES)
            self._has_header[file.content_id] = says_generated(start)
        return self._has_header[file.content_id]


class _Attributes:
    """The lines of one `.gitattributes` that set or unset `linguist-generated`, the last one first."""

    def __init__(self, text: str) -> None:
        self.lines = [
            (_spec(quoted or bare), None if sign == "!" else not sign and value != "=false")
            for quoted, bare, sign, value in reversed(_ATTRIBUTE.findall(text))
            if is_pattern(quoted or bare)
        ]

    def of(self, path: str) -> Iterator[bool | None]:
        """Yield what each line that matches a path says. None is for `!`, which leaves the matter open."""
        return (says for spec, says in self.lines if spec.match_file(printable(path)))


def _spec(pattern: str) -> GitIgnoreSpec:
    # With Python's own regular expressions, a pattern with many stars can take forever.
    return GitIgnoreSpec.from_lines([pattern], backend="re2")
