"""Putting an overview together, with as much of each part as there is room for."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from codetray.analysis.disk import DiskCheck, Span
from codetray.analysis.symbols import describe, existence_of
from codetray.contract.overview import (
    OVERVIEW_CHARACTERS,
    EntryPoint,
    FolderDependency,
    FolderSummary,
    LanguageSize,
    MainFile,
    Overview,
    ViewTitle,
)
from codetray.contract.symbols import SymbolInfo
from codetray.graph.units import Definition
from codetray.languages.registry import spec_of
from codetray.overview.dependencies import dependencies
from codetray.overview.entry_points import entry_points
from codetray.overview.exports import Exports
from codetray.overview.folders import CodeFolder, in_tree_order, main_folders, other_folders, shown
from codetray.overview.key_symbols import LESSER_WEIGHT, Popularity, by_weight
from codetray.overview.packages import Packages
from codetray.overview.parts import main_parts
from codetray.overview.prose import clipped
from codetray.overview.room import Room, size_of
from codetray.overview.summaries import Summaries, label_of
from codetray.overview.survey import Survey
from codetray.repos.names import printable

T = TypeVar("T")

_MOST_FOLDERS = 14
# A folder with less of the code than this is only named, once there are more than a few.
_LEAST_SHARE = 0.007
# With fewer folders than this, their files say how the code is arranged.
_FEW_FOLDERS = 7
_MOST_ENTRY_POINTS = 8
_FEW_ENTRY_POINTS = 4
_FEWEST_LESSER = 2
_MOST_SYMBOLS = 24
_MOST_DEPENDENCIES = 80
# The links between the main parts get up to this share of the room that the folders leave.
_PARTS_SHARE = 0.45
_TITLE_CHARACTERS = 60
# The service adds the commit, a job's id and perhaps a notice that time ran out, and `omitted` comes last.
_LATER_CHARACTERS = 390
# It adds two more notices if files have changed on disk, which name the repository and one of the files.
_CHANGE_CHARACTERS = 210


class OverviewBuilder:
    """Builds one overview. Each list in turn takes a share of the room that is left."""

    def __init__(self, survey: Survey, packages: Packages, exports: Exports, disk: DiskCheck) -> None:
        self._survey = survey
        self._snapshot = survey.snapshot
        self._packages = packages
        self._exports = exports
        self._disk = disk
        self._popularity = Popularity(survey, exports.definitions)
        self._root = CodeFolder(
            survey.prefix.removesuffix("/"), [*map(self._popularity.weighed, survey.code())]
        )
        self._summaries = Summaries(survey, self._root, self._popularity)
        self._omitted = Counter[str]()

    def build(self) -> Overview:
        survey, root = self._survey, self._root
        # These two look at the disk, and what they find there decides how much room there is.
        all_entries, all_symbols = self._entry_points(), self._key_symbols()
        head = Overview(
            shown(root.path), self._summaries.subject, len(survey.files()), notices=(*survey.notices(),)
        )
        room = Room(OVERVIEW_CHARACTERS - size_of(head) - self._reserved())

        languages = self._take(room, "languages", self._languages(), 0.045, 5)
        views = self._take(room, "views", self._views(), 0.08, 8)
        entries = self._take(room, "entry_points", all_entries, 0.16, _MOST_ENTRY_POINTS)
        listed, folders, more_folders = self._folders(room)
        between, finer = dependencies(survey, main_parts(root, self._packages), listed, more_folders)
        for_parts = min(sum(map(_short_size(), between)), int(room.left * _PARTS_SHARE))
        room.kept = for_parts + sum(map(size_of, between[:1]))
        files = room.take(self._main_files(), 0.28, 12) if len(listed) < _FEW_FOLDERS else ()
        symbols = room.take(map(self._describe, all_symbols), 0.75 if len(listed) < _FEW_FOLDERS else 0.6, 10)
        more_symbols = room.take((printable(one.name) for one in all_symbols[len(symbols) :]), 0.2, 12)
        self._omitted["key_symbols"] = len(self._popularity.used) - len(symbols) - len(more_symbols)
        room.kept = for_parts
        first_links, more_links = self._dependencies(room, between, finer)
        kinds = [one.kind for one in entries]
        return replace(
            head,
            languages=languages,
            folders=folders,
            more_folders=more_folders,
            main_files=files,
            dependencies=first_links,
            more_dependencies=more_links,
            entry_points=tuple(sorted(entries, key=lambda one: kinds.index(one.kind))),
            key_symbols=symbols,
            more_symbols=more_symbols,
            views=views,
            omitted=dict(+self._omitted),
        )

    def _reserved(self) -> int:
        changed = (
            size_of([self._snapshot.name, path]) + _CHANGE_CHARACTERS for _, path in self._disk.changed
        )
        return _LATER_CHARACTERS + size_of(self._snapshot.notices) + max(changed, default=0)

    def _take(self, room: Room, name: str, items: Sequence[T], share: float, most: int) -> tuple[T, ...]:
        taken = room.take(items, share, most)
        self._omitted[name] += len(items) - len(taken)
        return taken

    def _languages(self) -> list[LanguageSize]:
        files, lines = Counter[str](), Counter[str]()
        for one in self._root.files:
            files[one.language] += 1
            lines[one.language] += one.lines
        found = (LanguageSize(name, files[name], number) for name, number in lines.most_common())
        # One style sheet that a tool has written can be longer than the program.
        return sorted(
            found, key=lambda one: -one.lines * (1 if spec_of(one.name).is_parsed else LESSER_WEIGHT)
        )

    def _views(self) -> list[ViewTitle]:
        prefix = self._survey.prefix
        return [
            ViewTitle(one.id, one.title and clipped(one.title, _TITLE_CHARACTERS))
            for one in self._snapshot.rulebook.views.values()
            if f"{one.prefix}/".startswith(prefix) or prefix.startswith(one.prefix)
        ]

    def _entry_points(self) -> list[EntryPoint]:
        first, lesser = entry_points(
            self._survey, self._packages, self._root, self._exports, self._popularity
        )
        chosen = [*first[:_MOST_ENTRY_POINTS], *lesser[: max(_FEW_ENTRY_POINTS - len(first), _FEWEST_LESSER)]]
        self._omitted["entry_points"] = len(first) + len(lesser) - len(chosen) + self._exports.unlisted
        # An entry at the first line stands for its file, and holds while that exists.
        spans = {
            one: Span(self._snapshot, one.file_path, one.line, one.line * (one.line > 1)) for one in chosen
        }
        return [
            self._disk.relocate(replace(one, file_path=printable(one.file_path)), span)
            for one, span in spans.items()
            if self._disk.holds(span)
        ]

    def _key_symbols(self) -> list[Definition]:
        best = self._popularity.key_symbols[:_MOST_SYMBOLS]
        return [one for one in best if self._disk.holds(existence_of(self._snapshot, one))]

    def _folders(self, room: Room) -> tuple[set[str], tuple[FolderSummary, ...], tuple[str, ...]]:
        """Return the paths of the code's folders that have rows, all the rows, and the names of some more."""
        root = self._root
        ranked, others = main_folders(root), other_folders(self._survey, root)
        worthy = [
            one
            for at, one in enumerate(ranked[:_MOST_FOLDERS])
            if at < _FEW_FOLDERS or one.weight >= root.weight * _LEAST_SHARE
        ]
        paths = {one.path for one in worthy}
        taken = room.take(
            (_row(one, self._summaries.of_folder(one, paths)) for one in worthy), 0.37, len(worthy)
        )
        rows = dict(zip(worthy, taken, strict=False))
        labelled = (_row(one, label_of(one)) for one in others)
        other_rows = room.take(labelled, 0.055, 3) if rows else room.take(labelled, 0.7, 2 * _MOST_FOLDERS)
        # A folder's name says nothing new if a row's path starts with it.
        rest = (one for one in ranked if one not in rows and one.path != root.path)
        rest = (one for one in rest if not any(row.path.startswith(f"{one.path}/") for row in rows))
        names = [shown(one.path) for one in (*rest, *others[len(other_rows) :])]
        return (
            {one.path for one in rows},
            (*(rows[one] for one in in_tree_order(list(rows), root)), *other_rows),
            self._take(room, "folders", names, 0.07, 20),
        )

    def _dependencies(
        self, room: Room, between: Sequence[FolderDependency], finer: Sequence[FolderDependency]
    ) -> tuple[tuple[FolderDependency, ...], dict[str, dict[str, int]]]:
        """Return the first links in full, and more in short. None inside a part displaces one between two."""
        links = [*between, *finer]
        first = room.take(links, 0.5, 12)
        room.kept = 0
        taken = room.take(links[len(first) :], 1, _MOST_DEPENDENCIES, _short_size())
        left_out = len(links) - len(first) - len(taken)
        inside = min(left_out, len(finer)) if between else 0
        self._omitted.update(dependencies=left_out - inside, dependencies_inside_parts=inside)
        more: dict[str, dict[str, int]] = {}
        for one in taken:
            more.setdefault(one.source, {})[one.target] = one.count
        return first, more

    def _main_files(self) -> Iterator[MainFile]:
        for one in by_weight(self._root.files)[:_MOST_SYMBOLS]:
            if not self._survey.is_tooling(one.path) and (summary := self._summaries.of_file(one)):
                yield MainFile(printable(one.path), one.lines, summary)

    def _describe(self, one: Definition) -> SymbolInfo:
        described = describe(one, self._snapshot.lines(one.unit.path))
        return self._disk.relocate(described, existence_of(self._snapshot, one))


def _short_size() -> Callable[[FolderDependency], int]:
    """Return a measure of what each link in turn adds to `more_dependencies`, which names a source once."""
    sources = set()

    def size(one: FolderDependency) -> int:
        is_new = one.source not in sources
        sources.add(one.source)
        return size_of({one.target: one.count}) - len("{}") + size_of({one.source: {}}) * is_new

    return size


def _row(folder: CodeFolder, summary: str) -> FolderSummary:
    return FolderSummary(shown(folder.path), len(folder.files), folder.lines, summary)
