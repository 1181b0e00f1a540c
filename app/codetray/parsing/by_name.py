"""The facts of a language with no extractor: the chunker's definitions, and uses by name.

docs/languages.md lists the captures that a query for uses may use.
"""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node, Query, QueryCursor

from codetray.graph.facts import MODULE, UNKNOWN, Facts, Import, Symbol
from codetray.languages.common.facts_builder import FactsBuilder
from codetray.languages.common.spans import Spans
from codetray.languages.registry import spec_of
from codetray.parsing.declarations import Declaration
from codetray.parsing.grammars import load_uses

# Where several capture one name, the last counts.
_CAPTURES = """reads uses_type writes member_reads member_writes references annotates calls method_call
    instantiates implements extends imports_symbol imports_module alias local skip"""
_RANKS = {capture: rank for rank, capture in enumerate(_CAPTURES.split())}
_KINDS = {"member_reads": "reads", "member_writes": "writes"}
# A local can hide these names, and an import can have renamed them.
_BARE = frozenset(
    {"reads", "writes", "uses_type", "annotates", "calls", "instantiates", "implements", "extends"}
)
_MAX_QUERY_DEPTH = 128  # A query's time grows with the square of the depth it visits.
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^][]*]")
_MAX_NAME_BYTES = 300


def facts_by_name(language: str, root: Node, source: bytes, definitions: Sequence[Declaration]) -> Facts:
    """Return a file's facts, from its declarations and its language's query for uses."""
    builder = FactsBuilder(source)
    _define(builder.symbols, definitions)
    functions = {one.name for one in definitions if one.kind == "function" and one.parent is None}
    has_one_namespace = spec_of(language).has_one_namespace
    query = load_uses(language)
    for node, kind, scope, name in _uses(builder, query, root, definitions) if query else ():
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
        symbols[-1].name_line = one.name_line if one.name_line != one.start_line else 0


def _uses(
    builder: FactsBuilder, query: Query, root: Node, definitions: Sequence[Declaration]
) -> Iterator[tuple[Node, str, int, str]]:
    """Yield each use with its kind, the definition around it and the name used, and record the imports."""
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(_MAX_QUERY_DEPTH)
    found: dict[int, tuple[Node, str]] = {}
    originals: dict[str, str] = {}
    for _, captures in cursor.matches(root):
        for capture in captures.keys() & _RANKS.keys():
            for node in captures[capture]:
                if _RANKS[capture] >= _RANKS[found.setdefault(node.start_byte, (node, capture))[1]]:
                    found[node.start_byte] = node, capture
        if "alias" in captures and "imports_symbol" in captures:
            originals[_last_name(builder, captures["alias"][0])] = _last_name(
                builder, captures["imports_symbol"][0]
            )
    own_names = {one.name_span[1] for one in definitions}
    spans, locals_seen = Spans(builder.symbols), set()
    for start in sorted(found):
        node, capture = found[start]
        scope, name = spans.around(start), _last_name(builder, node)
        if capture == "local":
            locals_seen.add((scope, name))
        elif capture == "imports_module":
            builder.bring_in(node, node, capture, Import(MODULE, "", builder.text(node).strip("\"'<>")))
        elif name and capture not in ("skip", "alias") and node.end_byte not in own_names:
            if capture not in _BARE:
                yield node, _KINDS.get(capture, capture), scope, name
            elif (scope, name) not in locals_seen:
                yield node, capture, scope, originals.get(name, name)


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
