"""Comments that suppress violations."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from codetray.contract.rules import Problem, Violation
from codetray.graph.facts import MINOR_KINDS
from codetray.graph.units import Unit
from codetray.languages.registry import LINKINGS
from codetray.rules.files.rulebook import Rulebook, is_named, short_names
from codetray.rules.language.errors import did_you_mean, quoted

_DIRECTIVE = re.compile(r"code-moniker:[ \t]*ignore(-file)?(?![\w-])(?:[ \t]*\[([^\]\n]*)\])?")
_COMMENT_MARK = re.compile(r"//|#|--")


class Suppression(NamedTuple):
    """The comment at `line`, which silences the rules with these `names`, or all if there are none."""

    line: int
    first_line: int
    last_line: float
    names: list[str]

    def covers(self, rule_ids: Collection[str], line: int | None) -> bool:
        is_meant = not self.names or any(is_named(rule_ids, name) for name in self.names)
        return is_meant and self.first_line <= (line or 0) <= self.last_line


def suppressions(unit: Unit, read: Callable[[str], str | None]) -> list[Suppression]:
    """Return a file's suppressions. Its text is `read` only if it may have a comment."""
    if has_comment_symbols(unit) and not any(one.kind == "comment" for one in unit.symbols):
        return []
    text = read(unit.path) or ""
    return list(_suppressions(unit, text)) if "code-moniker:" in text else []


def is_suppressed(violation: Violation, comments: Iterable[Suppression]) -> bool:
    return any(one.covers((violation.rule_id, violation.declared_id), violation.line) for one in comments)


def unknown_names(path: str, comments: Iterable[Suppression], book: Rulebook) -> Iterator[Problem]:
    """Yield a warning for each name in a suppression that is no rule's."""
    for comment in comments:
        for name in (
            name for name in comment.names if not any(one.is_called(name) for one in book.rules.values())
        ):
            advice = did_you_mean(name, short_names(book.rules)) or "Remove that name, or the comment."
            yield Problem(
                "warn", path, comment.line, f"No rule is called {quoted(name)}, so it is not ignored.", advice
            )


def has_comment_symbols(unit: Unit) -> bool:
    """Return whether a file's reader records its comments."""
    return unit.language in LINKINGS


def _suppressions(unit: Unit, text: str) -> Iterator[Suppression]:
    offset = 0
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        found = _DIRECTIVE.search(line)
        if found and _COMMENT_MARK.search(line, 0, found.start()):
            at = offset + len(line[: found.start()].encode(errors="replace"))
            # Only a full reader tells a comment from a string that looks like one.
            if not has_comment_symbols(unit) or _is_in_comment(unit, at):
                names = (found[2] or "").replace(",", " ").split()
                first, last = (0, math.inf) if found[1] else (number, _end_of_next_definition(unit, number))
                yield Suppression(number, first, last, names)
        offset += len(line.encode(errors="replace")) + 1


def _is_in_comment(unit: Unit, offset: int) -> bool:
    return any(one.kind == "comment" and one.start <= offset < one.end for one in unit.symbols)


def _end_of_next_definition(unit: Unit, line: int) -> int:
    later = (one for one in unit.symbols if one.start_line > line and one.kind not in MINOR_KINDS)
    shown = (one for one in later if not one.hidden or one.shape == "type")
    first = min(shown, key=lambda one: (one.start_line, -one.end_line), default=None)
    return first.end_line if first else line
