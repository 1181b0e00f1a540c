"""The argument labels of initialisers. They are all that says which type a bare `.init(…)` makes."""

import re

from tree_sitter import Node

from codetray.graph.facts import UNKNOWN, Facts
from codetray.languages.common.by_name_marks import LABEL

_NO_LABEL = b"_"
_FIRST_ARGUMENT = re.compile(rb"\(\s*(?:`?(\w+)`?\s*:|[^\s)/#])")


def refine(root: Node, source: bytes, facts: Facts) -> None:
    """Mark each initialiser with all its labels, and each call of `init` with its first."""
    for symbol in facts.symbols:
        is_initialiser = symbol.kind == "constructor"
        if is_initialiser and (node := root.named_descendant_for_byte_range(symbol.start, symbol.end)):
            for one in node.children:
                if one.type == "parameter" and (name := one.child_by_field_name("name")):
                    label = one.child_by_field_name("external_name") or name
                    symbol.marks = _marked(
                        symbol.marks, source[label.start_byte : label.end_byte].strip(b"`")
                    )
    for reference in facts.references:
        if reference.chain == f"{UNKNOWN}.init" and (first := _FIRST_ARGUMENT.match(source, reference.end)):
            reference.marks = _marked(reference.marks, first[1] or _NO_LABEL)


def _marked(marks: str, label: bytes) -> str:
    return f"{marks} {LABEL}{label.decode(errors='replace')}".lstrip()
