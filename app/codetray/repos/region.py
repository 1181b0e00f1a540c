"""A part of a working tree."""

from collections.abc import Iterable, Iterator


class Region:
    """A set of paths, each with all that is below it. The empty path is the root."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = frozenset(paths)
        self.whole = "" in self.paths
        self._ancestors = {folder for path in self.paths for folder in parents(path)}

    def holds(self, path: str) -> bool:
        return self.whole or path in self.paths or not self.paths.isdisjoint(parents(path))

    def touches(self, path: str) -> bool:
        """Whether `path` is in the region, or is an ancestor of a part of it."""
        return path in self._ancestors or self.holds(path)


def parents(path: str) -> Iterator[str]:
    """Yield a path's ancestors, innermost first and ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


EVERYTHING = Region([""])
