"""Turns comments and docstrings into the short plain text that gets embedded.

One set of patterns serves every language: a marker stripped by mistake costs a little punctuation.
"""

import re

_READ_AT_MOST = 8_000  # So many characters get past the longest licence header.

_OPENING_MARKER = re.compile(
    r"""^[ \t]*(?:/\*+[!/]?|//[/!]*|\*+(?!/)|\#+|--\[=*\[|--+|<!--|;+|=begin|=end)""", re.MULTILINE
)
_CLOSING_MARKER = re.compile(r"(?:\*/|-->|\]=*\])[ \t\r]*$", re.MULTILINE)
_QUOTED = re.compile(r"""(?:~[sS]|[rRuU])?(\"\"\"|'''|"|')(.*)\1""", re.DOTALL)
# Rulers, and the tags of XML and HTML doc comments. `<see cref="X"/>` leaves its X behind.
_DECORATION = re.compile(
    r"""[-=*#~_/+]{4,}
    | </?(?:summary|remarks|returns|value|example|para|param|typeparam|code|pre|[bcip]|em|li|[ou]l)>
    | <\w+\ (?:cref|name|langword)="([^"]*)"\ ?/?>""",
    re.VERBOSE,
)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_LEGAL = re.compile(
    r"""copyright|^\(c\)\ |©|spdx-|all\ rights\ reserved|licen[cs]ed\ (?:under|to)
    |\b(?:the|this|mit|bsd|apache|public|style)\ licen[cs]e\b|[/@]licen[cs]e|licen[cs]e:|warrant(?:y|ies)
    |permission\ is\ hereby|redistribution|endorse\ or\ promote|this\ file\ is\ part\ of|free\ software""",
    re.VERBOSE,
)
# Lines addressed to a tool: shebangs, editor modes, build tags, linter switches.
_DIRECTIVE = re.compile(
    r"""^[ \t]*(?:\#!.*|(?:\#|//|/\*|--)[/ ]*+(?:
        .*-\*- | vim?: | (?:en)?coding[:=] | frozen_string_literal | go:\w | \+build | <reference
        | eslint- | @ts- | noqa | shellcheck\ | @diagnostic
        | (?:type|typed|mypy|ruff|flake8|pylint|pyright|rubocop|swiftlint|fmt):
    ).*)""",
    re.MULTILINE | re.VERBOSE,
)


def uncomment(comments: str) -> str:
    """Return what a run of comments says, without markers and directives."""
    bare = _DIRECTIVE.sub("", comments[:_READ_AT_MOST])
    return _CLOSING_MARKER.sub("", _OPENING_MARKER.sub("", bare))


def unquote(docstring: str) -> str:
    """Return what a string literal says. Other text stays as it is."""
    quoted = _QUOTED.fullmatch(docstring)
    return (quoted[2] if quoted else docstring)[:_READ_AT_MOST]


def without_legal(prose: str) -> str:
    """Drop the paragraphs of a copyright or licence header."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in _PARAGRAPH_BREAK.split(prose))
    return "\n\n".join(paragraph for paragraph in paragraphs if not _LEGAL.search(paragraph.lower()))


def summarize(prose: str, limit: int) -> str:
    """Return the start of `prose` without rulers and markup, on one line of at most `limit` characters."""
    return shorten(_DECORATION.sub(r" \1 ", shorten(prose, 3 * limit)), limit)


def shorten(text: str, limit: int) -> str:
    """Return the start of `text` on one line of at most `limit` characters."""
    most_words = limit // 2
    return " ".join(text.split(maxsplit=most_words)[:most_words])[:limit].rstrip()
