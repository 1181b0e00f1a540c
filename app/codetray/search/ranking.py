"""Ranking the chunks of all the snapshots that a search covers."""

from collections.abc import Sequence

import numpy as np

from codetray.analysis.arrays import Indices, Scores, best_of, places_in_groups
from codetray.search.candidates import Candidate, read_candidates, texts_of
from codetray.search.hits import Hit
from codetray.search.notices import SearchNotices
from codetray.search.query import ParsedQuery
from codetray.search.query.intent import QueryKind
from codetray.search.signals import Signals, weight, weighted_sum
from codetray.search.signals.definitions import definition_signals
from codetray.search.signals.frames import frame_signal
from codetray.search.signals.graph import graph_signals
from codetray.search.signals.history import history_signals
from codetray.search.signals.names import name_signals
from codetray.search.signals.roles import side_role
from codetray.search.signals.texts import text_signals
from codetray.search.signals.words import word_signals
from codetray.search.union import UnionIndex
from codetray.search.weakness import weakness

_SHORTLIST = 3000
_CANDIDATES = {QueryKind.TOPIC: 120, QueryKind.DESCRIPTION: 160, QueryKind.REPORT: 500}
_TEXTS_READ = 120
_JUDGED_FOR_WEAKNESS = 10


class Ranking:
    """The ranking of some snapshots' chunks for one query, in rounds that each spend more on fewer chunks.

    Every chunk gets the signals that the indexes hold. The best of those, and those with the nearest vectors,
    are the candidates, and get the signals of their definitions. For a report, the best candidates then have
    their text read, and the very best pass some of their score on to the code that they use.
    """

    def __init__(
        self, union: UnionIndex, query: ParsedQuery, notices: SearchNotices, *, by_words: bool
    ) -> None:
        self.union = union
        self._query = query
        self._notices = notices
        self._by_words = by_words
        self._of_chunks: Signals = {}
        self._of_files: Signals = {"side_role": side_role(union, query)}
        self._name_strengths: dict[str, float] = {}
        if by_words:
            self._score_every_chunk()

    def best_first(self, explain: bool) -> list[Hit]:
        if not len(chunks := self._choose_candidates()):
            return []
        candidates = list(read_candidates(self.union, chunks))
        signals = self._signals(chunks, candidates)
        scores = weighted_sum(signals, self._query)
        order = np.argsort(-scores, kind="stable")
        best = order[:_JUDGED_FOR_WEAKNESS]
        of_best = {name: values[best] for name, values in signals.items()}
        self._notices.weakness = weakness(self.union, self._query, chunks[best], of_best)

        def hit(at: int) -> Hit:
            one, parts = candidates[at], self._parts(signals, at) if explain else None
            return Hit(one.snapshot, one.file, *one.chunk[:3], float(scores[at]), parts)

        return list(map(hit, order.tolist()))

    def _score_every_chunk(self) -> None:
        union, query = self.union, self._query
        wanted = union.allowed & (self._of_files["side_role"] <= 0)
        words = word_signals(union, query, wanted)
        names = name_signals(union, query, words.rarity, wanted)
        self._name_strengths = names.strengths
        self._of_chunks |= words.of_chunks | names.of_chunks
        self._of_files |= words.of_files | names.of_files
        self._of_files["file_size"] = np.log(union.chunk_counts, dtype=np.float32)
        if query.report.frames:
            self._of_chunks["frame"] = frame_signal(union, query.report, wanted)
        if query.kind is QueryKind.REPORT:
            self._of_files |= history_signals(union, query, self._notices)

    def _choose_candidates(self) -> Indices:
        union, query = self.union, self._query
        of_files = {name: _filled(values) for name, values in self._of_files.items()}
        scores = weighted_sum(of_files, query)[union.file_of_chunk]
        found = [np.zeros(0, np.intp)]
        if self._by_words:
            scores += (chunk_scores := weighted_sum(self._of_chunks, query))
            matched = chunk_scores > 0
            # A file can be asked for by its name alone.
            matched[union.first_chunk[(of_files["file_name"] == 1) | (of_files["named_file"] > 0)]] = True
            matches = np.flatnonzero(matched & union.allowed[union.file_of_chunk])
            shortlist = matches[best_of(scores[matches], _SHORTLIST)]
            varied = self._with_repeats(union.file_of_chunk[shortlist], scores[shortlist])
            found.append(shortlist[best_of(varied, _CANDIDATES[query.kind])])
        chunks, files = union.nearest()
        spans = zip(union.first_chunk[files].tolist(), union.chunk_counts[files].tolist(), strict=True)
        best_of_files = np.array(
            [first + scores[first : first + count].argmax() for first, count in spans], np.intp
        )
        return np.unique(np.concatenate([*found, chunks, best_of_files]))

    def _signals(self, chunks: Indices, candidates: Sequence[Candidate]) -> Signals:
        query, files = self._query, self.union.file_of_chunk[chunks]
        signals = {name: values[chunks] for name, values in self._of_chunks.items()}
        signals |= {name: _filled(values[files]) for name, values in self._of_files.items()}
        of_chunks, of_files = map(_filled, self.union.cosines(chunks))
        signals |= {"chunk_meaning": of_chunks, "file_meaning": of_files}
        if self._by_words:
            signals |= definition_signals(candidates, query, self._name_strengths)
        if self._by_words and query.kind is QueryKind.REPORT:
            read = best_of(self._with_repeats(files, weighted_sum(signals, query)), _TEXTS_READ)
            for name, values in text_signals(texts_of([candidates[at] for at in read]), query.report).items():
                signals[name] = np.bincount(read, values, len(chunks)).astype(np.float32)
            signals |= graph_signals(candidates, weighted_sum(signals, query), self._notices)
        # These two keep one file, or one long function, from filling the page.
        scores = weighted_sum(signals, query)
        numbers: dict[object, int] = {}
        definitions = np.array([numbers.setdefault(one.definition, len(numbers)) for one in candidates])
        signals["repeat"] = np.log1p(places_in_groups(files, scores))
        signals["same_definition"] = places_in_groups(definitions, scores).clip(max=1)
        return signals

    def _with_repeats(self, files: Indices, scores: Scores) -> Scores:
        return scores + weighted_sum({"repeat": np.log1p(places_in_groups(files, scores))}, self._query)

    def _parts(self, signals: Signals, at: int) -> dict[str, float]:
        parts = {name: round(float(weight(name, self._query) * one[at]), 4) for name, one in signals.items()}
        return {name: part for name, part in parts.items() if part}


def _filled(values: Scores) -> Scores:
    """Take what is unknown to be typical, so that nothing wins or loses by lacking vectors or a history."""
    filled, unknown = values.copy(), np.isnan(values)
    if unknown.any():
        filled[unknown] = 0 if unknown.all() else np.median(values[~unknown])
    return filled
