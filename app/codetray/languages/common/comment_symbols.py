"""Records comments as definitions, in the languages that write them with slashes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codetray.languages.common.facts_builder import FactsBuilder
from codetray.languages.common.spans import Spans

_OPENING = re.compile(rb"/[/*]")


def define_comments(builder: FactsBuilder, root: Node) -> None:
    """Define the comments. Call it last: each belongs to the definition around it."""
    spans = Spans(builder.symbols)
    for node in _comments(root, builder.source):
        builder.define_comment(node, spans.around(node.start_byte))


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
