"""The signals that go by a chunk's definition. Only the candidates get them, as they cost more."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.analysis.paths import stems
from codetray.search.candidates import Candidate, definition_lines
from codetray.search.query import ParsedQuery
from codetray.search.signals import Signals, weight


def definition_signals(
    candidates: Sequence[Candidate], query: ParsedQuery, strengths: Mapping[str, float]
) -> Signals:
    @cache
    def share(name: str) -> float:
        words = stems(name)
        return sum(map(has_word_like, words)) / len(words) if words else 0

    def strongest(names: Sequence[str]) -> float:
        return 0 if named.isdisjoint(names) else max(strengths.get(name, 0) for name in names)

    named = set(strengths)
    has_word_like = cache(query.has_word_like)
    dotted = ((one.chunk.symbol or "").rpartition(".") for one in candidates)
    symbols = [(owner, name) for owner, _, name in dotted]
    signals = {
        "own_name": _scores(share(name) for _, name in symbols),
        "owner_name": _scores(share(owner) for owner, _ in symbols),
        "named_owner": _scores(strongest(owner.split(".")) if owner else 0 for owner, _ in symbols),
        "named_member": _scores(
            name in strengths and owner.rpartition(".")[2] in strengths for owner, name in symbols
        ),
        "named_part": _scores(strongest(name.split("_")) if "_" in name else 0 for _, name in symbols),
        "is_type": _scores(one.chunk.is_type for one in candidates),
        "is_private": _scores(name.startswith("_") for _, name in symbols),
        "chunk_size": np.log(_scores(one.chunk.end_line - one.chunk.start_line + 1 for one in candidates)),
    }
    if weight("definition_size", query):
        signals["definition_size"] = np.log(_scores(definition_lines(candidates)))
    return signals


def _scores(values: Iterable[float]) -> Scores:
    return np.fromiter(values, np.float32)
