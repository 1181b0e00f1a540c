"""The NumPy arrays that ranking works with."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def ranges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Spell out some ranges. Return the number of each value's range, and the values."""
    sizes = ends - starts
    return np.repeat(np.arange(len(sizes)), sizes), np.repeat(ends - sizes.cumsum(), sizes) + np.arange(
        sizes.sum()
    )


def greatest(size: int, places: Indices, values: Scores | float) -> Scores:
    """Return for each place up to `size` the greatest value that is given for it, or 0."""
    found = np.zeros(size, np.float32)
    np.maximum.at(found, places, np.asarray(values, np.float32))
    return found


def share_of_best(scores: Scores) -> Scores:
    """Return scores as shares of the best. What is NaN stays NaN."""
    return scores / np.float32(np.nanmax(scores, initial=0) or 1)


def best_of(scores: Scores, count: int) -> Indices:
    """Return in order the places of the `count` best scores. Of equal ones, the earlier are taken."""
    if len(scores) <= count:
        return np.arange(len(scores))
    bar = np.partition(scores, -count)[-count]
    keep = scores > bar
    keep[np.flatnonzero(scores == bar)[: count - keep.sum()]] = True
    return np.flatnonzero(keep)


def places_in_groups(groups: Indices, scores: Scores) -> Scores:
    """Return for each score how many better ones its group has."""
    order = np.lexsort((-scores, groups))
    better = np.empty(len(groups), np.float32)
    better[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return better
