"""Searching the index."""

from typing import Annotated, ClassVar

from codetray.contract.arguments import about, check_path, page_size
from codetray.contract.base import Data, Query
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.phrases import count, on_branch
from codetray.contract.questions import IndexResult, Paged

MODES = ("hybrid", "keyword", "semantic", "text", "regex")
DEFAULT_MODE = "hybrid"
MAX_RESULTS = 50
MAX_QUERY_LENGTH = 20_000
_PREVIEW_LINES = 8
_PREVIEW_WIDTH = 160


class SearchResult(Data, frozen=True):
    repo: str
    file_path: str
    start_line: int
    end_line: int
    symbol: str | None
    content: str
    score: float
    language: str
    repo_path: str
    branch: str | None = None  # This is None in a checkout, whose files are on disk.
    signals: dict[str, float] | None = None  # With `explain`, these are the parts that `score` is the sum of.


class SearchResults(IndexResult, frozen=True):
    results: tuple[SearchResult, ...]


def _check_query(field: str, query: str) -> None:
    if not query.strip():
        raise invalid(field, "Query cannot be empty")
    if len(query) > MAX_QUERY_LENGTH:
        message = f"Query is {len(query):,} characters long; the limit is {MAX_QUERY_LENGTH:,}"
        raise CodetrayError(Code.LIMIT_EXCEEDED, message, field=field)


class SearchCode(Paged[SearchResults], frozen=True):
    covers_all_repositories: ClassVar[bool] = True

    query: Annotated[
        str | None,
        about("A question, words or an identifier. Required unless cursor is given", check=_check_query),
    ] = None
    language: Annotated[str | None, about("Language name or file extension")] = None
    path: Annotated[str | None, about("Only this file, folder or glob", check=check_path)] = None
    mode: Annotated[
        str | None,
        about(
            "hybrid (default) ranks by words and meaning; text finds an exact string; regex takes RE2 syntax",
            fallback=DEFAULT_MODE,
            enum=MODES,
        ),
    ] = None
    explain: Annotated[bool | None, about("Give each score by signal")] = None
    limit: Annotated[int | None, page_size(10, MAX_RESULTS)] = None

    def __post_init__(self) -> None:
        if self.query is None and not self.cursor:
            raise invalid("query", "Missing required argument: query")
        super().__post_init__()

    @property
    def uses_vectors(self) -> bool:
        return (self.mode or DEFAULT_MODE) in ("hybrid", "semantic")


class Preview(Data, frozen=True):
    text: str


class PreviewFile(Query[Preview], frozen=True):
    """Asks for the whole of a result's file, as it was indexed."""

    repo_path: str
    file_path: str
    branch: str | None = None


def results_text(found: SearchResults) -> str:
    """Return the results for an agent, each with all its lines."""
    blocks = []
    for number, one in enumerate(found.results, 1):
        place = f"[{on_branch(one.repo, one.branch)}] {one.file_path}:{one.start_line}-{one.end_line}"
        heading = f"{number}. {place} {one.symbol or ''} {one.signals or ''}".rstrip()
        blocks.append(f"{heading}\n{one.content}" if one.content else heading)
    return "\n\n".join(blocks) or _nothing(found)


def results_preview(found: SearchResults) -> str:
    """Return the results for a terminal, each with its first few lines."""
    return "\n\n".join(map(_preview, found.results)) or _nothing(found)


def _nothing(found: SearchResults) -> str:
    return "No results so far." if found.timed_out else "No results."


def _preview(result: SearchResult) -> str:
    lines = result.content.split("\n")
    text = [
        f"{result.file_path}:{result.start_line}-{result.end_line}  {result.symbol or ''}".rstrip()
        + f"  [{on_branch(result.repo, result.branch)}]"
    ]
    numbered = enumerate(lines[:_PREVIEW_LINES], result.start_line)
    text += [f"{number:6}  {line[:_PREVIEW_WIDTH]}".rstrip() for number, line in numbered]
    if len(lines) > _PREVIEW_LINES:
        text.append(f"{'':8}({count(len(lines) - _PREVIEW_LINES, 'more line')})")
    if result.signals is not None:
        parts = sorted(result.signals.items(), key=lambda part: -abs(part[1]))
        text.append(
            f"{'':8}score {result.score:.2f} = " + ", ".join(f"{name} {part:+.2f}" for name, part in parts)
        )
    return "\n".join(text)
