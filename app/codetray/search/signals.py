"""What makes a chunk a good answer. Its score is the weighted sum of these signals."""

import numpy as np

from codetray.parsing.terms import Field
from codetray.search.keywords import Scores
from codetray.search.paths import Role
from codetray.search.question import Question
from codetray.search.view import View

WEIGHTS = {
    # BM25, as a share of the best for this query.
    "chunk_text": 3.0,
    "chunk_names": 1.2,
    "file_text": 1.5,
    "file_names": 0.7,
    "folder": 1.2,
    # From 0 to 1.
    "file_name": 2.2,  # The share of the file name's words that the query holds.
    "coverage": 1.0,  # The share of the query that the chunk holds. It compares across repositories.
    "defines_identifier": 1.0,
    "defines_query": 20.0,  # The query is a name: its definition comes before anything else.
    "side_role": -4.0,  # A test, an example or the like, which the query did not ask for.
    # The natural logarithm of the file's chunk count: big files do more.
    "file_size": 0.4,
    # Cosines to the cards.
    "chunk_meaning": 5.0,
    "file_meaning": 4.0,
    # For each better chunk of the same file.
    "repeat": -1.5,
}

# How far each role is from being the implementation, and the words that ask for it all the same.
_ROLES = {
    Role.CODE: (0.0, ""),
    Role.TEST: (1.0, "test spec fixture"),
    Role.EXAMPLE: (1.0, "example sample demo benchmark"),
    Role.VENDORED: (0.75, "vendor vendored"),
    Role.TRANSLATION: (1.0, "translation locale"),
    Role.PROSE_OR_DATA: (0.6, "doc documentation readme guide changelog"),
}


def word_signals(view: View, question: Question) -> tuple[dict[str, Scores], dict[str, Scores]]:
    """Those of each chunk, and those of each file. All are 0 where nothing matches."""
    text = view.keywords.match(Field.TEXT, question.words)
    names = view.keywords.match(Field.NAMES, question.words)
    of_chunks = {
        "chunk_text": _share_of_best(text.chunks),
        "chunk_names": _share_of_best(names.chunks),
        "coverage": text.coverage,
        "defines_identifier": view.keywords.defining(question.identifiers),
        "defines_query": view.keywords.defining([question.name] if question.name else []),
    }
    of_files = {
        "file_text": _share_of_best(text.files),
        "file_names": _share_of_best(names.files),
        "folder": _share_of_best(view.paths.folder_match(question.words)),
        "file_name": view.paths.name_share(question.words),
    }
    return of_chunks, of_files


def standing_signals(view: View, question: Question) -> dict[str, Scores]:
    """What speaks for or against each file, whatever it matches."""
    distances = [
        0.0 if question.mentions(words) else distance for distance, words in map(_ROLES.__getitem__, Role)
    ]
    return {
        "side_role": np.array(distances, np.float32)[view.paths.roles],
        "file_size": np.log(view.chunk_counts, dtype=np.float32),
    }


def weighted_sum(signals: dict[str, Scores]) -> Scores:
    first, *rest = (np.float32(WEIGHTS[name]) * values for name, values in signals.items())
    return sum(rest, first)


def _share_of_best(scores: Scores) -> Scores:
    return scores / (scores.max(initial=0) or np.float32(1))
