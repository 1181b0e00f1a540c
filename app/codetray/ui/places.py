"""The places in the code that the search page lists, and the line that stands for each."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from codetray.contract.search import SearchResult
from codetray.contract.symbols import SymbolInfo, Usage

_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])|[^\W\da-zA-Z_]{2,}")
# Words that begin alike count as the same, as "hashed" and "hash" do.
_STEM_LETTERS = 4
_FILLERS = frozenset({"and", "are", "does", "for", "how", "the", "what", "when", "where", "which", "why"})
_LONGEST_LINE = 200


@dataclass(frozen=True)
class CodePlace:
    """Some `lines` of a file. `code` is the text of `line`, and `content` that of all, if known."""

    repo: str
    repo_path: str
    branch: str | None
    file_path: str
    lines: range
    line: int
    title: str
    code: str
    language: str = ""
    content: str = ""

    def at_definition(self, one: SymbolInfo) -> "CodePlace":
        """Return the place of a definition in the same repository."""
        lines = range(one.start_line, one.end_line + 1)
        return self._at(one.file_path, lines, one.qualified_name, one.signature)

    def at_usage(self, one: Usage) -> "CodePlace":
        """Return the place of a use in the same repository. Its title is the definition that it is in."""
        name = one.source.rpartition("/")[2].partition(":")[2].partition("(")[0].strip("`")
        is_named = name.isidentifier() and "/module:" in one.source.rpartition("/")[0]
        title = name if is_named else PurePosixPath(one.file_path).name
        return self._at(one.file_path, range(one.line, one.line + 1), title, one.text)

    def _at(self, path: str, lines: range, title: str, code: str) -> "CodePlace":
        return replace(
            self,
            file_path=path,
            lines=lines,
            line=lines.start,
            title=title,
            code=code,
            language="",
            content="",
        )


def place_of(result: SearchResult, query: str) -> CodePlace:
    texts = result.content.split("\n")
    line = result.match_lines[0] if result.match_lines else result.start_line + _best_line(texts, query)
    return CodePlace(
        result.repo,
        result.repo_path,
        result.branch,
        result.file_path,
        range(result.start_line, result.end_line + 1),
        line,
        result.symbol or PurePosixPath(result.file_path).name,
        _around(texts[min(line - result.start_line, len(texts) - 1)].strip(), query.strip()),
        result.language,
        result.content,
    )


def _best_line(texts: list[str], query: str) -> int:
    """Return the position of the first line that has the query itself, or else most of its words."""
    whole, stems = query.strip().casefold(), _stems(query)

    def fit(at: int) -> tuple[bool, int, bool]:
        text = texts[at]
        return whole in text.casefold(), len(stems & _stems(text[:_LONGEST_LINE])), bool(text.strip())

    return max(range(len(texts)), key=fit)


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in map(str.casefold, _WORD.findall(text)) if word not in _FILLERS}


def _around(text: str, query: str) -> str:
    """Return a line from near where the query stands in it, since a row shows only its beginning."""
    start = text.lower().find(query.lower()) - 12
    return (f"…{text[start:]}" if start > 12 else text)[:_LONGEST_LINE]
