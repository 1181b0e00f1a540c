"""Comments that suppress violations."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from codetray.contract.rules import Violation
from codetray.graph.facts import MINOR_KINDS
from codetray.graph.units import Unit
from codetray.languages.registry import LINKINGS

_DIRECTIVE = re.compile(r"code-moniker:[ \t]*ignore(-file)?(?![\w-])(?:[ \t]*\[([^\]\n]*)\])?")
_COMMENT_MARK = re.compile(r"//|#|--")


class _Suppression(NamedTuple):
    first_line: int
    last_line: float
    names: list[str]

    def covers(self, violation: Violation) -> bool:
        is_named = any(f".{violation.rule_id}".endswith(f".{name}") for name in self.names)
        return (is_named or not self.names) and self.first_line <= (violation.line or 0) <= self.last_line


def unsuppressed(violations: list[Violation], unit: Unit, text: str) -> list[Violation]:
    suppressions = list(_suppressions(unit, text)) if "code-moniker:" in text else []
    return [one for one in violations if not any(suppression.covers(one) for suppression in suppressions)]


def _suppressions(unit: Unit, text: str) -> Iterator[_Suppression]:
    offset = 0
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        found = _DIRECTIVE.search(line)
        if found and _COMMENT_MARK.search(line, 0, found.start()):
            at = offset + len(line[: found.start()].encode(errors="replace"))
            # Only a full reader tells a comment from a string that looks like one.
            if unit.language not in LINKINGS or _is_in_comment(unit, at):
                names = (found[2] or "").replace(",", " ").split()
                first, last = (0, math.inf) if found[1] else (number, _end_of_next_definition(unit, number))
                yield _Suppression(first, last, names)
        offset += len(line.encode(errors="replace")) + 1


def _is_in_comment(unit: Unit, offset: int) -> bool:
    return any(one.kind == "comment" and one.start <= offset < one.end for one in unit.symbols)


def _end_of_next_definition(unit: Unit, line: int) -> int:
    later = (one for one in unit.symbols if one.start_line > line and one.kind not in MINOR_KINDS)
    shown = (one for one in later if not one.hidden or one.shape == "type")
    first = min(shown, key=lambda one: (one.start_line, -one.end_line), default=None)
    return first.end_line if first else line
