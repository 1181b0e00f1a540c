"""Parses a file and runs its language's query, giving plain data.

docs/languages.md lists the captures that a query may use.
"""

import re
from collections import defaultdict
from pkgutil import resolve_name

import tree_sitter
from msgspec.structs import replace
from tree_sitter import Node, Query

from codetray.graph.facts import Facts
from codetray.languages.common.bounded_parse import parse_bounded
from codetray.languages.common.facts_builder import last_line
from codetray.languages.kinds import FUNCTION_KINDS, TYPE_KINDS, VALUE_KINDS
from codetray.languages.registry import spec_of
from codetray.parsing.by_name import facts_by_name
from codetray.parsing.declarations import Declaration, FileSyntax, Preamble
from codetray.parsing.grammars import load_extractor, load_grammar, prepared
from codetray.parsing.readers import syntax_by_reader

# Inside a function these are local variables; C++ reads `Lock guard(mutex);` as a prototype.
_LOCAL_KINDS = VALUE_KINDS | {"prototype"}

# No real definition lies deeper, and a query's time grows with the square of the depth it visits.
_MAX_QUERY_DEPTH = 64
# Scanners keep their open blocks in a buffer of fixed size. Python's overruns it and segfaults.
_MAX_INDENTATION_LEVELS = 200
_MAX_INDENTATION_COLUMNS = 200  # This spares a minified line from being copied once for each comment.
_MAX_NAME_CHARACTERS = 120

_DEEP_INDENTATION = re.compile(r"\n[ \t]{24,}")
_TYPE_ARGUMENTS = re.compile(r"(?<!operator)<[\w:,&*<> ]*>")
_PATH_SEPARATOR = re.compile(r"[.:\\]+")
_LINE_IS_OVER = re.compile(rb"(?<=\n)|[ \t\r]*(?:\Z|[\n#@]|//)")  # Or another preamble follows.

_Captures = dict[str, list[Node]]


class UnparsableError(Exception):
    """The error for a text that would crash or hang its grammar."""


def read_syntax(text: str, language: str) -> FileSyntax | None:
    """Return what the language's query or reader finds in a text, or None if it has neither."""
    if spec_of(language).reader:
        return syntax_by_reader(_utf8(text), language)
    if not spec_of(language).grammar:
        return None
    source = _utf8(text)
    tree, seen = _parse(text, source, language)
    query = load_grammar(language)[1]
    cursor = tree_sitter.QueryCursor(query)
    cursor.set_max_start_depth(_MAX_QUERY_DEPTH)

    found = defaultdict[int, list[_Captures]](list)
    preambles: list[Preamble] = []
    docstring = ""
    for pattern, captures in cursor.matches(tree.root_node):
        if nodes := captures.get("comment") or captures.get("attribute"):
            if preamble := _preamble(nodes, captures, source, seen):
                preambles.append(preamble)
        elif "opening" in captures:
            docstring = docstring or _text(captures, "opening", seen)
        else:
            found[pattern].append(captures)
    preambles.sort(key=lambda preamble: preamble.start_line)
    definitions = _extend_sections(_definitions(query, found, source, seen), text)
    extract = load_extractor(language)
    root = tree.root_node
    facts = extract(root, source) if extract else facts_by_name(language, root, source, definitions)
    if refine := spec_of(language).refine:
        resolve_name(refine)(root, source, facts)
    return FileSyntax(definitions, preambles, docstring, facts)


def only_facts(text: str, language: str) -> Facts | None:
    """Return the same facts as `read_syntax` gives, without the work that only chunks need."""
    if extract := load_extractor(language):
        tree, source = parse(text, language)
        return extract(tree.root_node, source)
    syntax = read_syntax(text, language)
    return syntax.facts if syntax else None


def parse(text: str, language: str) -> tuple[tree_sitter.Tree, bytes]:
    """Return a text's syntax tree and its UTF-8 bytes, or raise `UnparsableError`."""
    source = _utf8(text)
    return _parse(text, source, language)[0], source


def _parse(text: str, source: bytes, language: str) -> tuple[tree_sitter.Tree, bytes]:
    """Return the syntax tree, and the bytes as the grammar has seen them."""
    if _nests_too_deeply(text):
        raise UnparsableError("it nests too deeply for the parser")
    seen = prepared(language, source)
    tree = parse_bounded(load_grammar(language)[0], seen)
    if tree is None:
        raise UnparsableError("the parser took too long")
    return tree, seen


def _utf8(text: str) -> bytes:
    return text.removeprefix("\ufeff").encode(errors="replace")


def _definitions(
    query: Query, matches: dict[int, list[_Captures]], source: bytes, seen: bytes
) -> list[Declaration]:
    # Where patterns capture the same name, the first in the query file wins: specific before general.
    by_name: dict[int, tuple[Node, str, _Captures, list[str]]] = {}
    for pattern in sorted(matches):
        owner = query.pattern_settings(pattern).get("owner")
        for captures in matches[pattern]:
            start = (captures.get("name") or captures["path"])[0].start_byte
            if start not in by_name:
                label = next(label for label in captures if label.startswith(("definition.", "skip")))
                path = [owner, *_path(captures, seen)] if owner else _path(captures, seen)
                by_name[start] = captures[label][0], label.partition(".")[2], captures, path

    definitions: list[Declaration] = []
    enclosing: list[tuple[Node, int, Declaration]] = []
    in_order = sorted(by_name.values(), key=lambda found: (found[0].start_byte, -found[0].end_byte))
    for node, kind, captures, path in in_order:
        body = captures.get("body", [node])[0]
        # One node may define several names, as in `const a, b = 1, 2`: those are siblings.
        while enclosing and (enclosing[-1][1] < body.end_byte or enclosing[-1][0] == node):
            enclosing.pop()
        parent = enclosing[-1][2] if enclosing else None
        is_local = kind in _LOCAL_KINDS and parent is not None and parent.kind in FUNCTION_KINDS
        if is_local or not kind or path[-1] in ("", "_"):  # Error recovery invents empty names.
            continue
        if kind == "function" and (len(path) > 1 or (parent and parent.kind in TYPE_KINDS)):
            kind = "method"
        symbol = ".".join([parent.symbol, *path] if parent else path)
        last = _without_trailing_comments(body, source)
        span = node.start_point.row + 1, last_line(last), node.start_byte, last.end_byte
        name = (captures.get("name") or captures["path"])[0]
        rest = _text(captures, "doc", seen), name.byte_range, last_line(name)
        definitions.append(Declaration(path[-1], kind, symbol, *span, parent, path[:-1], *rest))
        enclosing.append((node, body.end_byte, definitions[-1]))
    return definitions


def _preamble(nodes: list[Node], captures: _Captures, source: bytes, seen: bytes) -> Preamble | None:
    """Return a comment or an attribute as a preamble, or None if it shares a line with code."""
    first, last = nodes[0], nodes[-1]
    start, (row, column) = first.start_byte, first.start_point
    if column > _MAX_INDENTATION_COLUMNS or source[start - column : start].strip(b" \t"):
        return None
    if not _LINE_IS_OVER.match(source, last.end_byte):
        return None
    is_comment = "comment" in captures
    # Some projects leave a blank line below each /** doc comment */. At the top, it is the file's own.
    is_doc_block = row > 0 and source.startswith((b"/** ", b"/**\n", b"/**\r"), start)
    return Preamble(
        row + 1, last_line(last), is_comment, is_doc_block or not is_comment, _text(captures, "doc", seen)
    )


def _extend_sections(definitions: list[Declaration], text: str) -> list[Declaration]:
    """Extend each section, which is captured by its heading, up to the next definition."""
    ends = [definition.start_line - 1 for definition in definitions[1:]] + [text.count("\n") + 1]
    return [
        replace(definition, end_line=end) if definition.kind == "section" else definition
        for definition, end in zip(definitions, ends, strict=False)
    ]


def _path(captures: _Captures, seen: bytes) -> list[str]:
    """Return the parts of a definition's name as it is written: `Foo<T>::bar` gives Foo and bar."""
    name = " ".join(_text(captures, "name", seen)[:_MAX_NAME_CHARACTERS].split())
    if "path" not in captures:
        return [name]
    written = " ".join(_text(captures, "path", seen)[:_MAX_NAME_CHARACTERS].split())
    parts = [*_PATH_SEPARATOR.split(_TYPE_ARGUMENTS.sub("", written)), name]
    # An unknown macro before a C++ name is read as part of it, so only the last word counts.
    return [part if "operator " in part else part.split()[-1] for part in parts if part.strip()] or [""]


def _text(captures: _Captures, label: str, seen: bytes) -> str:
    """Return a capture's text. `Node.text` would be far slower, since it calls the parser's reader."""
    nodes = captures.get(label)
    return seen[nodes[0].start_byte : nodes[0].end_byte].decode(errors="replace") if nodes else ""


def _without_trailing_comments(node: Node, source: bytes) -> Node:
    """Return the node, or its last real token: a block closed by indentation runs up to the next code."""
    if not source[node.end_byte - 1 : node.end_byte].isspace():
        return node
    while children := [c for c in node.children if not c.is_extra and c.end_byte > c.start_byte]:
        node = children[-1]
    return node


def _nests_too_deeply(text: str) -> bool:
    # Every level needs an indentation of its own, so counting the different ones bounds the depth.
    return len(set(_DEEP_INDENTATION.findall(text))) > _MAX_INDENTATION_LEVELS
