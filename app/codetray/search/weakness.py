"""Telling when even the best results have little to do with the query. A score cannot, being a share."""

import numpy as np

from codetray.analysis.arrays import Indices
from codetray.analysis.bm25 import PooledWords
from codetray.contract.phrases import listed
from codetray.parsing.terms import Field
from codetray.search.query import ParsedQuery
from codetray.search.signals import Signals
from codetray.search.union import UnionIndex

# From these values on, a signal says that the query points at a result, whatever its title's words are.
_POINTERS = {"defines_query": 1, "named_file": 0.5, "frame": 0.5, "named_definition": 0.7, "quotes": 0.4}
_MEANINGS = ("chunk_meaning", "file_meaning")
# docs/performance.md says how often these bars are right. Another model's cosines have another scale.
_LEAST_COSINE = 0.35
_LEAST_COVERAGE = 0.6
_LEAST_OF_A_BODY = 0.5
_MOST_UNKNOWN = 0.3


def weakness(union: UnionIndex, query: ParsedQuery, best: Indices, signals: Signals) -> str:
    """Return a sentence if all of the best chunks, which have these signals, are weak matches."""
    if any(signals[name].max() >= bar for name, bar in _POINTERS.items() if name in signals):
        return ""
    words = PooledWords([one.words[Field.TEXT][0] for one in union.members])
    if words.coverage(query.weights_of(query.title_words))[best].max() >= _LEAST_COVERAGE:
        return ""
    # A report may have a vague title, and say the rest below it.
    if (
        words.coverage(query.weights_of(query.words.keys() - query.title_words))[best].max()
        >= _LEAST_OF_A_BODY
    ):
        return ""
    unknown = query.title_words & {
        word for word, held in zip(query.words, words.holders, strict=True) if not held
    }
    if all(one.vectors and one.vectors.is_built_in for one in union.members):
        is_weak = np.max([signals[name] for name in _MEANINGS]) < _LEAST_COSINE
    else:
        is_weak = len(unknown) > _MOST_UNKNOWN * len(query.title_words)
    missing = query.as_typed(unknown)
    hint = f" These words are in no indexed file: {listed(missing)}." if missing else ""
    return f"Every match is weak, so what you ask for may not be here.{hint}" if is_weak else ""
