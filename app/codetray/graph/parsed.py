"""Sources that are held in memory, for when there is no index."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from codetray.graph.facts import Facts, Import
from codetray.graph.mentions import Mentions
from codetray.system.lazy import lazy_property


class ParsedFile(NamedTuple):
    """A file's language and text, with its facts if it could be parsed."""

    language: str
    text: str
    facts: Facts | None


class ParsedSources:
    """The `Sources` of files that have just been parsed."""

    def __init__(self, files: Mapping[str, ParsedFile]) -> None:
        self._files = dict(sorted(files.items()))
        self.languages = {path: file.language for path, file in self._files.items()}

    def facts(self, path: str) -> Facts | None:
        return self._files[path].facts

    def imports(self, paths: Sequence[str]) -> list[Sequence[Import]]:
        return [facts.imports if facts else () for facts in map(self.facts, paths)]

    def text(self, path: str) -> str | None:
        return self._files[path].text if path in self._files else None

    def version(self, path: str) -> object:
        return self._files[path].text

    def mentioning(self, name: str) -> Sequence[str]:
        return self._mentions.of(name)

    @lazy_property
    def _mentions(self) -> Mentions:
        keys = {path: file.facts.mentions() for path, file in self._files.items() if file.facts}
        return Mentions(list(keys), list(keys.values()))
