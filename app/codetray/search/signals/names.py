"""The signals that go by what the query spells out: definitions, files and modules."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from codetray.analysis.arrays import Indices, Mask, Scores, greatest
from codetray.analysis.paths import steps_of
from codetray.parsing.terms import keywords
from codetray.search.query import ParsedQuery
from codetray.search.signals import Signals
from codetray.search.union import UnionIndex

_MOST_PATHS = 200
# A module is named for what it offers, and a file more often for what is wrong in it.
_AS_A_MODULE = 0.6


class NameSignals(NamedTuple):
    of_chunks: Signals
    of_files: Signals
    strengths: dict[str, float]  # How surely each name of the query means one definition.


def name_signals(
    union: UnionIndex, query: ParsedQuery, rarities: Mapping[str, float], wanted_files: Mask
) -> NameSignals:
    size = len(union.file_of_chunk)
    numbers, chunks = union.definers(list(query.names))
    files = union.file_of_chunk[chunks]
    # A name says less when it is a common word, and when many definitions have it.
    namesakes = np.bincount(numbers[wanted_files[files]], minlength=len(query.names)).clip(min=1)
    rarity = np.array([_rarity(name, rarities) for name in query.names])
    strengths = (np.array(list(query.names.values())) * np.sqrt(rarity / namesakes)).astype(np.float32)
    of_chunks = {
        "defines_query": greatest(size, _meant_by_the_name(union, query), 1),
        "defines_identifier": greatest(size, union.definers(query.identifiers)[1], 1),
        "named_definition": greatest(size, chunks, strengths[numbers]),
    }
    of_files = {"named_file": _named_files(union, query)}
    return NameSignals(of_chunks, of_files, dict(zip(query.names, strengths.tolist(), strict=True)))


def _meant_by_the_name(union: UnionIndex, query: ParsedQuery) -> Indices:
    """Return the chunks that define a query that is only a name. `package.json` is the name of a file."""
    _, files = union.ending_like(steps_of(query.text)) if query.name and "." in query.text else (0, [])
    if named := [one for one in files if f"/{union.files[one].path}".endswith(f"/{query.text}")]:
        return np.take(union.first_chunk, named)
    return union.definers([query.name] if query.name else [])[1]


def _rarity(name: str, rarities: Mapping[str, float]) -> float:
    """Return the rarity of a whole name. One that was not looked up is rare if it has several words."""
    words = keywords(name)
    return rarities.get(words[-1], len(words) > 1) if words else 0


def _named_files(union: UnionIndex, query: ParsedQuery) -> Scores:
    """Return how surely a path such as `io/fits.py`, or a name such as `pkg.io.open`, means each file."""
    named = np.zeros(len(union.files), np.float32)
    for path in query.report.paths[:_MOST_PATHS]:
        steps = re.split(r"[./]", path)
        for end in range(1, len(steps) + 1):
            length, files = union.ending_like(steps[:end])
            for file in files:
                is_file = end == len(steps) - 1 and union.files[file].path.endswith(f".{steps[-1]}")
                strength = 1 if is_file else _AS_A_MODULE * (length > 1)
                named[file] = max(named[file], strength / len(files))
    return named
