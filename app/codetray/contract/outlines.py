"""Symbols and usages as compact text, the same for an agent and on the command line."""

from codetray.contract.phrases import count
from codetray.contract.symbols import SymbolInfo, Symbols, Usage, Usages


def symbols_text(found: Symbols) -> str:
    lines, path = [], None
    for one in found.symbols:
        if one.file_path != path:
            lines.append(path := one.file_path)
        lines.append(f"  {one.start_line}-{one.end_line} {_described(one)}")
    return "\n".join(lines) or "No symbols."


def usages_text(found: Usages) -> str:
    symbol = found.symbol
    place = f"{symbol.file_path}:{symbol.start_line}"
    lines = [f"{symbol.kind} {symbol.qualified_name} ({place}): {count(found.total_count, 'use')}"]
    heading = None
    for one in found.usages:
        if (one.confidence, one.depth) != heading:
            heading = one.confidence, one.depth
            lines.append(f"{one.confidence}{f', {one.depth} steps away' if one.depth > 1 else ''}:")
        lines.append(f"  {one.file_path}:{one.line} {_link(one)}  {one.text}")
    return "\n".join(lines)


def _described(one: SymbolInfo) -> str:
    return f"{one.kind} {one.qualified_name}" + (f"  {one.signature}" if one.signature else "")


def _link(one: Usage) -> str:
    return f"{_short(one.source)} {one.kind} {_short(one.target)}"


def _short(moniker: str) -> str:
    """A dotted name from the module on, which `find_usages` takes in turn."""
    _, in_module, rest = moniker.rpartition("/module:")
    if not in_module:
        return moniker
    module, *segments = rest.partition("(")[0].split("/")
    names = [segment.partition(":")[2].strip("`") for segment in segments]
    return ".".join(names if names[:1] == [module] else [module, *names])
