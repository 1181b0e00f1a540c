"""Telling the violations that a change brings in from those that it only moves or leaves."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Sequence
from typing import NamedTuple

from codetray.contract.rules import Violation

# A violation with the real path of its file, which need not be printable.
Placed = tuple[str, Violation]


class Version(NamedTuple):
    """The code on one side of a change, with its violations.

    `earlier_path` gives the path that a file had before the change. `definition` gives a value for the
    definition that starts where a violation does, which is equal on both sides, or None if there is none.
    """

    violations: Sequence[Placed]
    lines: Callable[[str], Sequence[str]]
    earlier_path: Callable[[str], str]
    definition: Callable[[Placed], Hashable | None]


def brought_in(before: Version, after: Version, changed: Container[str]) -> list[Placed]:
    """Return the violations that were not there before. Each old one excuses one at most."""

    def text(side: Version, placed: Placed, above: int = 0, below: int = 0) -> str:
        line = placed[1].line
        lines = side.lines(placed[0])[max(line - 1 - above, 0) : line + below] if line else ()
        return "\n".join(map(str.strip, lines))

    def wording(side: Version, placed: Placed) -> Hashable:
        return side.earlier_path(placed[0]), placed[1].message

    # The same violation may have another line, another file, or another count in its message. Among equal
    # ones, the lines around them tell which is the old one.
    keys: list[Callable[[Version, Placed], Hashable]] = [
        lambda side, one: (wording(side, one), text(side, one, above=1, below=1)),
        lambda side, one: (wording(side, one), text(side, one, above=1)),
        lambda side, one: (wording(side, one), text(side, one)),
        lambda side, one: side.definition(one) or object(),
        wording,
        lambda side, one: (side.earlier_path(one[0]), text(side, one)),
        lambda side, one: (one[0] in changed or one[0], text(side, one) or one[0]),
    ]
    old, new = list(before.violations), list(after.violations)
    for key in keys:
        old_keys = [(one[1].rule_id, key(before, one)) for one in old]
        new_keys = [(one[1].rule_id, key(after, one)) for one in new]
        shared = Counter(old_keys) & Counter(new_keys)
        old, new = _without(old, old_keys, shared), _without(new, new_keys, shared)
    return new


def _without(
    violations: list[Placed], keys: list[tuple[str, Hashable]], counts: Counter[tuple[str, Hashable]]
) -> list[Placed]:
    """Return the violations less as many with each key as `counts` says."""
    seen: Counter[Hashable] = Counter()
    left = []
    for one, key in zip(violations, keys, strict=True):
        seen[key] += 1
        left += [one] * (seen[key] > counts[key])
    return left
