"""The part of a review that an agent has not heard yet, as a few lines of text."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from codetray.contract.phrases import listed, one_line
from codetray.contract.repos import Freshness
from codetray.contract.review import Review

_MAX_PLACES = 12
_MAX_CHARACTERS = 300  # Each problem gets this many, since a rule's message is as long as its author likes.


class _Finding(NamedTuple):
    """A problem in a file. It has no line, because later edits move lines."""

    problem: str
    file_path: str


@dataclass(frozen=True)
class ReviewFindings:
    """What one check found, and `gaps` that say why there may be more."""

    lines: dict[_Finding, list[int | None]]
    gaps: tuple[str, ...]
    is_finished: bool

    @staticmethod
    def of(review: Review) -> "ReviewFindings":
        lines: dict[_Finding, list[int | None]] = defaultdict(list)
        for broken in review.broken:
            lines[_Finding(f"Broken: {broken.reason}", broken.file_path)].append(broken.line)
        for one in review.violations:
            lines[_Finding(f"Rule {one.rule_id} ({one.severity}): {one.message}", one.file_path)].append(
                one.line
            )
        gaps = review.notices
        is_behind = bool(gaps) and review.index.state is not Freshness.READY
        return ReviewFindings(lines, gaps, is_finished=not (is_behind or review.timed_out))

    @staticmethod
    def failed(reason: str) -> "ReviewFindings":
        return ReviewFindings({}, (reason,), is_finished=False)

    def remembered(self, told: Counter[str]) -> Counter[str]:
        """Return what the agent knows after this check. What is mended is forgotten, as it may come back."""
        counts = Counter({ascii(tuple(finding)): len(lines) for finding, lines in self.lines.items()})
        counts.update(set(map(_gap_key, self.gaps)))
        return counts if self.is_finished else counts | told

    def news(self, repo: str, told: Counter[str]) -> str:
        """Return the text for an agent that knows `told`. It is empty if there is nothing new."""
        new = {one: lines for one, lines in self.lines.items() if len(lines) > told[ascii(tuple(one))]}
        text = [f"Codetray found this in the uncommitted changes of {repo}:", *_places(new)] if new else []
        if new and (earlier := sum(len(lines) for one, lines in self.lines.items() if one not in new)):
            text.append(f"Still open from earlier edits: {earlier:,}.")
        if any(not told[_gap_key(gap)] for gap in self.gaps):
            text.append(
                f"Codetray could not check all of the changes in {repo}: {' '.join(self.gaps)} "
                "While that lasts, its silence proves nothing. Call review_changes before you finish."
            )
        return "\n".join(text)


def _gap_key(gap: str) -> str:
    """Return a notice without its figures, which change as indexing goes on."""
    return ascii(re.sub(r"\d[\d,.]*", "", gap))


def _places(found: dict[_Finding, list[int | None]]) -> list[str]:
    by_problem: dict[str, list[str]] = defaultdict(list)
    for (problem, path), lines in list(found.items())[:_MAX_PLACES]:
        numbers = [str(line) for line in lines if line]
        by_problem[problem].append(f"{path}:{listed(numbers, most=10)}" if numbers else path)
    text = [f"- {_shortened(problem)}\n  {'; '.join(places)}" for problem, places in by_problem.items()]
    if more := sum(map(len, list(found.values())[_MAX_PLACES:])):
        text.append(f"review_changes lists {more:,} more.")
    return text


def _shortened(problem: str) -> str:
    line = one_line(problem)
    return line if len(line) <= _MAX_CHARACTERS else line[:_MAX_CHARACTERS] + "…"
