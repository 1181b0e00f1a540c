"""Definitions and their uses."""

import re
from functools import partial
from typing import Annotated, Literal

from codetray.contract.arguments import about, check_choice, check_path, page_size
from codetray.contract.base import Data
from codetray.contract.errors import invalid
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

_Limit = Annotated[int | None, page_size(30, MAX_LISTED)]


def _check_name(field: str, name: str) -> None:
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
        about("Name, dotted name or part of one. Omit it for the outline of path", check=_check_name),
    ] = None
    kind: Annotated[str | None, about("Such as class, function, method; or type, callable, value")] = None
    language: Annotated[str | None, about("Language name or file extension")] = None
    path: Annotated[str | None, about("Only this file, folder or glob", check=check_path)] = None
    limit: _Limit = None


class Usage(Data, frozen=True):
    """One use of a definition.

    `source` and `target` are monikers. A target outside the repository, or not found, is given as written.
    """

    file_path: str
    line: int
    kind: str
    source: str
    target: str
    confidence: Literal["certain", "possible"]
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
    has a `mention_count`.
    """

    symbol: SymbolInfo
    usages: tuple[Usage, ...]
    total_count: int
    mention_count: int | None = None
    mentions: tuple[Mention, ...] = ()


class FindUsages(Paged[Usages], frozen=True):
    symbol: Annotated[
        str | None,
        about(
            "Dotted name, moniker, path:line, file, folder or outside library. "
            "Required unless cursor is given",
            check=_check_name,
        ),
    ] = None
    direction: Annotated[
        str | None,
        about(
            "incoming (default): who uses it; outgoing: what it uses",
            fallback="incoming",
            enum=("incoming", "outgoing"),
        ),
    ] = None
    kind: Annotated[
        str | None,
        about(
            "calls, imports, implements, or a result's kind (default: all). mentions lists every mention",
            check=partial(check_choice, choices=USAGE_KINDS),
        ),
    ] = None
    depth: Annotated[int | None, about("Steps to follow (default 1)", fallback=1, minimum=1, maximum=5)] = (
        None
    )
    limit: _Limit = None

    def __post_init__(self) -> None:
        if self.symbol is None and not self.cursor:
            raise invalid("symbol", "Missing required argument: symbol")
        if self.kind == "mentions" and self.direction == "outgoing":
            raise invalid("kind", "Only the direction incoming has mentions")
        super().__post_init__()


def symbols_text(found: Symbols) -> str:
    lines, path = [], None
    for one in found.symbols:
        if one.file_path != path:
            lines.append(path := one.file_path)
        lines.append(
            f"  {one.start_line}-{one.end_line} {one.kind} {one.qualified_name}  {one.signature}".rstrip()
        )
    return "\n".join(lines) or ("No symbols so far." if found.timed_out else "No symbols.")


def usages_text(found: Usages) -> str:
    symbol = found.symbol
    place = f" ({symbol.file_path}:{symbol.start_line})" if symbol.start_line else ""
    totals = [
        count(found.total_count, "use"),
        *[count(found.mention_count or 0, "mention")] * bool(found.mention_count),
    ]
    lines = [
        f"{symbol.kind} {symbol.qualified_name}{place}: {', '.join(totals)}{' so far' * found.timed_out}"
    ]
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


def _dotted_name(moniker: str) -> str:
    """Shorten a moniker to a dotted name from the module on, which `find_usages` takes in turn."""
    _, in_module, rest = moniker.rpartition("/module:")
    if not in_module:
        return moniker
    module, *names = (one.partition("(")[0].strip("`") for one in _SEGMENT_NAME.findall(f"module:{rest}"))
    return ".".join(names if names[:1] == [module] else [module, *names])
