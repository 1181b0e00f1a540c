"""The signals that go by a chunk's text. Only the best candidates get them, as they cost the most."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.search.query.report import BugReport
from codetray.search.signals import Signals

_WORD = re.compile(r"\w+")
_BRANCH_WORDS = frozenset({"if", "elif", "elsif", "else", "unless", "for", "while", "match", "case", "when"})
# This is an option such as `--dry-run`, a name with punctuation in it, or anything short in quotation marks.
_LITERAL = re.compile(r"(?<![\w-])(--?\w[\w-]{3,}|\w++(?:[-.:]\w++)+)|[`\"']([^`\"'\n]{5,60})[`\"']")
_MOST_LITERALS = 100
_EXAMPLE_LINES = 4


def text_signals(texts: Sequence[str], report: BugReport) -> Signals:
    words = [_WORD.findall(text.lower()) for text in texts]

    def shared_runs(length: int, quoted: Iterable[str]) -> Scores:
        """Return for each text how many runs of so many words it has in common with what is quoted."""
        runs = {run for text in quoted for run in _runs(_WORD.findall(text.lower()), length)}
        found = (len(runs.intersection(_runs(own, length))) if runs else 0 for own in words)
        return np.log1p(np.fromiter(found, np.float32))

    signals = {
        "quotes": shared_runs(4, [report.said]) / 3,
        "error_text": shared_runs(3, report.errors) / 2,
        "title_phrases": shared_runs(2, [report.title]),
        "literals": _literals(texts, report),
        "branches": np.log1p([sum(map(_BRANCH_WORDS.__contains__, own)) for own in words]) / 3,
        "usage_examples": np.minimum([text.count(">>>") / _EXAMPLE_LINES for text in texts], 1),
    }
    return {name: np.asarray(values, np.float32) for name, values in signals.items()}


def _runs(words: Sequence[str], length: int) -> Iterable[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)), strict=False)


def _literals(texts: Sequence[str], report: BugReport) -> Scores:
    """Return how many of the prose's literals each text has. One counts less when more texts have it."""
    found = np.zeros(len(texts), np.float32)
    literals = dict.fromkeys(map("".join, _LITERAL.findall(f"{report.title}\n{report.prose}")))
    for literal in list(literals)[:_MOST_LITERALS]:
        holders = np.array([literal in text for text in texts], np.float32)
        found += holders * (1 + (literal in report.title)) / np.sqrt(holders.sum() or 1, dtype=np.float32)
    return np.log1p(found)
