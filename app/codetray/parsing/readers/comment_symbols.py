"""Comments as definitions, in the languages that write them with slashes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codetray.graph.facts import Symbol
from codetray.parsing.readers.notes import Notes, last_line
from codetray.parsing.readers.spans import Spans

_OPENING = re.compile(rb"/[/*]")


def define_comments(notes: Notes, root: Node) -> None:
    """Comments on consecutive lines are one. Call it last: each belongs to the definition around it."""
    spans = Spans(notes.symbols)
    previous: Symbol | None = None
    for node in _comments(root, notes.source):
        start = node.start_byte
        follows = previous and node.start_point[0] <= previous.end_line
        if previous and follows and not notes.source[previous.end : start].strip():
            previous.end, previous.end_line = node.end_byte, last_line(node)
            continue
        previous = notes.symbols[notes.define(node, "comment", str(start), spans.around(start))]


def _comments(root: Node, source: bytes) -> Iterator[Node]:
    """A comment can be the child of any node, so it is quicker to look for them in the text."""
    position = 0
    while found := _OPENING.search(source, position):
        node = root.named_descendant_for_byte_range(*found.span())
        position = found.end()
        if node and node.type.endswith("comment"):
            position = node.end_byte
            yield node
