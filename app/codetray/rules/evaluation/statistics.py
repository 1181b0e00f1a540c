"""The functions of a multiset. None means that a function has no value for it."""

import math
from collections import Counter
from statistics import fmean, pvariance
from typing import Any

# Sums of floats are a little off, which must not decide whether a rule holds.
_DIGITS = 10


def aggregate(function: str, counts: Counter[Any], percent: float) -> Any:
    if function == "size":
        return counts.total()
    if not counts:
        return 0 if function == "sum" else None
    if function == "mode":
        return counts.most_common(1)[0][0]  # Of several, this is the one that came first.
    value = (
        _entropy(counts)
        if function == "entropy"
        else _of_numbers(function, sorted(counts.elements()), percent)
    )
    return value if value is None else round(value, _DIGITS)


def _of_numbers(function: str, ordered: list[float], percent: float) -> float | None:
    match function:
        case "sum":
            return math.fsum(ordered)
        case "avg":
            return fmean(ordered)
        case "var":
            return pvariance(ordered)
        case "stddev":
            return math.sqrt(pvariance(ordered))
        case "cv":
            return math.sqrt(pvariance(ordered)) / abs(mean) if (mean := fmean(ordered)) else None
        case "gini":
            return _gini(ordered)
    return _percentile(ordered, {"min": 0, "median": 50, "max": 100}.get(function, percent))


def _percentile(ordered: list[float], percent: float) -> float:
    """Return a percentile, interpolated between the two nearest values."""
    rank = (len(ordered) - 1) * percent / 100
    below, above = ordered[math.floor(rank)], ordered[math.ceil(rank)]
    return below + (above - below) * (rank % 1)


def _gini(ordered: list[float]) -> float | None:
    if ordered[0] < 0:
        return None
    size, total = len(ordered), math.fsum(ordered)
    weighted = math.fsum((2 * rank - size - 1) * value for rank, value in enumerate(ordered, 1))
    return weighted / (size * total) if total else 0


def _entropy(counts: Counter[Any]) -> float:
    """Return Shannon's entropy as a share of the most that so many different values can have."""
    shares = [count / counts.total() for count in counts.values()]
    return (
        -math.fsum(share * math.log(share) for share in shares) / math.log(len(shares)) if shares[1:] else 0
    )
