"""Definitions and their uses."""

from typing import Annotated, Literal

from codetray.contract.arguments import (
    Branch,
    Cursor,
    ProjectId,
    Repo,
    about,
    check_choice,
    check_limit,
    check_project_id,
)
from codetray.contract.base import Data, Query
from codetray.contract.errors import invalid
from codetray.contract.repos import IndexState

DEFAULT_LISTED = 30
MAX_LISTED = 5000
MAX_DEPTH = 5
MAX_SYMBOL_LENGTH = 2000
DIRECTIONS = ("incoming", "outgoing")
USAGE_KINDS = (
    *("calls", "imports", "implements"),
    *("method_call", "instantiates", "imports_module", "imports_symbol", "reexports", "extends"),
    *("uses_type", "returns_type", "typed_as", "annotates", "reads", "writes", "references"),
)

_Limit = Annotated[int | None, about(f"Default {DEFAULT_LISTED}", minimum=1, maximum=MAX_LISTED)]


class SymbolInfo(Data, frozen=True):
    moniker: str
    name: str
    kind: str
    file_path: str
    start_line: int
    end_line: int
    signature: str
    qualified_name: str


class Symbols(Data, frozen=True):
    symbols: tuple[SymbolInfo, ...]
    next_cursor: str | None
    index: IndexState
    notices: tuple[str, ...] = ()


class FindSymbols(Query[Symbols], frozen=True):
    name: Annotated[
        str | None, about("Name, dotted name or part of one. Omit it for the outline of path")
    ] = None
    kind: Annotated[str | None, about("Such as class, function, method; or type, callable, value")] = None
    language: Annotated[str | None, about("Language name or file extension")] = None
    path: Annotated[str | None, about("Only this file, folder or glob")] = None
    repo: Repo = None
    branch: Branch = None
    project_id: ProjectId = None
    limit: _Limit = None
    cursor: Cursor = None

    def __post_init__(self) -> None:
        _check("name", self.name, self.limit, self.project_id)


class Usage(Data, frozen=True):
    """`source` and `target` are monikers. A target outside the repository, or not found, is as written."""

    file_path: str
    line: int
    kind: str
    source: str
    target: str
    confidence: Literal["certain", "possible"]
    depth: int
    text: str


class Usages(Data, frozen=True):
    symbol: SymbolInfo
    usages: tuple[Usage, ...]
    total_count: int
    next_cursor: str | None
    index: IndexState
    notices: tuple[str, ...] = ()


class FindUsages(Query[Usages], frozen=True):
    symbol: Annotated[
        str | None, about("Moniker, dotted name or file path. Required unless cursor is given")
    ] = None
    direction: Annotated[
        str | None, about("incoming (default): who uses it; outgoing: what it uses", enum=DIRECTIONS)
    ] = None
    kind: Annotated[str | None, about("calls, imports, implements, or a result's kind (default: all)")] = None
    depth: Annotated[int | None, about("Steps to follow (default 1)", minimum=1, maximum=MAX_DEPTH)] = None
    repo: Repo = None
    branch: Branch = None
    project_id: ProjectId = None
    limit: _Limit = None
    cursor: Cursor = None

    def __post_init__(self) -> None:
        if self.symbol is None and not self.cursor:
            raise invalid("symbol", "Missing required argument: symbol")
        _check("symbol", self.symbol, self.limit, self.project_id)
        check_choice("direction", self.direction, DIRECTIONS)
        check_choice("kind", self.kind, USAGE_KINDS)
        if self.depth is not None and not 1 <= self.depth <= MAX_DEPTH:
            raise invalid("depth", f"Depth must be from 1 to {MAX_DEPTH}: {self.depth}")


def _check(field: str, name: str | None, limit: int | None, project_id: str | None) -> None:
    if name is not None and not name.strip():
        raise invalid(field, f"{field.capitalize()} cannot be empty")
    if name is not None and len(name) > MAX_SYMBOL_LENGTH:
        raise invalid(field, f"{field.capitalize()} exceeds maximum length ({MAX_SYMBOL_LENGTH})")
    if limit is not None:
        check_limit(limit, MAX_LISTED)
    check_project_id(project_id)
