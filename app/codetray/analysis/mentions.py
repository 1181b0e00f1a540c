"""The lines that spell a name but are linked to nothing, such as strings, templates and documentation."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from codetray.analysis.batches import Batch, attempt, each
from codetray.analysis.roles import role_of
from codetray.analysis.selection import FileSelection
from codetray.analysis.snapshot import Snapshot
from codetray.graph.facts import MINOR_KINDS
from codetray.graph.units import Definition, Unit
from codetray.graph.usages import UseTarget
from codetray.languages.registry import FOLDER_STEMS
from codetray.system.lazy import lazy_property

# A heading is about what it names, and a local may be taken out of it, as in `const { total } = cart`.
_NO_NAMESAKES = MINOR_KINDS | {"section"}


class MentionedAt(NamedTuple):
    """A line that spells a name, and the column where it first does."""

    path: str
    line: int
    column: int


class MentionSearch:
    """A search for what `git grep -w` finds of a target's name and the graph does not explain.

    `used` has the path and line of each of the target's uses, by the time that the search starts.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        targets: Sequence[UseTarget],
        used: Container[tuple[str, int]],
        selection: FileSelection,
    ) -> None:
        self._snapshot = snapshot
        self._selection = selection
        self._targets = targets
        self._used = used
        self.name = _spelling(targets[0])
        forms = {self.name, *(unicodedata.normalize(form, self.name) for form in ("NFC", "NFD"))}
        # With the name first, the expression can skip ahead to it.
        words = (rf"{one}(?<!\w{one})(?!\w)" for one in map(re.escape, sorted(forms)))
        self._word = re.compile("|".join(words), re.ASCII)

    def batches(self) -> Iterator[Batch[MentionedAt]]:
        """Yield the mentions in code first, then those in tests, and those in prose and data last."""
        paths = yield from attempt(self._paths, lambda: f"the mentions of {self.name}")
        yield from each(paths, self._in_file, "file that may mention it", "files that may mention it")

    def _paths(self) -> list[str]:
        files = self._snapshot.may_spell(self.name)
        files = [one for one in files if self._selection.admits(one.path, one.language)]
        return [one.path for one in sorted(files, key=lambda one: role_of(one.path, one.language))]

    def _in_file(self, path: str) -> Iterator[MentionedAt]:
        text = self._snapshot.stored.text(path) or ""
        spelled: Counter[int] = Counter()
        columns: dict[int, int] = {}
        line, position = 1, 0
        for found in self._word.finditer(text):
            line, position = line + text.count("\n", position, found.start()), found.start()
            if (path, line) not in self._used:
                spelled[line] += 1
                if line not in columns:
                    columns[line] = position - text.rfind("\n", 0, position) - 1
        if spelled and path in self._in_code and (unit := self._snapshot.graph.unit(path)):
            spelled -= self._explained(unit, spelled)
        kept = (line for line in spelled if self._selection.keeps(path, line))
        yield from (MentionedAt(path, line, columns[line]) for line in kept)

    @lazy_property
    def _in_code(self) -> set[str]:
        """The files whose facts may explain a line. Others are not unpacked, which is most of the cost."""
        mentioning = self._snapshot.graph.sources.mentioning
        own = (one.unit.path for one in self._targets if isinstance(one, Definition))
        return {*own, *mentioning(self.name), *mentioning(self.name.rpartition(".")[2])}

    def _explained(self, unit: Unit, lines: Container[int]) -> Counter[int]:
        """Count on each line how often the name is the target's own definition, or belongs to a namesake."""
        places = set()
        for number, symbol in enumerate(unit.symbols):
            if symbol.name == self.name and self._explains(one := Definition(unit, number)):
                places.add((one.line, symbol.start, symbol.end))
        unexplained = set()
        for reference in unit.references_to(self.name):
            if reference.line in lines:
                resolution = self._snapshot.graph.linker.link(unit, reference)
                if resolution and not any(one in self._targets for one in resolution):
                    places.add((reference.line, reference.start, reference.end))
                else:
                    unexplained.add(reference.line)
        return Counter(line for line, _, _ in places if line not in unexplained)

    def _explains(self, definition: Definition) -> bool:
        """Return whether a definition's line can be left out. A constructor is renamed with its type."""
        if definition in self._targets:
            return definition == self._targets[0]
        symbol, owner = definition.symbol, definition.parent
        is_constructor = owner is not None and owner.name == self.name and symbol.shape == "callable"
        return not (symbol.hidden or symbol.kind in _NO_NAMESAKES or is_constructor)


def _spelling(target: UseTarget) -> str:
    """Return the word for a target in text. A file such as `index.ts` goes by its folder's name."""
    if isinstance(target, Definition) and not target.number and target.name in FOLDER_STEMS:
        return target.unit.path.split("/")[-2:][0]
    return target.name
