"""Which files define each name, and which mention it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from codetray.analysis.names import as_listing, names_like
from codetray.analysis.segments.coverage import Coverage
from codetray.analysis.segments.names import NameTable
from codetray.languages.registry import module_name
from codetray.storage.snapshots import IndexedFile
from codetray.system.lazy import lazy_property


class NameIndex:
    """The names in some files. Each is looked up when it is first asked for, since there may be millions."""

    def __init__(self, files: Sequence[IndexedFile], coverage: Coverage[NameTable]) -> None:
        self._files = files
        self._coverage = coverage
        self._parsed = coverage.files_of(lambda table: table.has_facts).tolist()
        self.with_facts = {files[number].path: files[number].content_id for number in self._parsed}
        self._defining: dict[str, list[str]] = {}
        self._mentioning: dict[str, list[str]] = {}

    def __contains__(self, name: object) -> bool:
        """Return whether any file defines a name."""
        return isinstance(name, str) and bool(self.defining(name))

    def defining(self, name: str) -> Sequence[str]:
        """Return in order the paths that define a name. A file also defines its own module."""
        if name not in self._defining:
            numbers = self._coverage.files_of(lambda table: table.defining(name)).tolist()
            self._defining[name] = self._paths(sorted({*numbers, *self._modules.get(name, ())}))
        return self._defining[name]

    def mentioning(self, name: str) -> Sequence[str]:
        """Return in order the paths whose facts hold a name, and rarely one more."""
        if name not in self._mentioning:
            numbers = self._coverage.files_of(lambda table: table.mentioning(name))
            self._mentioning[name] = self._paths(numbers.tolist())
        return self._mentioning[name]

    def like(self, typed: str) -> Iterator[str]:
        """Yield a name, and then the defined names that are like it, the closest first."""
        tables = self._coverage.tables
        return names_like(typed, lambda: chain([self._module_listing], map(NameTable.listing, tables)), self)

    def _paths(self, numbers: Sequence[int]) -> list[str]:
        return [self._files[number].path for number in numbers]

    @lazy_property
    def _modules(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number in self._parsed:
            found[module_name(self._files[number].path, self._files[number].language)].append(number)
        return dict(found)

    @lazy_property
    def _module_listing(self) -> bytes:
        return as_listing(self._modules)
