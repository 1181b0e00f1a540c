"""Making the reply of `read_symbol` fit."""

from collections.abc import Callable

from msgspec.structs import replace

from codetray.contract.phrases import count
from codetray.contract.read_symbol import SymbolReading
from codetray.mcp.tools.replies import Reply, longest_that_fits

_FEW = 3


def with_content_that_fits(found: SymbolReading, reply_to: Callable[[SymbolReading], Reply]) -> Reply:
    """Return a reply in which the lists get short before the definition loses any lines."""
    if (whole := reply_to(found)).fits:
        return whole
    found = replace(
        found, callers=found.callers[:_FEW], callees=found.callees[:_FEW], tests=found.tests[:_FEW]
    )
    if len(found.rules) > _FEW:
        notice = (
            f"Cut to fit: it is covered by {count(len(found.rules) - _FEW, 'more rule')}. Call read_view."
        )
        found = replace(found, rules=found.rules[:_FEW], notices=(*found.notices, notice))
    lines = found.content.split("\n")

    def with_lines(kept: int) -> Reply:
        if kept == len(lines):
            return reply_to(found)
        rest = f"{found.content_line + kept}-{found.content_line + len(lines) - 1}"
        notice = f"Cut to fit: lines {rest} are left out. Call read_file for them, or ask for one member."
        return reply_to(replace(found, content="\n".join(lines[:kept]), notices=(*found.notices, notice)))

    return longest_that_fits(len(lines), with_lines)
