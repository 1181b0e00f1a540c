"""For languages with no reader of their own: the chunker's definitions, and calls by name.

docs/languages.md lists the captures that a query for calls may use.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node, QueryCursor

from codetray.graph.facts import MODULE, UNKNOWN, Facts, Symbol
from codetray.parsing.grammars import load_calls
from codetray.parsing.readers.notes import Notes
from codetray.parsing.readers.spans import Spans

if TYPE_CHECKING:
    from codetray.parsing.syntax import Definition

# Where several capture one name, the last counts.
_KINDS = ("calls", "method_call", "instantiates", "implements", "extends")
# In these a bare name means the file's own function, if it has one.
_WITH_ONE_NAMESPACE = frozenset({"bash", "c"})
_MAX_QUERY_DEPTH = 128  # A query's time grows with the square of the depth it visits.
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^][]*]")
_MAX_NAME_BYTES = 300


def read(language: str, root: Node, source: bytes, definitions: "Sequence[Definition]") -> Facts:
    notes = Notes(source)
    _define(notes.symbols, definitions)
    functions = {one.name for one in definitions if one.kind == "function" and one.parent is None}
    for node, kind, scope, name in _uses(notes, language, root):
        is_own = kind == "calls" and language in _WITH_ONE_NAMESPACE and name in functions
        notes.refer(node, node, kind, scope, name if is_own else f"{UNKNOWN}.{name}")
    return notes.facts


def _define(symbols: list[Symbol], definitions: "Sequence[Definition]") -> None:
    indexes: dict[Definition | None, int] = {None: MODULE}
    for one in definitions:
        parent, span = indexes[one.parent], (one.start_line, one.end_line, one.start, one.end)
        # `Foo::bar` adds to `Foo` without defining it, as an extension does.
        for owner in one.owners:
            symbols.append(Symbol("class", owner, parent, *span, hidden=True))
            parent = len(symbols) - 1
        is_extension = one.kind == "extension"
        indexes[one] = len(symbols)
        symbols.append(
            Symbol("class" if is_extension else one.kind, one.name, parent, *span, hidden=is_extension)
        )


def _uses(notes: Notes, language: str, root: Node) -> Iterator[tuple[Node, str, int, str]]:
    """Each with its kind, the definition around it and the name used."""
    if (query := load_calls(language)) is None:
        return
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(_MAX_QUERY_DEPTH)
    captures = cursor.captures(root)
    found = {
        node.start_byte: (node, kind)
        for kind in (*_KINDS, "local", "skip")
        for node in captures.get(kind, ())
    }
    spans, locals_seen = Spans(notes.symbols), set()
    for start in sorted(found):
        node, kind = found[start]
        scope, name = spans.around(start), _last_name(notes, node)
        if kind == "local":
            locals_seen.add((scope, name))
        elif name and kind != "skip" and not (kind == "calls" and (scope, name) in locals_seen):
            yield node, kind, scope, name


def _last_name(notes: Notes, node: Node) -> str:
    """Of `std::vector<a::B>`, that is `vector`."""
    if node.end_byte - node.start_byte > _MAX_NAME_BYTES:
        return ""
    written, removed = notes.text(node), node.child_count
    if not removed:
        return written.rpartition(".")[2]
    while removed:
        written, removed = _TYPE_ARGUMENTS.subn("", written)
    return re.split(r"[.:\\\s]", written.strip())[-1]
