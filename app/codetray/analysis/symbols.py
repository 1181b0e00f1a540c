"""Between the graph's definitions and what a client types and reads."""

import unicodedata
from itertools import islice

from codetray.analysis.definitions import rank_among_namesakes
from codetray.analysis.disk import Span
from codetray.analysis.snapshot import Snapshot
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.symbols import SymbolInfo
from codetray.graph.monikers import as_uri
from codetray.graph.units import Definition
from codetray.repos.names import printable

_MAX_CHOICES = 30
_NAMES_TRIED = 8
_MAX_SUGGESTIONS = 3
_MAX_SIGNATURE = 200
_MAX_SIGNATURE_LINES = 20


def resolve_symbol(snapshot: Snapshot, typed: str) -> list[Definition]:
    """Return the one thing that a `symbol` argument names, or raise an error that helps to name it.

    It is a list because a language without overloads may define one thing more than once.
    """
    definitions = snapshot.definitions
    spellings = dict.fromkeys([typed, *(unicodedata.normalize(form, typed) for form in ("NFC", "NFD"))])
    found = sorted(next(filter(None, map(definitions.exactly, spellings)), []), key=rank_among_namesakes)
    if not found:
        names = islice(definitions.names_like(typed), _NAMES_TRIED)
        close = dict.fromkeys(
            one.qualified_name for name in names for one in definitions.named_like(typed, name)
        )
        hint = f" Did you mean {' or '.join(list(close)[:_MAX_SUGGESTIONS])}?" if close else ""
        message = f"No definition is named {typed} in {snapshot.name}.{hint}"
        raise invalid("symbol", " ".join([message, *snapshot.notices]))
    things = {
        one.moniker if one.unit.resolver.has_overloads else (one.moniker[:-1], one.name): one
        for one in reversed(found)
    }
    if len(things) > 1:
        choices = [uri_of(one) for one in reversed(things.values())][:_MAX_CHOICES]
        message = f"{len(things)} definitions are named {typed}. Give a dotted name, or a moniker."
        raise CodetrayError(Code.AMBIGUOUS, message, choices=choices)
    return found


def describe(one: Definition, lines: list[str]) -> SymbolInfo:
    """Return a definition as the contract gives it. `lines` are those of its file."""
    symbol = one.symbol
    return SymbolInfo(
        moniker=uri_of(one),
        name=printable(one.name),
        kind=symbol.kind,
        file_path=printable(one.unit.path),
        start_line=symbol.start_line if one.number else 1,
        end_line=symbol.end_line if one.number else len(lines),
        signature=_signature(one, lines),
        qualified_name=printable(one.qualified_name),
    )


def uri_of(one: Definition) -> str:
    return printable(as_uri(one.moniker))


def existence_of(snapshot: Snapshot, one: Definition) -> Span:
    """Return the span that holds for as long as a definition exists, even if it moves or its body changes."""
    if not one.number:
        return Span(snapshot, one.unit.path, 1, 0)
    return Span(snapshot, one.unit.path, one.symbol.name_line or one.symbol.start_line, defines=one.name)


def _signature(definition: Definition, lines: list[str]) -> str:
    """Return a definition's header as it is written, on one line."""
    symbol = definition.symbol
    first = (symbol.name_line or symbol.start_line) - 1
    header = ""
    for line in (
        lines[first : min(first + _MAX_SIGNATURE_LINES, symbol.end_line)] if definition.number else ()
    ):
        header += ("" if header.endswith("(") or line.lstrip().startswith(")") else " ") + line.strip()
        if header.count("(") <= header.count(")"):
            break
    header = header.replace(",)", ")").strip().rstrip(":{; ")
    return header if len(header) <= _MAX_SIGNATURE else header[: _MAX_SIGNATURE - 1] + "…"
