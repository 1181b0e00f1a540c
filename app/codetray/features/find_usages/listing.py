"""Finding a target's uses and mentions, and listing each of them in full."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from codetray.analysis.batches import Batch, in_order, pause
from codetray.analysis.disk import DiskCheck, Span
from codetray.analysis.mentions import MentionedAt, MentionSearch
from codetray.analysis.namesakes import Choice
from codetray.analysis.paging import Answer, Page
from codetray.analysis.selection import NO_FILE, FileSelection
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.traversal import Step, Traversal
from codetray.analysis.uses import as_mention, as_usage, spans_of, where_it_is_now
from codetray.contract.budget import seconds_left
from codetray.contract.phrases import count, listed
from codetray.contract.symbols import FindUsages, Mention, Usages
from codetray.languages.registry import is_code
from codetray.repos.names import printable
from codetray.search.exact import TextMatcher
from codetray.search.skipped import SkippedSearch, skipped_texts

_MENTIONS_SHOWN = 8
_TOO_MANY = "There were too many to follow them all. Lower depth, or give a kind."
_NEVER_NAMED = (
    "No indexed file names it. That is no proof that it is dead: a framework, reflection, a skipped file "
    "or code outside the repository may still use it."
)
_COMMON_NAME = (
    "This name is so common that the first page came early, from the likeliest files. "
    "To have all of them searched at once, ask with output files."
)
# A full listing gives its first page after this long, if it has read many files and few had a certain use.
_EARLY_SECONDS = 0.5
_MANY_FILES = 200
_FEW_FRUITFUL = 0.1

UseOrMention = Step | MentionedAt


class UseListing:
    """One search for uses and mentions. The list that is not paged is counted, and its first few shown."""

    def __init__(
        self, snapshot: Snapshot, request: FindUsages, choice: Choice, selection: FileSelection
    ) -> None:
        self.snapshot = snapshot
        self.lists_mentions = request.kind == "mentions"
        self.steps: list[Step] = []
        self._choice = choice
        # Someone who asks for a short list of one kind of use has no need of comments and strings.
        self._shows_mentions = not self.lists_mentions and not (request.is_lean and request.kind)
        self._selection = selection
        self._inwards = request.direction == "incoming"
        kind, depth = (None, 1) if self.lists_mentions else (request.kind, request.depth or 1)
        self._traversal = Traversal(
            snapshot.graph, inwards=self._inwards, kind=kind, depth=depth, keeps=selection.keeps
        )
        self._mentions: list[MentionedAt] = []
        self._skipped: set[str] = set()
        self._is_done = False
        self._files_read = self._fruitful = 0
        self._came_early = False
        may_come_early = self._inwards and depth == 1 and not (request.is_lean or self.lists_mentions)
        self._early_below = request.budget_seconds - _EARLY_SECONDS if may_come_early else -1

    def batches(self) -> Iterator[Batch[UseOrMention]]:
        """Yield the uses, or else the mentions if those were asked for."""
        targets = self._choice.targets
        for found in self._traversal.steps(targets):
            self.steps += found.items
            self._fruitful += any(one.certain for one in found.items)
            yield Batch(() if self.lists_mentions else found.items, found.unexamined)
            yield from self._early_page(found, self._traversal.unexamined)
        if self._inwards:
            search = MentionSearch(self.snapshot, targets, self._traversal.lines, self._selection)
            for spelled in search.batches():
                self._mentions += spelled.items
                yield Batch(spelled.items if self.lists_mentions else (), spelled.unexamined)
                yield from self._early_page(spelled, lambda: f"the rest of the mentions of {search.name}")
            for paths, unexamined in self._in_skipped_code(search.name):
                self._skipped.update(paths)
                yield Batch((), unexamined)
        self._is_done = True

    def spans(self, item: UseOrMention) -> list[Span]:
        if isinstance(item, MentionedAt):
            return [Span(self.snapshot, item.path, item.line, item.line)]
        return spans_of(self.snapshot, item.use)

    def summary(self, disk: DiskCheck) -> Usages:
        """Return what every page has: the symbol, the counts, the first mentions and the notices."""
        counted = disk.to_count(self._mentions, self.spans)
        first = counted[:_MENTIONS_SHOWN] if self._shows_mentions else ()
        return Usages(
            symbol=where_it_is_now(self.snapshot, self._choice.targets[0], disk),
            usages=(),
            total_count=len(disk.to_count(self.steps, self.spans)),
            mention_count=len(counted) if self._inwards else None,
            mentions=self.as_mentions([one for one in first if disk.holds(*self.spans(one))], disk),
            notices=(*self._choice.notices, *self._notices()),
        )

    def as_mentions(self, found: Sequence[MentionedAt], disk: DiskCheck) -> tuple[Mention, ...]:
        lines = cache(self.snapshot.lines)
        return tuple(disk.relocate(as_mention(one, lines), *self.spans(one)) for one in found)

    def _early_page(self, last: Batch[Any], unexamined: Callable[[], str]) -> Iterator[Batch[UseOrMention]]:
        """Pause once if the name is a common one. To count the calls of every `get` helps few who ask."""
        self._files_read += 1
        is_common = self._files_read >= _MANY_FILES and self._fruitful < _FEW_FRUITFUL * self._files_read
        if last.unexamined:
            self._early_below = -1  # The first page has been given.
        elif is_common and seconds_left() < self._early_below:
            self._early_below, self._came_early = -1, True
            yield from pause(unexamined())
            self._came_early = False

    def _notices(self) -> Iterator[str]:
        if self._came_early:
            yield _COMMON_NAME
        if self._traversal.is_cut:
            yield _TOO_MANY
        if self._selection.is_empty:
            yield NO_FILE
        elif self._selection.is_narrowed:
            # An empty list must not pass for a sign that nothing uses it.
            if outside := sum(not self._selection.keeps(*line) for line in self._traversal.lines):
                yield f"The filters left out the uses on {count(outside, 'line')}."
        elif (
            self._is_done and self._inwards and not (self._traversal.lines or self._mentions or self._skipped)
        ):
            yield _NEVER_NAMED
        if self._skipped:
            names = listed([printable(path) for path in sorted(self._skipped)])
            advice = "Use search_code with mode text."
            yield f"The name also stands in code that is not indexed: {names}. {advice}"

    def _in_skipped_code(self, name: str) -> Iterator[Batch[str]]:
        """Yield the paths of the source files that spell a name, but are too large or generated to index."""
        code = (one for one in skipped_texts(self.snapshot) if is_code(one.language))
        if files := [one for one in code if self._selection.admits(one.path, one.language)]:
            word = TextMatcher(rf"(^|\W){re.escape(name)}(\W|$)", is_regex=True)
            yield from SkippedSearch(self.snapshot, word).items(files, lambda found: [found.file.path])


def full_answer(listing: UseListing) -> Answer[UseOrMention, Usages]:
    def result(page: Page[UseOrMention]) -> Usages:
        summary, lines = listing.summary(page.disk), cache(listing.snapshot.lines)
        steps = (one for one in page.items if isinstance(one, Step))
        mentions = [one for one in page.items if isinstance(one, MentionedAt)]
        return replace(
            summary,
            usages=tuple(page.disk.relocate(as_usage(one, lines), listing.spans(one)[0]) for one in steps),
            mentions=summary.mentions or listing.as_mentions(mentions, page.disk),
        )

    return Answer(in_order(listing.batches(), _certain_first), listing.spans, result)


def _certain_first(item: UseOrMention) -> tuple[object, ...]:
    """Return the sort key of a use. Mentions are found in their order."""
    if isinstance(item, MentionedAt):
        return ()
    return not item.certain, item.depth, item.use.source.unit.path, item.use.line
