"""An index from a name to the files that hold it."""

from collections.abc import Sequence

import numpy as np

from codetray.graph.facts import name_key


class Mentions:
    """The hashes of the names in every file, searched as one array."""

    def __init__(self, paths: Sequence[str], keys: Sequence[bytes]) -> None:
        """Index `paths`, each with what `Facts.mentions` gave for it in `keys`."""
        self._paths = paths
        self._keys = np.frombuffer(b"".join(keys), "<u4")
        self._ends = np.cumsum([len(one) // 4 for one in keys])
        self._found: dict[str, list[str]] = {}

    def of(self, name: str) -> list[str]:
        """Return in order the paths that hold a name. A collision of hashes may add one more."""
        if name not in self._found:
            files = self._ends.searchsorted(np.flatnonzero(self._keys == name_key(name)), "right")
            self._found[name] = [self._paths[number] for number in dict.fromkeys(files.tolist())]
        return self._found[name]
