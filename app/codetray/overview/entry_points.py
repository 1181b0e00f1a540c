"""Listing where a folder's code is entered: its commands, mains, routes and exports."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from codetray.contract.overview import EntryPoint
from codetray.overview.exports import Exports
from codetray.overview.folders import CodeFolder
from codetray.overview.key_symbols import Popularity
from codetray.overview.links import lines_of
from codetray.overview.packages import Packages
from codetray.overview.prose import clipped, fitting
from codetray.overview.starts import FileStarts, Start
from codetray.overview.survey import Survey
from codetray.repos.names import printable
from codetray.repos.region import parents

_MOST_CHARACTERS = 64
_MOST_FOLLOWED = 8
_SYMBOLS_TRIED = 3


def entry_points(
    survey: Survey, packages: Packages, root: CodeFolder, exports: Exports, popularity: Popularity
) -> tuple[list[EntryPoint], list[EntryPoint]]:
    """Return the chief entry points, whose kinds take turns, and the lesser ones."""
    starts, scripts = survey.starts(), list(_scripts(survey, packages))
    # A file that a command is declared to run needs no entry of its own.
    undeclared = starts.keys() - {one.file_path for one in scripts}
    mains = _mains(survey, {path: starts[path].main for path in undeclared})
    lesser = _mains(survey, {path: starts[path].lesser_main for path in undeclared})
    lesser += (one for one in mains if survey.is_tooling(one.file_path))
    mains = [one for one in mains if not survey.is_tooling(one.file_path)]
    exported = [
        EntryPoint(
            "exports", _first_few(sorted(named, key=lambda one: -popularity.score(named[one]))), path, 1
        )
        for path, named in exports.by_file.items()
        if named
    ]
    if not (exported or scripts or mains) and any(one.is_source_code for one in root.files):
        exported = list(_public_names(root, popularity))
    turns = chain.from_iterable(zip_longest(scripts, mains, _routes(starts), exported))
    return [one for one in turns if one], sorted(lesser, key=lambda one: survey.is_tooling(one.file_path))


def _scripts(survey: Survey, packages: Packages) -> Iterator[EntryPoint]:
    """Yield the declared commands, each at the code that it runs, or else in its manifest."""
    declared: dict[tuple[str, str], str] = {}
    for path, manifest in packages.manifests.items():
        for script in manifest.scripts:
            declared.setdefault(script, path)
    for number, ((name, target), path) in enumerate(declared.items()):
        text = survey.snapshot.stored.text(path) or ""
        place = _run_by(survey, packages, path, target) if number < _MOST_FOLLOWED else None
        place = place or (path, text.count("\n", 0, max(text.find(target), 0)) + 1)
        yield EntryPoint("script", printable(clipped(f"{name} = {target}", _MOST_CHARACTERS)), *place)


def _run_by(survey: Survey, packages: Packages, manifest: str, target: str) -> tuple[str, int] | None:
    """Return the path and the line of what a command runs: a function such as `shop.cli:main`, or a file."""
    if re.fullmatch(r"[\w.]+:[\w.]+", target):
        found = survey.snapshot.definitions.exactly(target.replace(":", "."))
        # A shorter namesake is mostly a stand-in for when an import fails.
        best = max(found, key=lines_of, default=None)
        return best and (best.unit.path, max(best.line, 1))
    if path := packages.source_of(manifest, target.rpartition(" ")[2]):
        starts = survey.starts().get(path)
        return path, starts.main.line if starts and starts.main else 1
    return None


def _mains(survey: Survey, starts: Mapping[str, Start | None]) -> list[EntryPoint]:
    """Return mains in order. One that is near the top, and draws on many folders, matters most."""
    links = survey.links()

    def rank(one: EntryPoint) -> tuple[float, str]:
        used = links[one.file_path].paths if one.file_path in links else ()
        return one.file_path.count("/") - len(set(map(posixpath.dirname, used))) ** 0.5, one.file_path

    return sorted(
        (EntryPoint("main", one.name, path, one.line) for path, one in starts.items() if one), key=rank
    )


def _routes(starts: Mapping[str, FileStarts]) -> list[EntryPoint]:
    """Return one entry for each folder with routes, at its file that has the most. The most come first."""
    by_folder: dict[str, list[tuple[str, Sequence[Start]]]] = defaultdict(list)
    for path, found in sorted(starts.items(), key=lambda item: -len(item[1].routes)):
        if found.routes:
            by_folder[posixpath.dirname(path)].append((path, found.routes))
    totals = Counter[EntryPoint]()
    for (path, routes), *others in by_folder.values():
        beside = sum(len(more) for _, more in others)
        name = _first_few([one.name or "/" for one in routes]) + f"; {beside:,} in files beside it" * bool(
            beside
        )
        totals[EntryPoint("routes", name, path, routes[0].line)] = len(routes) + beside
    return [one for one, _ in totals.most_common()]


def _public_names(root: CodeFolder, popularity: Popularity) -> Iterator[EntryPoint]:
    """Yield the public names of the top package, for a library in a language that has no list of exports."""
    folders = (posixpath.dirname(one.unit.path) for one in popularity.key_symbols[:_SYMBOLS_TRIED])
    package = min(folders, key=lambda one: len(list(parents(one))), default=root.core.path)
    files = CodeFolder(package, root.files).own_files
    named = [one for one in popularity.defined_in(files) if one.symbol.visibility in ("public", "")]
    if named:
        names = _first_few([one.name for one in named])
        yield EntryPoint("exports", f"{names}, in this folder", named[0].unit.path, named[0].line)


def _first_few(names: Sequence[str]) -> str:
    """Return as many names as fit an entry point, and count the rest."""
    shown = fitting(names, _MOST_CHARACTERS - len(" and 10 more"))
    return printable(", ".join(shown)) + f" and {len(names) - len(shown):,} more" * (len(shown) < len(names))
