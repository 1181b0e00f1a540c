"""The resolver for Bash."""

import posixpath
from collections.abc import Iterable

from codetray.graph.facts import Reference
from codetray.graph.units import Definition, Unit
from codetray.languages.common.by_name_marks import RECEIVER, marked_name
from codetray.languages.common.by_name_resolver import ByNameResolver


class BashResolver(ByNameResolver):
    """Knows that a dot is part of a function's name, as in `log.info`."""

    def other_names(self, definition: Definition) -> Iterable[str]:
        return [definition.name.rpartition(".")[2]] if definition.number and "." in definition.name else []

    def suits(self, reference: Reference, target: Definition) -> bool:
        before_the_dot = target.name.rpartition(".")[0].rpartition(".")[2]
        return marked_name(reference.marks, RECEIVER) == before_the_dot and super().suits(reference, target)

    def spellings(self, unit: Unit, module: str) -> list[str]:
        # Only Bats adds an extension.
        written = posixpath.normpath(module)
        return [written, f"{written}.bash"] if unit.path.endswith(".bats") else [written]
