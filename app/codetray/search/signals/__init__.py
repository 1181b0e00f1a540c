"""What makes a chunk a good answer. Its score is the weighted sum of these signals, which `explain` shows.

The modules of this package compute them, a group each. `tests/benchmarks/weights.py` checks the weights.
"""

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.search.query import ParsedQuery

Signals = dict[str, Scores]

# The columns are for a topic, for a description of one function, and for a report. A signal lies between 0
# and about 1 unless it says otherwise. The title of a short query is all of it.
WEIGHTS = {
    # words.py: BM25, as a share of the best. The names are those that a chunk or a file defines.
    "chunk_text": (3.0, 4.1, 3.0),
    "file_text": (2.1, 3.3, 0.6),
    "chunk_names": (0.3, 0.9, 0.3),
    "file_names": (0.9, 0.3, 0.0),
    "title_in_chunk": (0.0, 0.0, 0.5),
    "title_in_file": (0.0, 0.0, 0.2),
    "coverage": (0.3, 0.3, 0.4),  # The share of the title that the chunk holds,
    "file_coverage": (0.0, 0.0, 0.9),  # that the file holds,
    "path": (4.0, 4.7, 0.3),  # and that the path holds.
    "path_words": (0.0, 0.0, 0.6),  # How much of the whole report the path holds, as a share of the best.
    "file_name": (2.7, 0.0, 0.0),  # The share of the file name's words that the query holds.
    # names.py: the query spells out a name. That counts for more if the name is rare or stressed.
    "defines_query": (40.0, 40.0, 0.0),  # The query is only a name, whose definition comes before all else.
    "defines_identifier": (1.5, 0.0, 0.3),
    "named_definition": (2.3, 0.0, 0.4),
    "named_file": (2.0, 2.0, 2.0),  # By its path, or as a dotted module.
    # frames.py: a stack trace passes through the chunk. The innermost frame gives 1, or 2.5 in a bare trace.
    "frame": (0.0, 0.0, 2.0),
    # history.py: the messages of the file's commits are like the report, and it is mended often.
    "similar_commits": (0.0, 0.0, 1.3),
    "churn": (0.0, 0.0, 0.8),
    # definitions.py: what the chunk defines.
    "own_name": (1.8, 3.0, 0.9),  # The share of its name's words that the query holds,
    "owner_name": (0.9, 1.1, 0.0),  # and of its class's.
    "named_owner": (0.1, 2.8, 1.4),  # The query spells out its class,
    "named_member": (0.4, 0.6, 1.0),  # both it and its class,
    "named_part": (3.4, 1.4, 0.9),  # or a part of its name, as `Call` is of `visit_Call`.
    "is_type": (0.0, -1.0, -0.5),
    "is_private": (0.0, 0.0, 0.8),  # A report names the public function, but a helper does the work.
    "chunk_size": (0.3, 0.9, 0.0),  # These two are natural logarithms of lines.
    "definition_size": (0.0, 0.0, 0.25),
    # texts.py: the chunk's text has word for word some of the report.
    "quotes": (0.0, 0.0, 2.2),
    "error_text": (0.0, 0.0, 1.2),
    "title_phrases": (0.0, 0.0, 0.5),
    "literals": (0.0, 0.0, 0.4),
    "branches": (0.0, 0.0, 1.0),  # Bugs are where the conditions are,
    "usage_examples": (0.0, 0.0, -1.0),  # and not in a doctest, however like the report's sample that is.
    # graph.py: it is one of the five best files or definitions so far, or is used by one.
    "imported_by_best": (0.0, 0.0, 2.0),
    "called_by_best": (0.0, 0.0, 0.9),
    # roles.py: it is a test, documentation, generated code or the like. Below 0 if the query asks for that.
    "side_role": (-7.0, -7.0, -9.0),
    # The ranking itself adds these. The first two are cosines to the cards.
    "chunk_meaning": (4.2, 8.3, 3.8),
    "file_meaning": (2.7, 1.2, 0.0),
    "file_size": (0.4, 0.0, -0.2),  # The natural logarithm of the file's chunks.
    "repeat": (-7.0, -0.5, -0.5),  # The natural logarithm of its place among the chunks of its file.
    "same_definition": (-3.0, -3.0, -3.0),  # Another chunk of its definition is better.
}


def weight(name: str, query: ParsedQuery) -> np.float32:
    return np.float32(WEIGHTS[name][query.kind])


def weighted_sum(signals: Signals, query: ParsedQuery) -> Scores:
    total = np.zeros_like(next(iter(signals.values())))
    for name, values in signals.items():
        if factor := weight(name, query):
            total += factor * values
    return total
