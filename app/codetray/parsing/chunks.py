"""Chunks and outlines, and the cutter for text that has no grammar."""

import re
from dataclasses import dataclass, field

from codetray.graph.facts import Facts
from codetray.parsing.comments import shorten, summarize, uncomment, without_legal
from codetray.parsing.lines import NumberedLines

MAX_LEAD_CHARACTERS = 240
MAX_OPENING_CHARACTERS = 300

# Without a grammar, "#" and "--" need a space after them: `#include` and `--flag` are not comments.
_LEADING_COMMENTS = re.compile(
    r"(?:\s*+(?:/\*.*?\*/|<!--.*?-->|(?://|\#!|(?:\#+|--+|;+)(?=\s))[^\n]*))*+", re.DOTALL
)


@dataclass(frozen=True, slots=True)
class Chunk:
    """Whole lines of a file, counted from 1 and including both ends."""

    start_line: int
    end_line: int
    symbol: str | None  # The dotted name of the main definition, or else of the enclosing one.
    names: tuple[str, ...]  # The bare names of the definitions that start here.
    lead: str  # The doc comment, or else the first lines of code.
    is_type: bool = field(default=False, compare=False)  # Whether `symbol` is a class or the like.


@dataclass(frozen=True, slots=True)
class Outline:
    """A file's chunks in order, and what describes the file as a whole."""

    chunks: tuple[Chunk, ...]
    type_names: tuple[str, ...]
    opening: str  # The opening comment or docstring, without legal text.
    parse_error: str | None = field(default=None, compare=False)  # Why its grammar was not used.
    facts: Facts | None = field(default=None, compare=False)


def cut_by_lines(text: str) -> Outline:
    """Cut any text into chunks of similar size, at blank lines and shallow indentation if possible."""
    lines = NumberedLines(text)
    chunks = tuple(
        Chunk(first, last, None, (), shorten(lines.text(first, last), MAX_LEAD_CHARACTERS))
        for first, last in lines.split(1, lines.count)
    )
    comments = _LEADING_COMMENTS.match(text)
    opening = without_legal(uncomment(comments[0])) if comments else ""
    return Outline(chunks, (), summarize(opening, MAX_OPENING_CHARACTERS))
