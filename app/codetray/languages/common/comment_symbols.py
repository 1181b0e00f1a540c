"""Records comments as definitions, in the languages that write them with slashes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codetray.graph.facts import Symbol
from codetray.languages.common.facts_builder import FactsBuilder, last_line
from codetray.languages.common.spans import Spans

_OPENING = re.compile(rb"/[/*]")


def define_comments(builder: FactsBuilder, root: Node) -> None:
    """Define a symbol for each comment.

    Comments on consecutive lines are one. Call it last: each belongs to the definition around it.
    """
    spans = Spans(builder.symbols)
    previous: Symbol | None = None
    for node in _comments(root, builder.source):
        start = node.start_byte
        follows = previous and node.start_point[0] <= previous.end_line
        if previous and follows and not builder.source[previous.end : start].strip():
            previous.end, previous.end_line = node.end_byte, last_line(node)
            continue
        previous = builder.symbols[builder.define(node, "comment", str(start), spans.around(start))]


def _comments(root: Node, source: bytes) -> Iterator[Node]:
    """Yield the comment nodes in order.

    A comment can be the child of any node, so it is quicker to look for them in the text.
    """
    position = 0
    while found := _OPENING.search(source, position):
        node = root.named_descendant_for_byte_range(*found.span())
        position = found.end()
        if node and node.type.endswith("comment"):
            position = node.end_byte
            yield node
