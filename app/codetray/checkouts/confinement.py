"""From a path as it was typed to a place inside the root. Callers use that place, never the typed path."""

import os
from pathlib import Path

from codetray.contract.errors import CodetrayError, invalid


class Confinement:
    """`field` is the argument that a refusal blames."""

    def __init__(self, root: Path, field: str) -> None:
        self.root = Path(os.path.realpath(root))
        self._drives = {"", root.drive.lower(), self.root.drive.lower()}
        self._field = field

    def resolve(self, typed: str) -> Path:
        """Where `typed` leads, with every link followed. Nothing need be there."""
        if place := self.find(typed):
            return place
        raise self._refusal(typed)

    def entry(self, typed: str) -> Path:
        """Like `resolve`, but a link at the very end is meant itself, wherever it points."""
        folder, name = os.path.split(typed)
        # On Windows, a last step such as `D:x` would start again from another drive.
        is_plain = name not in ("", "..") and Path(name).name == name and _is_a_name(name)
        if is_plain and (parent := self.find(folder)):
            return parent / name
        return self.resolve(typed)

    def find(self, typed: str | Path) -> Path | None:
        """Like `resolve`, with None for a refusal."""
        # Merely to resolve `\\host\share`, Windows would log in to that host.
        if Path(typed).drive.lower() not in self._drives or not _is_a_name(str(typed)):
            return None
        try:
            place = os.path.realpath(self.root / typed)
            # At a loop of links `realpath` gives up, and leaves the links after it unresolved.
            settled = os.path.realpath(place) == place
        except (OSError, RecursionError):
            return None
        return Path(place) if settled and Path(place).is_relative_to(self.root) else None

    def is_real_folder(self, place: Path) -> bool:
        """False for a link to a folder, and for a Windows junction, which looks like no link."""
        return os.path.isdir(place) and self.find(place) == place

    def relative(self, place: Path) -> str:
        return place.relative_to(self.root).as_posix()

    def _refusal(self, typed: str) -> CodetrayError:
        cause = "leads outside the repository" if _is_a_name(typed) else "cannot be a file's name"
        return invalid(self._field, f"Invalid path: {typed!r} {cause}. Give a path inside the repository.")


def _is_a_name(text: str) -> bool:
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeEncodeError:
        return False
