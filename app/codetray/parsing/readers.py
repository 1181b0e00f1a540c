"""The syntax of a language that has a reader in place of a grammar: what chunks need comes from its facts."""

from pkgutil import resolve_name

from codetray.graph.facts import MODULE, Facts, Symbol
from codetray.languages.common.facts_builder import join_comments
from codetray.languages.registry import spec_of
from codetray.parsing.declarations import Declaration, FileSyntax, Preamble

_MAX_INDENTATION_COLUMNS = 200  # This spares a long line from being searched once for each comment.


def syntax_by_reader(source: bytes, language: str) -> FileSyntax:
    """Return the definitions, comments and facts that a language's reader finds in a UTF-8 text."""
    facts = resolve_name(spec_of(language).reader)(source)
    comments = [one for one in facts.symbols if one.kind == "comment"]
    preambles = [_preamble(one, source) for one in comments if _stands_alone(one, source)]
    joined = comments[:1]
    for one in comments[1:]:
        if not join_comments(joined[-1], one, source):
            joined.append(one)
    facts.symbols[len(facts.symbols) - len(comments) :] = joined  # They come last.
    return FileSyntax(_declarations(facts), preambles, "", facts)


def _declarations(facts: Facts) -> list[Declaration]:
    """Return the definitions. A hidden symbol is an extension, and a namespace only part of a name."""
    declared: dict[int, Declaration | None] = {MODULE: None}
    names = {MODULE: ""}
    for number, one in enumerate(facts.symbols[1:], 1):
        names[number] = f"{names[one.parent]}.{one.name}".removeprefix(".")
        declared[number] = parent = declared[one.parent]
        if one.kind not in ("namespace", "comment"):
            span = one.start_line, one.end_line, one.start, one.end
            named = (one.start, one.start), one.name_line or one.start_line
            kind = "extension" if one.hidden else one.kind
            declared[number] = Declaration(one.name, kind, names[number], *span, parent, [], "", *named)
    return list(filter(None, dict.fromkeys(declared.values())))


def _stands_alone(comment: Symbol, source: bytes) -> bool:
    before = source[max(comment.start - _MAX_INDENTATION_COLUMNS, 0) : comment.start].rpartition(b"\n")[2]
    after = source[comment.end : comment.end + _MAX_INDENTATION_COLUMNS].partition(b"\n")[0]
    return not before.strip() and not after.strip()


def _preamble(comment: Symbol, source: bytes) -> Preamble:
    text = source[comment.start : comment.end].decode(errors="replace")
    docstring = text if text.startswith('"') else ""
    return Preamble(comment.start_line, comment.end_line, True, False, docstring)
