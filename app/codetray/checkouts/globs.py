"""Wildcards, expanded as a shell would but never outside the root."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from codetray.checkouts.confinement import Confinement
from codetray.checkouts.words import Word

_WILDCARDS = "*?["


class _Component(NamedTuple):
    """One component of a path. It has a `pattern` if it has a wildcard."""

    text: str
    pattern: str | None


class Globs:
    """Expands words. `check` is called at each step, and may raise to end the expansion."""

    def __init__(
        self, confinement: Confinement, names_in: Callable[[Path], list[str]], check: Callable[[], None]
    ) -> None:
        self._check = check
        self._confinement = confinement
        self._names_in = names_in

    def expand(self, word: Word) -> list[str]:
        """Return the paths that match a word. There are none for a word with no wildcard."""
        components = list(_components(word))
        first = next((index for index, component in enumerate(components) if component.pattern), None)
        if first is None:
            return []
        start = "".join(f"{component.text}/" for component in components[:first])
        self._confinement.resolve(start)
        paths = [start]
        for component in components[first:-1]:
            paths = list(dict.fromkeys(folder for path in paths for folder in self._folders(path, component)))
        return [match for path in paths for match in self._matches(path, components[-1]) if match]

    def _folders(self, path: str, component: _Component) -> list[str]:
        if component.pattern == "**":
            return self._tree(path)
        return [f"{match}/" for match in self._matches(path, component)]

    def _matches(self, path: str, component: _Component) -> list[str]:
        if component.pattern == "**":
            return [path, *(below + name for below in self._tree(path) for name in self._visible(below))]
        if component.pattern is None:
            self._check()
            folder = self._confinement.find(path)
            is_there = folder and os.path.isdir(folder) and os.path.lexists(folder / component.text)
            return [path + component.text] if is_there else []
        names = self._names(path) if component.text.startswith(".") else self._visible(path)
        return [path + name for name in names if fnmatchcase(name, component.pattern)]

    def _tree(self, path: str) -> list[str]:
        """Return the folder and all those below it, without following links."""
        top = self._confinement.find(path)
        if top is None:
            return []
        found = [(path, top)]
        for shown, folder in found:
            found += [
                (f"{shown}{name}/", folder / name)
                for name in self._visible(shown)
                if self._confinement.is_real_folder(folder / name)
            ]
        return [shown for shown, _ in found]

    def _visible(self, path: str) -> list[str]:
        return [name for name in self._names(path) if not name.startswith(".")]

    def _names(self, path: str) -> list[str]:
        if folder := self._confinement.find(path):
            with suppress(OSError):
                return self._names_in(folder)
        return []


def _components(word: Word) -> Iterator[_Component]:
    start = 0
    for text in word.text.replace(os.sep, "/").split("/"):
        marked = [(char, position in word.quoted) for position, char in enumerate(text, start)]
        start += len(text) + 1
        if any(char in _WILDCARDS and not quoted for char, quoted in marked):
            pattern = "".join(
                f"[{char}]" if quoted and char in _WILDCARDS else char for char, quoted in marked
            )
            yield _Component(text, pattern.replace("[^", "[!"))
        else:
            yield _Component(text, None)
