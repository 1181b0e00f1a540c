"""Parses a file and runs its language's query, giving plain data. The only user of tree-sitter.

docs/languages.md lists the captures that a query may use.
"""

import re
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module, resources

import tree_sitter
from tree_sitter import Node

from codetray.parsing.languages import BY_NAME

FUNCTION_KINDS = frozenset({"function", "method", "constructor", "macro"})
TYPE_KINDS = frozenset({"class", "struct", "enum", "interface", "trait", "module", "type", "extension"})
VALUE_KINDS = frozenset({"constant", "property"})
KINDS = FUNCTION_KINDS | TYPE_KINDS | VALUE_KINDS | {"prototype", "section"}

# No real definition lies deeper, and a query's time grows with the square of the depth it visits.
_MAX_QUERY_DEPTH = 64
# Scanners keep their open blocks in a buffer of fixed size. Python's overruns it and segfaults.
_MAX_INDENTATION_LEVELS = 200
_MAX_NAME_CHARACTERS = 120

_DEEP_INDENTATION = re.compile(r"\n[ \t]{24,}")
_TYPE_ARGUMENTS = re.compile(r"(?<!operator)<[\w:,&*<> ]*>")
_PATH_SEPARATOR = re.compile(r"[.:\\]+")
_INHERITS = re.compile(r"^; inherits: (\S+)$", re.MULTILINE)

_Captures = dict[str, list[Node]]


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    name: str
    kind: str
    symbol: str  # The dotted name, such as Class.method.
    start_line: int  # Comments and attributes above the definition are not part of its span.
    end_line: int
    parent: "Definition | None"
    docstring: str  # As written, with its quotes.


@dataclass(frozen=True, slots=True)
class Preamble:
    """A comment or an attribute that starts its line, and so belongs to what follows."""

    start_line: int
    end_line: int
    is_comment: bool
    docstring: str


@dataclass(frozen=True, slots=True)
class Syntax:
    definitions: list[Definition]  # In source order, parents first.
    preambles: list[Preamble]  # In source order.
    docstring: str  # The file's own.


def read_syntax(text: str, language: str) -> Syntax | None:
    """What the language's query finds; None if there is no grammar or the text would crash it."""
    if language not in BY_NAME or BY_NAME[language].grammar is None or _nests_too_deeply(text):
        return None
    parser, query = load_grammar(language)
    source = text.encode(errors="replace")
    cursor = tree_sitter.QueryCursor(query)
    cursor.set_max_start_depth(_MAX_QUERY_DEPTH)

    found: list[tuple[int, _Captures]] = []
    preambles: list[Preamble] = []
    docstring = ""
    for pattern, captures in cursor.matches(parser.parse(source).root_node):
        if nodes := captures.get("comment") or captures.get("attribute"):
            if _starts_its_line(nodes[0], source):
                preambles.append(Preamble(*_span(nodes[0]), "comment" in captures, _text(captures, "doc")))
        elif "opening" in captures:
            docstring = docstring or _text(captures, "opening")
        else:
            found.append((pattern, captures))
    preambles.sort(key=lambda preamble: preamble.start_line)
    return Syntax(_extend_sections(_definitions(found), text), preambles, docstring)


@cache
def load_grammar(language: str) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    """The parser and the query of a language that has a grammar. A parser belongs to one thread."""
    module, _, function = str(BY_NAME[language].grammar).partition(":")
    grammar = tree_sitter.Language(getattr(import_module(module), function)())
    return tree_sitter.Parser(grammar), tree_sitter.Query(grammar, query_source(language))


def query_source(name: str) -> str:
    """A query file, with each `; inherits: other` line replaced by that file."""
    source = (resources.files("codetray.parsing") / "queries" / f"{name}.scm").read_text(encoding="utf-8")
    return _INHERITS.sub(lambda line: query_source(line[1]), source)


def _definitions(matches: list[tuple[int, _Captures]]) -> list[Definition]:
    # Where patterns capture the same name, the first in the query file wins: specific before general.
    by_name: dict[int, tuple[Node, str, _Captures]] = {}
    for _, captures in sorted(matches, key=lambda match: match[0]):
        label = next(label for label in captures if label.startswith("definition."))
        name_node = (captures.get("name") or captures["path"])[0]
        by_name.setdefault(name_node.start_byte, (captures[label][0], label.partition(".")[2], captures))

    definitions: list[Definition] = []
    enclosing: list[tuple[Node, Definition]] = []
    for node, kind, captures in sorted(by_name.values(), key=lambda d: (d[0].start_byte, -d[0].end_byte)):
        # One node may define several names, as in `const a, b = 1, 2`: those are siblings.
        while enclosing and (enclosing[-1][0].end_byte < node.end_byte or enclosing[-1][0] == node):
            enclosing.pop()
        parent = enclosing[-1][1] if enclosing else None
        is_local = kind in VALUE_KINDS and parent is not None and parent.kind in FUNCTION_KINDS
        path = _path(captures)
        if is_local or not path[-1]:  # Error recovery invents empty names.
            continue
        if kind == "function" and (len(path) > 1 or (parent and parent.kind in TYPE_KINDS)):
            kind = "method"
        symbol = ".".join([parent.symbol, *path] if parent else path)
        definitions.append(Definition(path[-1], kind, symbol, *_span(node), parent, _text(captures, "doc")))
        enclosing.append((node, definitions[-1]))
    return definitions


def _extend_sections(definitions: list[Definition], text: str) -> list[Definition]:
    """A section is captured by its heading, and runs up to the next definition."""
    ends = [definition.start_line - 1 for definition in definitions[1:]] + [text.count("\n") + 1]
    return [
        replace(definition, end_line=end) if definition.kind == "section" else definition
        for definition, end in zip(definitions, ends, strict=False)
    ]


def _path(captures: _Captures) -> list[str]:
    """The parts of a definition's name as it is written: `Foo<T>::bar` gives Foo and bar."""
    name = " ".join(_text(captures, "name")[:_MAX_NAME_CHARACTERS].split())
    if "path" not in captures:
        return [name]
    written = " ".join(_text(captures, "path")[:_MAX_NAME_CHARACTERS].split())
    parts = [*_PATH_SEPARATOR.split(_TYPE_ARGUMENTS.sub("", written)), name]
    return [part.strip() for part in parts if part.strip()] or [""]


def _text(captures: _Captures, label: str) -> str:
    nodes = captures.get(label)
    return (nodes[0].text or b"").decode(errors="replace") if nodes else ""


def _span(node: Node) -> tuple[int, int]:
    start_row = node.start_point.row
    end_row, end_column = node.end_point
    # A node that takes in its line feed ends at the very start of the next line.
    return start_row + 1, max(start_row + 1, end_row + 1 if end_column else end_row)


def _starts_its_line(node: Node, source: bytes) -> bool:
    column = node.start_point.column
    return column < 200 and not source[node.start_byte - column : node.start_byte].strip(b" \t\xef\xbb\xbf")


def _nests_too_deeply(text: str) -> bool:
    # Every level needs an indentation of its own, so counting the different ones bounds the depth.
    return len(set(_DEEP_INDENTATION.findall(text))) > _MAX_INDENTATION_LEVELS
