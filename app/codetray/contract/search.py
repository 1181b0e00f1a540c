"""Searching the index."""

from typing import Annotated

from codetray.contract.arguments import (
    Branch,
    Cursor,
    ProjectId,
    about,
    check_choice,
    check_limit,
    check_project_id,
)
from codetray.contract.base import Data, Query
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.repos import IndexState

MODES = ("hybrid", "keyword", "semantic", "text", "regex")
DEFAULT_MODE = "hybrid"
DEFAULT_RESULTS = 10
MAX_RESULTS = 50
MAX_QUERY_LENGTH = 20_000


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
    branch: str | None = None  # None in a checkout, whose files are on disk.
    signals: dict[str, float] | None = None  # With `explain`, the parts that `score` is the sum of.


class SearchResults(Data, frozen=True):
    """`notices` say, in words, whatever kept this answer from being whole."""

    results: tuple[SearchResult, ...]
    next_cursor: str | None
    index: IndexState
    notices: tuple[str, ...] = ()


class SearchCode(Query[SearchResults], frozen=True):
    """What is left out comes from the cursor, if there is one, and otherwise from the defaults."""

    query: Annotated[
        str | None, about("A question, words or an identifier. Required unless cursor is given")
    ] = None
    repo: Annotated[
        str | None, about("Repository name, or any absolute path inside one (default: all of them)")
    ] = None
    branch: Branch = None
    project_id: ProjectId = None
    language: Annotated[str | None, about("Language name or file extension")] = None
    path: Annotated[str | None, about("Only this file, folder or glob")] = None
    mode: Annotated[
        str | None,
        about(
            "hybrid (default) ranks by words and meaning; text finds an exact string; regex takes RE2 syntax",
            enum=MODES,
        ),
    ] = None
    limit: Annotated[
        int | None, about(f"Results per page (default {DEFAULT_RESULTS})", minimum=1, maximum=MAX_RESULTS)
    ] = None
    cursor: Cursor = None
    explain: Annotated[bool | None, about("Give each score by signal")] = None

    def __post_init__(self) -> None:
        if self.query is None and not self.cursor:
            raise invalid("query", "Missing required argument: query")
        if self.query is not None and not self.query.strip():
            raise invalid("query", "Query cannot be empty")
        if self.query is not None and len(self.query) > MAX_QUERY_LENGTH:
            raise CodetrayError(
                Code.LIMIT_EXCEEDED,
                f"Query is {len(self.query):,} characters long; the limit is {MAX_QUERY_LENGTH:,}",
                field="query",
            )
        check_project_id(self.project_id)
        check_choice("mode", self.mode, MODES)
        if self.limit is not None:
            check_limit(self.limit, MAX_RESULTS)


class Preview(Data, frozen=True):
    text: str


class PreviewFile(Query[Preview], frozen=True):
    """The whole of a result's file, as it was indexed."""

    repo_path: str
    file_path: str
    branch: str | None = None
