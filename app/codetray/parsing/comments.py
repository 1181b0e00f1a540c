"""Turns comments and docstrings into the short plain text that gets embedded.

One set of patterns serves every language: a marker stripped by mistake costs a little punctuation.
"""

import re

_READ_AT_MOST = 8_000  # Characters; enough to get past the longest licence header.

_OPENING_MARKER = re.compile(
    r"""^[ \t]*(?:/\*+!?|//[/!]*|\*+(?!/)|\#+|--\[=*\[|--+|<!--|;+|=begin|=end)""", re.MULTILINE
)
_CLOSING_MARKER = re.compile(r"(?:\*/|-->|\]=*\])[ \t\r]*$", re.MULTILINE)
_QUOTED = re.compile(r"""~?[A-Za-z]{0,2}(\"\"\"|'''|"|')(.*?)(?:\1\s*)?\Z""", re.DOTALL)
# Rulers, and the tags of XML and HTML doc comments. `<see cref="X"/>` leaves its X behind.
_DECORATION = re.compile(
    r"""[-=*#~_/+]{4,}
    | </?(?:summary|remarks|returns|value|example|para|param|typeparam|code|pre|[bcip]|em|li|[ou]l)>
    | <\w+\ (?:cref|name|langword)="([^"]*)"\ ?/?>""",
    re.VERBOSE,
)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_LEGAL = re.compile(
    r"""copyright|\(c\)\ \d|\(c\)\ [A-Z]\w+\ |©|spdx-|all\ rights\ reserved|licen[cs]ed\ (?:under|to)
    |\b(?:the|this|mit|bsd|apache|public|style)\ licen[cs]e\b|[/@]licen[cs]e|licen[cs]e:|warrant(?:y|ies)
    |permission\ is\ hereby|redistribution|endorse\ or\ promote|this\ file\ is\ part\ of|free\ software""",
    re.IGNORECASE | re.VERBOSE,
)
# Lines addressed to a tool: shebangs, editor modes, build tags, linter switches.
_DIRECTIVE = re.compile(
    r"""^[ \t]*(?:\#!.*|(?:\#|//|/\*|--)[-/ ]*(?:
        .*-\*- | vim?: | (?:en)?coding[:=] | frozen_string_literal | go:\w | \+build | eslint- | @ts- | <reference
        | (?:type|typed|mypy|ruff|flake8|pylint|pyright|rubocop|swiftlint|fmt): | noqa | shellcheck\ | @diagnostic
    ).*)""",
    re.MULTILINE | re.VERBOSE,
)


def comment_text(comment: str, limit: int) -> str:
    """What a run of comments says, without markers, directives and legal paragraphs."""
    bare = _DIRECTIVE.sub("", comment[:_READ_AT_MOST])
    return _prose(_CLOSING_MARKER.sub("", _OPENING_MARKER.sub("", bare)), limit)


def docstring_text(docstring: str, limit: int) -> str:
    """What a string literal or a paragraph says, without quotes and legal paragraphs."""
    quoted = _QUOTED.match(docstring[:_READ_AT_MOST])
    return _prose(quoted[2] if quoted else docstring[:_READ_AT_MOST], limit)


def shorten(text: str, limit: int) -> str:
    """The start of `text` on one line of at most `limit` characters."""
    return " ".join(text.split(maxsplit=limit // 2)[: limit // 2])[:limit].rstrip()


def _prose(text: str, limit: int) -> str:
    kept = ""
    for paragraph in _PARAGRAPH_BREAK.split(text):
        words = " ".join(paragraph.split())
        if not _LEGAL.search(words):
            kept += " " + _DECORATION.sub(r" \1 ", words)
        if len(kept) > 2 * limit:
            break
    return shorten(kept, limit)
