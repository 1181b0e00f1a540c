"""For languages with no reader of their own: the chunker's definitions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from codetray.parsing.facts import MODULE, Facts, Symbol
from codetray.parsing.readers.notes import Notes

if TYPE_CHECKING:
    from codetray.parsing.syntax import Definition


def read(language: str, root: Node, source: bytes, definitions: "Sequence[Definition]") -> Facts:
    notes = Notes(source)
    index = {}
    for one in definitions:
        index[one] = len(notes.symbols)
        parent = index[one.parent] if one.parent else MODULE
        notes.symbols.append(Symbol(one.kind, one.name, parent, one.start_line, one.end_line, 0, 0))
    return notes.facts
