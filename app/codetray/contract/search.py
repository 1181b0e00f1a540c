"""Searching the index."""

from typing import Annotated, ClassVar

from msgspec import UNSET, UnsetType
from msgspec.structs import force_setattr

from codetray.contract.arguments import about
from codetray.contract.base import Data, Query
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.filters import Exclude, LanguageFilter, PathFilter, ScopeName
from codetray.contract.matches import (
    LEAN_OUTPUTS,
    LEAN_PAGE,
    MAX_LEAN_PAGE,
    FileMatches,
    Output,
    matches_text,
)
from codetray.contract.phrases import count, on_branch
from codetray.contract.questions import IndexResult, Paged
from codetray.contract.repos import Freshness

EXACT_MODES = ("text", "regex", "pattern")
MODES = ("hybrid", "keyword", "semantic", *EXACT_MODES)
DEFAULT_MODE = "hybrid"
DEFAULT_RESULTS = 10
MAX_RESULTS = 50
MAX_CONTEXT = 30
MAX_QUERY_LENGTH = 20_000
_PREVIEW_LINES = 8
_PREVIEW_WIDTH = 160


class WholeDefinition(Data, frozen=True):
    """The lines of a definition of which a result has only some."""

    start_line: int
    end_line: int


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
    match_lines: tuple[int, ...] | UnsetType = UNSET  # In an exact search, a match starts on each of these.
    part_of: WholeDefinition | UnsetType = UNSET


class SearchResults(IndexResult, frozen=True):
    """A page of a search. A lean output has `matches` and the totals of all its pages, and no `results`."""

    results: tuple[SearchResult, ...] = ()
    matches: tuple[FileMatches, ...] | UnsetType = UNSET
    total_count: int | UnsetType = UNSET
    total_files: int | UnsetType = UNSET
    weak: bool | UnsetType = UNSET  # Even the best results have little to do with the query.

    @property
    def is_ranked(self) -> bool:
        """Whether it has the best results, rather than every match in turn."""
        return any(one.match_lines is UNSET for one in self.results)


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
        about(
            "A question, words, an identifier or a bug report. Required unless cursor is given",
            check=_check_query,
        ),
    ] = None
    language: LanguageFilter = None
    path: PathFilter = None
    mode: Annotated[
        str | None,
        about(
            "hybrid (default) ranks by words and meaning; text finds an exact string; regex takes RE2 "
            "syntax; pattern takes ast-grep's, such as f($A, $$$), and needs language",
            fallback=DEFAULT_MODE,
            enum=MODES,
        ),
    ] = None
    explain: Annotated[bool | None, about("Give each score by signal")] = None
    limit: Annotated[
        int | None,
        about(
            f"Per page (full: {DEFAULT_RESULTS}, up to {MAX_RESULTS}; else {LEAN_PAGE})",
            minimum=1,
            maximum=MAX_LEAN_PAGE,
        ),
    ] = None
    exclude: Exclude = None
    scope: ScopeName = None
    output: Output = None
    context: Annotated[int | None, about("Lines around a match", minimum=0, maximum=MAX_CONTEXT)] = None

    def __post_init__(self) -> None:
        # A cursor brings the other arguments, and the request that it makes is checked in its turn.
        if not self.cursor:
            self._settle_limit()
        super().__post_init__()
        if not self.cursor:
            self._check_together()

    @property
    def uses_vectors(self) -> bool:
        return (self.mode or DEFAULT_MODE) in ("hybrid", "semantic")

    @property
    def is_lean(self) -> bool:
        return self.output in LEAN_OUTPUTS

    def _settle_limit(self) -> None:
        if self.limit is None:
            force_setattr(self, "limit", LEAN_PAGE if self.is_lean else DEFAULT_RESULTS)
        elif self.limit > MAX_RESULTS and self.output in (None, "full"):
            raise invalid("limit", f"Limit must be at most {MAX_RESULTS}: {self.limit}")

    def _check_together(self) -> None:
        if self.query is None:
            raise invalid("query", "Missing required argument: query")
        if self.mode == "pattern" and not self.language:
            raise invalid("language", "Mode pattern needs language, to know how to parse the pattern.")
        if self.mode not in EXACT_MODES and (self.is_lean or self.context):
            field, wish = ("output", f"Output {self.output}") if self.is_lean else ("context", "Context")
            reason = f"{self.mode or DEFAULT_MODE} ranks chunks and has no matching lines"
            raise invalid(field, f"{wish} needs mode text, regex or pattern, because {reason}.")


class Preview(Data, frozen=True):
    text: str


class PreviewFile(Query[Preview], frozen=True):
    """Asks for the whole of a result's file, as it was indexed."""

    repo_path: str
    file_path: str
    branch: str | None = None


def results_text(found: SearchResults) -> str:
    """Return the results for an agent, each with all its lines."""
    if not found.matches and not found.results:
        return _nothing(found)
    if found.matches:
        return _lean_text(found, found.matches)
    blocks = ["Only weak matches:"] if found.weak else []
    for number, one in enumerate(found.results, 1):
        place = f"[{on_branch(one.repo, one.branch)}] {one.file_path}:{one.start_line}-{one.end_line}"
        heading = " ".join(filter(None, (f"{number}. {place}", _title(one), str(one.signals or ""))))
        blocks.append(f"{heading}\n{_marked(one)}" if one.content else heading)
    return "\n\n".join(blocks)


def results_preview(found: SearchResults) -> str:
    """Return the results for a terminal, where a ranked one has only its first few lines."""
    if found.matches:
        return _lean_text(found, found.matches)
    return "\n\n".join(map(_preview, found.results)) or _nothing(found)


def _nothing(found: SearchResults) -> str:
    if found.index.state is Freshness.STALE:
        return "Some changes are not indexed yet, so there may be results: none so far."
    return f"No results{found.so_far}."


def _lean_text(found: SearchResults, matches: tuple[FileMatches, ...]) -> str:
    shown, total = sum(one.count for one in matches), found.total_count or 0
    totals = f"{count(total, 'line')} in {count(found.total_files or 0, 'file')}"
    totals += found.so_far + f"; this page has {shown:,}" * (shown < total)
    return "\n".join([*matches_text(matches), f"{totals}."])


def _title(result: SearchResult) -> str:
    """Return a result's symbol, and where the whole of it is if the result has only a part."""
    if whole := result.part_of:
        return f"{result.symbol} (part of lines {whole.start_line}-{whole.end_line})"
    return result.symbol or ""


def _marked(result: SearchResult) -> str:
    """Return a result's text. An exact one is numbered as by grep: a colon marks a match, a dash the rest."""
    if not result.match_lines:
        return result.content
    numbered = enumerate(result.content.split("\n"), result.start_line)
    return "\n".join(numbered_line(at, line, is_match=at in result.match_lines) for at, line in numbered)


def numbered_line(number: int, text: str, *, is_match: bool) -> str:
    return f"{number}{':' if is_match else '-'}{text and ' '}{text}"


def _preview(result: SearchResult) -> str:
    lines, matching = result.content.split("\n"), result.match_lines or ()
    shown = lines if matching else lines[:_PREVIEW_LINES]
    text = [
        f"{result.file_path}:{result.start_line}-{result.end_line}  {_title(result)}".rstrip()
        + f"  [{on_branch(result.repo, result.branch)}]"
    ]
    text += [
        f"{number:6}{':' if number in matching else ' '} {line[:_PREVIEW_WIDTH]}".rstrip()
        for number, line in enumerate(shown, result.start_line)
    ]
    if len(lines) > len(shown):
        text.append(f"{'':8}({count(len(lines) - len(shown), 'more line')})")
    if result.signals is not None:
        parts = sorted(result.signals.items(), key=lambda part: -abs(part[1]))
        text.append(
            f"{'':8}score {result.score:.2f} = " + ", ".join(f"{name} {part:+.2f}" for name, part in parts)
        )
    return "\n".join(text)
