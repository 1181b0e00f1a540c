"""A part of a working tree."""

from collections.abc import Iterable, Iterator


class Region:
    """Some paths, each with all that is below it. The empty path is the root."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = frozenset(paths)
        self.whole = "" in self.paths
        self._ways = {folder for path in self.paths for folder in parents(path)}

    def holds(self, path: str) -> bool:
        return self.whole or path in self.paths or not self.paths.isdisjoint(parents(path))

    def touches(self, path: str) -> bool:
        """Whether `path` is in the region, or on the way to it."""
        return path in self._ways or self.holds(path)


def parents(path: str) -> Iterator[str]:
    """Innermost first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


EVERYTHING = Region([""])
