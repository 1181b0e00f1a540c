"""Definitions and their uses."""

import operator
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, takewhile
from typing import Annotated, Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import force_setattr

from codetray.contract.arguments import about, check_choice, page_size
from codetray.contract.base import Data
from codetray.contract.errors import invalid
from codetray.contract.filters import Exclude, LanguageFilter, PathFilter, ScopeName
from codetray.contract.matches import LEAN_OUTPUTS, LEAN_PAGE, FileMatches, Output, matches_text
from codetray.contract.phrases import count
from codetray.contract.questions import IndexResult, Paged

MAX_LISTED = 5000
MAX_SYMBOL_LENGTH = 2000
USAGE_KINDS = (
    *("calls", "imports", "implements"),
    *("method_call", "instantiates", "imports_module", "imports_symbol", "reexports", "extends"),
    *("uses_type", "returns_type", "typed_as", "annotates", "reads", "writes", "references", "declares"),
    "mentions",
)

# A name in a moniker stands in backticks if it has a slash.
_SEGMENT_NAME = re.compile(r"(?:^|/)\w+:(`(?:[^`]|``)*`|[^/]*)")

_PAGE = 30
_PATHS_PAGE = 3

Confidence = Literal["certain", "possible"]


def check_name(field: str, name: str) -> None:
    if not name.strip():
        raise invalid(field, f"{field.capitalize()} cannot be empty")
    if len(name) > MAX_SYMBOL_LENGTH:
        raise invalid(field, f"{field.capitalize()} exceeds maximum length ({MAX_SYMBOL_LENGTH})")


class SymbolInfo(Data, frozen=True):
    moniker: str
    name: str
    kind: str
    file_path: str
    start_line: int
    end_line: int
    signature: str
    qualified_name: str


class Symbols(IndexResult, frozen=True):
    symbols: tuple[SymbolInfo, ...]


class FindSymbols(Paged[Symbols], frozen=True):
    name: Annotated[
        str | None,
        about("Name, dotted name or part of one. Omit it for the outline of path", check=check_name),
    ] = None
    kind: Annotated[str | None, about("Such as class, function, method; or type, callable, value")] = None
    language: LanguageFilter = None
    path: PathFilter = None
    limit: Annotated[int | None, page_size(_PAGE, MAX_LISTED)] = None
    exclude: Exclude = None
    scope: ScopeName = None


class Usage(Data, frozen=True):
    """One use of a definition.

    `source` and `target` are monikers, or dotted names in a call path. A target outside the repository, or
    not found, is given as written.
    """

    file_path: str
    line: int
    kind: str
    source: str
    target: str
    confidence: Confidence
    depth: int
    text: str


class Mention(Data, frozen=True):
    """A line that spells a name as a word, but is linked to no definition."""

    file_path: str
    line: int
    text: str


class Usages(IndexResult, frozen=True):
    """A page of uses, or of mentions if those were asked for.

    The counts are over all pages; after a timeout they count what was found so far. Only an incoming answer
    has a `mention_count`. A lean output has `matches` in place of `usages`, and counts lines. A search for
    call paths has `paths` in their place.
    """

    symbol: SymbolInfo
    usages: tuple[Usage, ...]
    total_count: int
    mention_count: int | None = None
    mentions: tuple[Mention, ...] = ()
    matches: tuple[FileMatches, ...] | UnsetType = UNSET
    total_files: int | UnsetType = UNSET
    paths: tuple[tuple[Usage, ...], ...] | UnsetType = UNSET


class FindUsages(Paged[Usages], frozen=True):
    symbol: Annotated[
        str | None,
        about(
            "Dotted name, moniker, path:line, file, folder or outside library",
            check=check_name,
        ),
    ] = None
    direction: Annotated[
        str | None,
        about(
            "incoming (default): who uses it",
            fallback="incoming",
            enum=("incoming", "outgoing"),
        ),
    ] = None
    kind: Annotated[
        str | None,
        about(
            "calls, imports, implements, mentions, or a result's kind",
            check=partial(check_choice, choices=USAGE_KINDS),
        ),
    ] = None
    depth: Annotated[int | None, about("Steps to follow (default 1)", fallback=1, minimum=1, maximum=5)] = (
        None
    )
    limit: Annotated[
        int | None,
        about(
            f"Per page (full: {_PAGE}; paths: {_PATHS_PAGE}; else {LEAN_PAGE})", minimum=1, maximum=MAX_LISTED
        ),
    ] = None
    to: Annotated[str | None, about("A second symbol: get the call paths to it", check=check_name)] = None
    path: PathFilter = None
    exclude: Exclude = None
    scope: ScopeName = None
    output: Output = None

    def __post_init__(self) -> None:
        if self.symbol is None and not self.cursor:
            raise invalid("symbol", "Missing required argument: symbol")
        if self.kind == "mentions" and self.direction == "outgoing":
            raise invalid("kind", "Only the direction incoming has mentions")
        super().__post_init__()
        if self.to and self.kind not in (None, "calls"):
            raise invalid("kind", f"A path is made of calls, so to cannot go with kind {self.kind}.")
        if self.limit is None and not self.cursor:
            force_setattr(self, "limit", _PATHS_PAGE if self.to else LEAN_PAGE if self.is_lean else _PAGE)

    @property
    def is_lean(self) -> bool:
        return self.output in LEAN_OUTPUTS


def symbols_text(found: Symbols) -> str:
    lines, path = [], None
    for one in found.symbols:
        if one.file_path != path:
            lines.append(path := one.file_path)
        lines.append(
            f"  {one.start_line}-{one.end_line} {one.kind} {one.qualified_name}  {one.signature}".rstrip()
        )
    return "\n".join(lines) or f"No symbols{found.so_far}."


def usages_text(found: Usages) -> str:
    if found.paths is not UNSET:
        return "\n".join([heading_of(found.symbol), *_paths_text(found, found.paths)])
    uses = count(found.total_count, "use")
    if found.total_files:
        uses = f"{count(found.total_count, 'line')} in {count(found.total_files, 'file')}"
    totals = [uses, *[count(found.mention_count or 0, "mention")] * bool(found.mention_count)]
    lines = [f"{heading_of(found.symbol)}: {', '.join(totals)}{found.so_far}"]
    lines += matches_text(found.matches or ())
    heading = None
    for one in found.usages:
        if (one.confidence, one.depth) != heading:
            heading = one.confidence, one.depth
            lines.append(f"{one.confidence}{f', {one.depth} steps away' if one.depth > 1 else ''}:")
        link = f"{_dotted_name(one.source)} {one.kind} {_dotted_name(one.target)}"
        lines.append(f"  {one.file_path}:{one.line} {link}  {one.text}")
    if found.mentions:
        has_more = len(found.mentions) < (found.mention_count or 0)
        lines.append(
            f"mentions, which spell the name but are not linked{'; kind mentions lists all' * has_more}:"
        )
        lines += (f"  {one.file_path}:{one.line}  {one.text}" for one in found.mentions)
    return "\n".join(lines)


def heading_of(symbol: SymbolInfo) -> str:
    place = f" ({symbol.file_path}:{symbol.start_line})" if symbol.start_line else ""
    return f"{symbol.kind} {symbol.qualified_name}{place}"


def _paths_text(found: Usages, paths: Sequence[Sequence[Usage]]) -> Iterator[str]:
    """Yield each path's calls, without those at its ends that the path before has too."""
    if not paths:
        yield f"No call path{found.so_far}."
    for before, path in pairwise([(), *paths]):
        first = _in_common(before, path)
        last = _in_common(before[first:][::-1], path[first:][::-1])
        same = [f"the {end} {number}" for end, number in (("first", first), ("last", last)) if number]
        yield count(len(path), "call") + f", {' and '.join(same)} as above" * bool(same) + ":"
        for one in path[first : len(path) - last]:
            doubt = " (possible)" * (one.confidence == "possible")
            yield f"  {one.file_path}:{one.line} {one.source} -> {one.target}{doubt}  {one.text}"


def _in_common(one: Sequence[Usage], other: Sequence[Usage]) -> int:
    """Return how many calls two paths begin with in common."""
    calls = ([(use.file_path, use.line, use.target) for use in path] for path in (one, other))
    return sum(takewhile(bool, map(operator.eq, *calls)))


def _dotted_name(moniker: str) -> str:
    """Shorten a moniker to a dotted name from the module on, which `find_usages` takes in turn."""
    _, in_module, rest = moniker.rpartition("/module:")
    if not in_module:
        return moniker
    module, *names = (one.partition("(")[0].strip("`") for one in _SEGMENT_NAME.findall(f"module:{rest}"))
    return ".".join(names if names[:1] == [module] else [module, *names])
