"""The facts of a language with no extractor: the chunker's definitions, and calls by name.

docs/languages.md lists the captures that a query for calls may use.
"""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node, QueryCursor

from codetray.graph.facts import MODULE, UNKNOWN, Facts, Symbol
from codetray.languages.common.facts_builder import FactsBuilder
from codetray.languages.common.spans import Spans
from codetray.languages.registry import spec_of
from codetray.parsing.declarations import Declaration
from codetray.parsing.grammars import load_calls

# Where several capture one name, the last counts.
_KINDS = ("calls", "method_call", "instantiates", "implements", "extends")
_MAX_QUERY_DEPTH = 128  # A query's time grows with the square of the depth it visits.
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^][]*]")
_MAX_NAME_BYTES = 300


def facts_by_name(language: str, root: Node, source: bytes, definitions: Sequence[Declaration]) -> Facts:
    """Return a file's facts, from its declarations and its language's query for calls."""
    builder = FactsBuilder(source)
    _define(builder.symbols, definitions)
    functions = {one.name for one in definitions if one.kind == "function" and one.parent is None}
    has_one_namespace = spec_of(language).has_one_namespace
    for node, kind, scope, name in _uses(builder, language, root):
        is_own = kind == "calls" and has_one_namespace and name in functions
        builder.refer(node, node, kind, scope, name if is_own else f"{UNKNOWN}.{name}")
    return builder.facts


def _define(symbols: list[Symbol], definitions: Sequence[Declaration]) -> None:
    indexes: dict[Declaration | None, int] = {None: MODULE}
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


def _uses(builder: FactsBuilder, language: str, root: Node) -> Iterator[tuple[Node, str, int, str]]:
    """Yield each use with its kind, the definition around it and the name used."""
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
    spans, locals_seen = Spans(builder.symbols), set()
    for start in sorted(found):
        node, kind = found[start]
        scope, name = spans.around(start), _last_name(builder, node)
        if kind == "local":
            locals_seen.add((scope, name))
        elif name and kind != "skip" and not (kind == "calls" and (scope, name) in locals_seen):
            yield node, kind, scope, name


def _last_name(builder: FactsBuilder, node: Node) -> str:
    """Return the last part of a qualified name: `std::vector<a::B>` gives `vector`."""
    if node.end_byte - node.start_byte > _MAX_NAME_BYTES:
        return ""
    written, removed = builder.text(node), node.child_count
    if not removed:
        return written.rpartition(".")[2]
    while removed:
        written, removed = _TYPE_ARGUMENTS.subn("", written)
    return re.split(r"[.:\\\s]", written.strip())[-1]
