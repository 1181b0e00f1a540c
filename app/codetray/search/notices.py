"""What a search says about the things that it did not look at.

A reply has room for few notices, so one sentence covers all the repositories that have the same trouble.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from codetray.contract.phrases import count, listed
from codetray.repos.names import printable

LINES_CUT = "Very long lines are cut around the match, and […] marks what is left out."


class SearchNotices:
    """The notices of one search, gathered while it runs."""

    def __init__(self) -> None:
        self._keyword_only: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._partly_embedded: dict[str, str] = {}
        self.weakness = ""
        self._unsearched: list[str] = []
        self._empty_filter: list[str] = []
        self._caveats: dict[str, None] = {}

    def keyword_only(self, repository: str, reason: str) -> None:
        self._keyword_only[reason[0].lower() + reason[1:]][repository] = None

    def ranked_without(self, what: str, reason: str) -> None:
        self.caveat(f"This was ranked without {what}: {reason}.")

    def partly_embedded(self, repository: str, embedded: int, chunks: int) -> None:
        self._partly_embedded[repository] = f"{embedded:,} of {count(chunks, 'chunk')} of {repository}"

    def unsearched(self, repository: str, reasons: Mapping[str, str]) -> None:
        """Note why each of some files could not be searched, by path."""
        self._unsearched += (
            f"{printable(path)} in {repository} ({reasons[path]})" for path in sorted(reasons)
        )

    def caveat(self, sentence: str) -> None:
        """Note what this kind of search cannot see, unless the sentence is empty."""
        if sentence:
            self._caveats[sentence] = None

    def empty_filter(self, filters: Mapping[str, str], *, has_skipped: bool) -> None:
        """Note that no file passes these filters, which are given by name."""
        hint = ""
        if has_skipped:
            hint = " Skipped files do, and the modes text and regex search those."
        elif "path" in filters:
            hint = " A path starts at the repository's root; begin it with **/ to match at any depth."
        given = listed([f"{name} {value}" for name, value in filters.items()])
        self._empty_filter = [f"No indexed file matches {given}.{hint}"]

    def sentences(self) -> Iterator[str]:
        if self.weakness:
            yield self.weakness
        if self._unsearched:
            files = count(len(self._unsearched), "file")
            yield f"{files} could not be searched: {listed(self._unsearched)}."
        if self._partly_embedded:
            shares = listed(list(self._partly_embedded.values()))
            yield f"Only {shares} have vectors so far, so the rest were not searched by meaning."
        for reason, names in self._keyword_only.items():
            subject = "was" if len(names) == 1 else "were each"
            yield f"{listed(list(names))} {subject} searched by keyword only: {reason}."
        yield from self._empty_filter or self._caveats
