"""Saying in a few words what a folder or a file is for."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from posixpath import basename, dirname

from codetray.analysis.roles import Role, role_of
from codetray.analysis.scopes import Scope
from codetray.languages.registry import FOLDER_STEMS, is_code
from codetray.languages.spec import file_stem
from codetray.overview.folders import CodeFolder
from codetray.overview.key_symbols import Popularity, by_weight
from codetray.overview.manifests import is_manifest, read_manifest
from codetray.overview.prose import (
    clipped,
    definition_in,
    doc_sentence,
    first_sentence,
    fitting,
    introduction_in,
)
from codetray.overview.survey import CountedFile, Survey
from codetray.repos.names import printable
from codetray.repos.region import parents

_README = re.compile(r"(?i)readme(?:\.(?:md|markdown|rst|txt|adoc|rdoc))?")
# A file with one of these stems, or with its folder's name, speaks for the folder.
_DOC_STEMS = (*FOLDER_STEMS, "doc", "lib", "mod", "package-info")
_FILES_TRIED = 20
_SUBJECT_CHARACTERS = 220
_SENTENCE_CHARACTERS = 84
_NAMES_CHARACTERS = 52
# Less of a folder than this cannot speak for the whole.
_LEAST_SHARE = 0.25
_SCOPE_LABELS = {Scope.SOURCE: "configuration or data", Scope.OTHER: "examples or generated"}
_ROLE_LABELS = {
    Role.EXAMPLE: "examples or benchmarks",
    Role.VENDORED: "vendored",
    Role.TRANSLATION: "translations",
}


class Summaries:
    """Takes a summary from what the authors wrote, or else makes one of the main definitions.

    `subject` is what the repository, or the folder that was asked about, says that it is.
    """

    def __init__(self, survey: Survey, root: CodeFolder, popularity: Popularity) -> None:
        self._survey = survey
        self._snapshot = survey.snapshot
        self._popularity = popularity
        self._paths: dict[str, list[str]] = defaultdict(list)
        for one in survey.files():
            self._paths[dirname(one.path)].append(one.path)
        self._root = root
        self.subject = printable(clipped(next(self._written(root), ""), _SUBJECT_CHARACTERS))

    def of_folder(self, folder: CodeFolder, listed: Collection[str]) -> str:
        """Return a folder's summary. It avoids repeating what is said of the `listed` folders."""
        is_said_above = folder.path == self._root.path or (folder.top != folder.path and folder.top in listed)
        if not is_said_above and (sentence := next(self._written(folder), "")):
            return printable(clipped(sentence, _SENTENCE_CHARACTERS))
        first, *others = by_weight(folder.files)
        if not any(one.lines for one in others) and (summary := self.of_file(first)):
            return summary
        inside = tuple(f"{one}/" for one in listed if one.startswith(f"{folder.path}/"))
        rest = CodeFolder(folder.path, [one for one in folder.files if not one.path.startswith(inside)]).core
        if rest.weight < folder.weight * _LEAST_SHARE:
            rest = folder
        elif len(rest.children) > 2 and rest.own_share < _LEAST_SHARE:
            return _names([f"{basename(one.top)}/" for one in rest.children])
        code = [one for one in rest.files if is_code(one.language) and not self._survey.is_tooling(one.path)]
        names = self._popularity.main_names(code) if len(code) > len(rest.files) * _LEAST_SHARE else []
        return _names(names or [basename(one.path) for one in by_weight(rest.files)])

    def of_file(self, file: CountedFile) -> str:
        sentence = printable(clipped(doc_sentence(self._text(file.path)), _SENTENCE_CHARACTERS))
        return sentence or _names(self._popularity.main_names([file]))

    def _written(self, folder: CodeFolder) -> Iterator[str]:
        """Yield what is said of each folder on the way from a folder's top down to its core."""
        way = [one for one in parents(f"{folder.core.path}/") if len(one) >= len(folder.top)]
        for path in reversed(way):
            yield from filter(None, self._written_in(path))

    def _written_in(self, folder: str) -> Iterator[str]:
        paths, name = self._paths.get(folder, []), basename(folder) or self._snapshot.repo_name
        readme = next((self._text(path) for path in paths if _README.fullmatch(basename(path))), "")
        yield definition_in(readme, name)
        for path in filter(is_manifest, paths):
            description = first_sentence(read_manifest(path, self._text(path)).description)
            yield description if " " in description else ""
        yield introduction_in(readme)
        speakers = [path for path in paths if file_stem(path) in (*_DOC_STEMS, name)]
        # Go's package comment may be in any of its files.
        speakers += [path for path in paths if path.endswith(".go") and not path.endswith("_test.go")]
        yield from (doc_sentence(self._text(path)) for path in speakers[:_FILES_TRIED])

    def _text(self, path: str) -> str:
        return self._snapshot.stored.text(path) or ""


def label_of(folder: CodeFolder) -> str:
    """Return what most of a folder is, if it has no source code."""
    return Counter(map(_label, folder.files)).most_common(1)[0][0]


def _label(file: CountedFile) -> str:
    by_role = _ROLE_LABELS.get(role_of(file.path, file.language)) if file.scope is Scope.OTHER else None
    return by_role or _SCOPE_LABELS.get(file.scope, file.scope.value)


def _names(names: Sequence[str]) -> str:
    shown = fitting(names, _NAMES_CHARACTERS)
    return printable(", ".join(shown)) + "..." * (len(shown) < len(names))
