"""Telling the violations that a change brings in from those that it only moves or leaves."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Sequence
from typing import NamedTuple

from codetray.contract.rules import Violation
from codetray.rules import report
from codetray.rules.checker import Checker
from codetray.rules.cycle_findings import cycle_findings, imports_of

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


def comparable(checker: Checker, keeps: Callable[[str], bool] | None = None) -> list[Placed]:
    """Return a checker's violations with each import on a cycle, since which one is reported may vary."""
    return [(path, one) for path, found in report.every_violation(checker, keeps).items() for one in found]


def brought_in(before: Version, after: Version, changed: Container[str]) -> list[Placed]:
    """Return in order the violations that were not there before."""
    new = [*_unmatched(before, after, changed), *_newly_on_cycles(before, after)]
    return sorted(new, key=lambda one: (one[0], one[1].line or 0, one[1].rule_id))


def one_per_cycle(violations: Sequence[Placed]) -> list[Violation]:
    """Return violations as they are reported."""
    cycles = cycle_findings([one for _, one in violations])
    return [cycles.get(one, one) for _, one in violations if not one.cycle or one in cycles]


def _newly_on_cycles(before: Version, after: Version) -> list[Placed]:
    """Return the imports that were on no cycle. One that the change wrote stands for its whole cycle."""
    old = {imports_of(one)[0] for _, one in before.violations if one.cycle}
    new = [
        (path, one)
        for path, one in after.violations
        if one.cycle and (one.rule_id, *map(after.earlier_path, one.cycle[:2])) not in old
    ]
    written = {
        imports_of(one)[0]
        for path, one in new
        if after.lines(path)[(one.line or 1) - 1] not in before.lines(after.earlier_path(path))
    }
    return [
        (path, one)
        for path, one in new
        if imports_of(one)[0] in written or written.isdisjoint(imports_of(one))
    ]


def _unmatched(before: Version, after: Version, changed: Container[str]) -> list[Placed]:
    """Return the new violations that are no cycles. Each old one excuses one at most."""

    def text(side: Version, placed: Placed, above: int = 0, below: int = 0) -> str:
        line = placed[1].line
        lines = side.lines(placed[0])[max(line - 1 - above, 0) : line + below] if line else ()
        return "\n".join(map(str.strip, lines))

    def wording(side: Version, placed: Placed) -> Hashable:
        return side.earlier_path(placed[0]), placed[1].message

    def last_related(side: Version, placed: Placed) -> Hashable:
        """A group's violation moves on to its next member when the first is removed."""
        related = placed[1].related
        return (side.earlier_path(related[-1].file_path), related[-1].name) if related else object()

    # The same violation may have another line, another file, or another count in its message. Among equal
    # ones, the lines around them tell which is the old one.
    keys: list[Callable[[Version, Placed], Hashable]] = [
        lambda side, one: (wording(side, one), text(side, one, above=1, below=1)),
        lambda side, one: (wording(side, one), text(side, one, above=1)),
        lambda side, one: (wording(side, one), text(side, one)),
        lambda side, one: side.definition(one) or object(),
        wording,
        lambda side, one: (side.earlier_path(one[0]), text(side, one)),
        last_related,
        lambda side, one: (one[0] in changed or one[0], text(side, one) or one[0]),
    ]
    old, new = ([one for one in side.violations if not one[1].cycle] for side in (before, after))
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
