"""Which files hold a name."""

from collections.abc import Sequence

import numpy as np

from codetray.graph.facts import name_key


class Mentions:
    def __init__(self, paths: Sequence[str], keys: Sequence[bytes]) -> None:
        """`keys` has what `Facts.mentions` gave for each of `paths`."""
        self._paths = paths
        self._keys = np.frombuffer(b"".join(keys), "<u4")
        self._ends = np.cumsum([len(one) // 4 for one in keys])
        self._found: dict[str, list[str]] = {}

    def of(self, name: str) -> list[str]:
        if name not in self._found:
            files = self._ends.searchsorted(np.flatnonzero(self._keys == name_key(name)), "right")
            self._found[name] = [self._paths[number] for number in dict.fromkeys(files.tolist())]
        return self._found[name]
