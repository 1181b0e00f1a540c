"""Cuts a file into chunks, and gives each the name and the words that search knows it by."""

from dataclasses import replace

from codetray.languages.kinds import FUNCTION_KINDS, TYPE_KINDS
from codetray.languages.registry import spec_of
from codetray.parsing.chunks import MAX_LEAD_CHARACTERS, MAX_OPENING_CHARACTERS, Chunk, Outline, cut_by_lines
from codetray.parsing.commented import CommentedFile
from codetray.parsing.comments import shorten, summarize, uncomment, without_legal
from codetray.parsing.declarations import Declaration
from codetray.parsing.pieces import Piece, find_pieces
from codetray.parsing.syntax import UnparsableError, read_syntax


def cut(text: str, language: str) -> Outline:
    """Cut `text` along its definitions, or by lines if the language has no grammar."""
    try:
        syntax = read_syntax(text, language)
    except UnparsableError as error:
        return replace(cut_by_lines(text), parse_error=str(error))
    if syntax is None:
        return cut_by_lines(text)
    source = CommentedFile(text, syntax, spec_of(language).boundary)
    chunks = tuple(_chunk(source, piece) for piece in find_pieces(source))
    return Outline(chunks, _type_names(source), _opening(source), facts=syntax.facts)


def _chunk(source: CommentedFile, piece: Piece) -> Chunk:
    starting = source.starting_in(piece.first, piece.last)
    main = _main_definition(source, piece, starting)
    # An extension or an `impl` block adds to a type that is defined elsewhere.
    names = dict.fromkeys(definition.name for definition in starting if definition.kind != "extension")
    doc = summarize(source.doc(main), MAX_LEAD_CHARACTERS) if main and main in starting else ""
    lead = doc or _first_words(source, piece)
    symbol, is_type = (main.symbol, main.kind in TYPE_KINDS) if main else (None, False)
    return Chunk(piece.first, piece.last, symbol, tuple(names), lead, is_type)


def _main_definition(source: CommentedFile, piece: Piece, starting: list[Declaration]) -> Declaration | None:
    if piece.stands_alone and piece.definition:
        members = [definition for definition in starting if definition.parent is piece.definition]
        return members[0] if piece.definition.kind == "extension" and len(members) == 1 else piece.definition
    members = [definition for definition in starting if definition.parent is piece.owner]
    # A class's header, or a run of its getters, is about the class.
    if not members or (piece.owner and (len(members) > 1 or piece.owner in starting)):
        return piece.owner
    # A constant below thirty imports is not what the chunk is about.
    covered = sum(member.end_line - source.first_line(member) + 1 for member in members)
    if 3 * covered < piece.last - piece.first + 1:
        return piece.owner
    return max(members, key=lambda member: member.end_line - member.start_line)


def _first_words(source: CommentedFile, piece: Piece) -> str:
    """Return the comment that a piece starts with, or else its code."""
    code = source.after_comments(piece.first, piece.last)
    if code > piece.first:
        comment = without_legal(uncomment(source.lines.text(piece.first, code - 1)))
        if summary := summarize(comment, MAX_LEAD_CHARACTERS):
            return summary
    return shorten(source.lines.text(code, piece.last), MAX_LEAD_CHARACTERS)


def _type_names(source: CommentedFile) -> tuple[str, ...]:
    types = [
        definition
        for definition in source.definitions
        if definition.kind in TYPE_KINDS
        and not (definition.parent and definition.parent.kind in FUNCTION_KINDS)
    ]
    # A long list gets cut short, and aliases say the least about a file.
    types.sort(key=lambda definition: definition.kind == "type")
    return tuple(dict.fromkeys(definition.name for definition in types))


def _opening(source: CommentedFile) -> str:
    opening = summarize(source.file_doc(), MAX_OPENING_CHARACTERS)
    if " " in opening:  # A single word is usually the file's name, above a licence.
        return opening
    return summarize(_only_type_doc(source), MAX_OPENING_CHARACTERS) or opening


def _only_type_doc(source: CommentedFile) -> str:
    """Return the doc comment of the one class that fills a file, as is usual in Java."""
    types = [d for d in source.definitions if d.kind in TYPE_KINDS and d.parent is None]
    if len(types) != 1:
        return ""
    below_header = source.lines.count - source.after_comments(1, source.lines.count)
    fills_the_file = 2 * (types[0].end_line - source.first_line(types[0])) > below_header
    return source.doc(types[0]) if fills_the_file else ""
