"""The extractor for C#."""

from functools import partial

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

from codetray.graph.facts import Facts
from codetray.languages.common.bounded_parse import parse_bounded
from codetray.languages.csharp.branches import variants
from codetray.languages.csharp.declarations import CSharpWalker
from codetray.languages.csharp.merging import merge


def extract(root: Node, source: bytes) -> Facts:
    """Return the facts of all of a file's `#if` branches."""
    facts = CSharpWalker(source).read(root)
    for text, fresh in variants(source):
        if tree := parse_bounded(Parser(Language(tree_sitter_c_sharp.language())), text):
            # Branches that are never compiled together may not parse together, and then mislead elsewhere.
            trusted = fresh if tree.root_node.has_error else [range(len(source))]
            merge(facts, CSharpWalker(source).read(tree.root_node), partial(_is_within, trusted))
    return facts


def _is_within(spans: list[range], offset: int) -> bool:
    return any(offset in one for one in spans)
