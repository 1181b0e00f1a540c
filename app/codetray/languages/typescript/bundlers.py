"""The aliases that bundlers and frameworks give to folders, where no tsconfig repeats them.

A bundler's configuration is a program, so only aliases that are written out in it are found.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from codetray.graph.graph import Sources
from codetray.languages.typescript import BUNDLER_FILES

# What frameworks and their templates set up, each with the folders that it may mean.
_CONVENTIONS = {
    "$lib": ("src/lib",),
    "@": ("src", "app", "", "resources/js"),
    "~": ("src", "app", ""),
    "@@": ("",),
    "~~": ("",),
    "#shared": ("shared",),
}
_LISTING = re.compile(r"""[aA]lias(?:es)?["']?\s*[:=]\s*[{\[]|\.alias\s*(?=\.set\()""")
_TOKEN = re.compile(r"""//.*|/\*(?s:.*?)\*/|"[^"\n]*"|'[^'\n]*'|`[^`]*`|/\^.*?[^\\]/|[\w$]+|[][{}(),;]""")
_NO_KEYS = frozenset({"set", "find", "replacement"})
_MAX_LISTING = 10_000


class _Alias(NamedTuple):
    name: str
    target: str
    folder: str  # That of its configuration.
    project: str


class BundlerAliases:
    """The aliases in the configurations of Vite, webpack, Rollup, Babel, SvelteKit and the like."""

    def __init__(self, sources: Sources, project_of: Callable[[str], str]) -> None:
        self._aliases = [
            _Alias(name, target, posixpath.dirname(path), project_of(posixpath.dirname(path)))
            for path in sources.languages
            if path.endswith(BUNDLER_FILES)
            for name, target in _written_aliases(sources.text(path) or "")
        ]

    def places(self, folder: str, specifier: str) -> Iterator[str]:
        """Yield what a specifier may mean in a folder: the nearest configuration and longest name first."""
        fitting = (
            one
            for one in self._aliases
            if _is_within(specifier, one.name) and _is_within(folder, one.project)
        )
        for one in sorted(
            fitting, key=lambda one: (not _is_within(folder, one.folder), -len(one.project), -len(one.name))
        ):
            path = one.target + specifier.removeprefix(one.name)
            # A configuration in `build/` often joins its paths to the project's folder.
            yield from (posixpath.join(one.folder, path), posixpath.join(one.project, path))


def conventional_places(project: str, specifier: str) -> Iterator[str]:
    """Yield what a specifier such as `$lib/cart` usually means in a project."""
    name, _, rest = specifier.partition("/")
    return (posixpath.join(project, folder, rest) for folder in _CONVENTIONS.get(name, ()))


def _is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _written_aliases(text: str) -> Iterator[tuple[str, str]]:
    """Yield each name with its path, from `{name: path}`, `[{find, replacement}]` or `.set(name, path)`."""
    position = 0
    while listing := _LISTING.search(text, position):
        entries, position = _entries(text, listing.end())
        for first, *rest in entries:
            name = _unquoted(first).removeprefix("/^").replace("\\", "").rstrip("/$*")
            parts = [_unquoted(one).rpartition("}")[2].strip("/*") for one in rest if one[0] in "\"'`"]
            if name and parts:
                yield name, "/".join(filter(None, parts)) or "."


def _entries(text: str, start: int) -> tuple[list[list[str]], int]:
    """Return the words and strings of each entry in a listing, and where the listing ends."""
    entries: list[list[str]] = [[]]
    depth, end = 0, start
    for found in _TOKEN.finditer(text, start, start + _MAX_LISTING):
        token, end = found[0], found.end()
        depth += (token in "[{(") - (token in "]})")
        if depth < 0 or token == ";":
            break
        if depth == 0 and token in (",", "set"):
            entries.append([])
        elif token not in "[]{}()," and token not in _NO_KEYS and not token.startswith(("//", "/*")):
            entries[-1].append(token)
    return list(filter(None, entries)), end


def _unquoted(token: str) -> str:
    return token.strip("\"'`")
