"""What makes a chunk a good answer. Its score is the weighted sum of these signals."""

import re
from collections.abc import Sequence

import numpy as np

from codetray.analysis.keywords import Scores
from codetray.analysis.paths import Role, stems
from codetray.analysis.search_index import SearchIndex
from codetray.parsing.terms import Field
from codetray.search.query import ParsedQuery
from codetray.storage.contents import StoredChunk

Signals = dict[str, Scores]

# For a query about a topic, which wants the right files; and for one that describes a single function.
WEIGHTS = {
    # BM25, as a share of the best for this query.
    "chunk_text": (3.3, 3.0),
    "chunk_names": (1.2, 1.6),
    "file_text": (1.8, 3.0),
    "file_names": (0.5, 0.4),
    # The share of the query that the chunk holds, which compares across repositories; and that the path does.
    "coverage": (0.5, 0.5),
    "path": (6.0, 6.0),
    # The share of a name's words that the query holds: the file's, the definition's, and its class's.
    "file_name": (2.8, 0.3),
    "own_name": (0.0, 2.0),
    "owner_name": (0.0, 1.5),
    # Yes or no.
    "defines_identifier": (2.6, 0.3),
    "defines_query": (40.0, 40.0),  # The query is a name: its definition comes before anything else.
    "is_type": (0.0, -1.5),
    "side_role": (-7.0, -7.0),  # A test, an example or the like, which the query did not ask for.
    # Natural logarithms of the file's chunks and of the chunk's lines: what is big does more.
    "file_size": (0.75, 0.0),
    "chunk_size": (0.0, 0.7),
    # Cosines to the cards.
    "chunk_meaning": (5.0, 9.0),
    "file_meaning": (5.5, 2.0),
    # The natural logarithm of its place among the chunks of its file.
    "repeat": (-7.0, -0.5),
}

# How far each role is from being the implementation, the words that halve that, and how it is asked for.
_ROLES = {
    Role.TEST: (
        1.0,
        "test spec fixture",
        r"tests|unit test|(?:test|spec)s? (?:case|for|of|that|which)|tested",
    ),
    Role.EXAMPLE: (1.0, "example sample demo benchmark", r"examples?|benchmarks|(?:sample|demo) (?:of|for)"),
    Role.VENDORED: (0.75, "vendor", r"vendored"),
    Role.TRANSLATION: (1.0, "translation locale", r"translations? (?:of|for)"),
    Role.PROSE_OR_DATA: (0.6, "doc guide manual", r"docs|documentation|documented|readme|changelog|tutorial"),
}
_ASKED_FOR = -0.75


def weight(name: str, query: ParsedQuery) -> np.float32:
    return np.float32(WEIGHTS[name][query.describes])


def weighted_sum(signals: Signals, query: ParsedQuery) -> Scores:
    first, *rest = (weight(name, query) * values for name, values in signals.items())
    return sum(rest, first)


def word_signals(index: SearchIndex, query: ParsedQuery) -> tuple[Signals, Signals]:
    """Return the keyword signals of each chunk and of each file. A chunk that does not match has all 0."""
    text = index.keywords.match(Field.TEXT, query.words, query.unsplit)
    names = index.keywords.match(Field.NAMES, query.words, query.unsplit)
    of_chunks = {
        "chunk_text": _share_of_best(text.chunks),
        "chunk_names": _share_of_best(names.chunks),
        "coverage": text.coverage,
        "defines_identifier": index.keywords.defining(query.identifiers),
        "defines_query": index.keywords.defining([query.name] if query.name else []),
    }
    of_files = {
        "file_text": _share_of_best(text.files),
        "file_names": _share_of_best(names.files),
        "path": index.paths.path_share(text.idfs),
        "file_name": index.paths.name_share(query.words),
        "file_size": np.log(index.chunk_counts, dtype=np.float32),
    }
    return of_chunks, of_files


def role_signal(index: SearchIndex, query: ParsedQuery) -> Signals:
    """Return how far each file is from the kind of file that the query asks for."""
    distances = np.zeros(len(Role), np.float32)
    for role, (distance, words, request) in _ROLES.items():
        is_asked_for = not query.name and re.search(rf"\b(?:{request})\b", query.text, re.IGNORECASE)
        distances[role] = _ASKED_FOR if is_asked_for else distance / (2 if query.mentions(words) else 1)
    return {"side_role": distances[index.paths.roles]}


def definition_signals(chunks: Sequence[StoredChunk], query: ParsedQuery) -> Signals:
    """Return the signals that go by a chunk's definition. Only the candidates get them, as they cost more."""

    def share(name: str) -> float:
        words = stems(name)
        return sum(map(query.has_word_like, words)) / len(words) if words else 0

    symbols = [(chunk.symbol or "").rpartition(".") for chunk in chunks]
    return {
        "own_name": np.array([share(name) for _, _, name in symbols], np.float32),
        "owner_name": np.array([share(owner) for owner, _, _ in symbols], np.float32),
        "is_type": np.array([chunk.is_type for chunk in chunks], np.float32),
        "chunk_size": np.log([chunk.end_line - chunk.start_line + 1 for chunk in chunks], dtype=np.float32),
    }


def _share_of_best(scores: Scores) -> Scores:
    return scores / (scores.max(initial=0) or np.float32(1))
