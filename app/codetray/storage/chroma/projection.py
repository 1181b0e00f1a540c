"""Reducing vectors to the few dimensions along which they differ most."""

import numpy as np

from codetray.storage.vectors import Vectors

_LEAST_DIMENSIONS = 128
_KEPT_SHARE = 1 / 3


def fit(sample: Vectors) -> Vectors:
    """Return the principal axes of some vectors, one in each column."""
    dimensions = sample.shape[1]
    _, axes = np.linalg.eigh(sample.T @ sample)  # The axis that matters most comes last.
    kept = max(round(dimensions * _KEPT_SHARE), _LEAST_DIMENSIONS)
    return np.ascontiguousarray(axes[:, -kept:], np.float32)


def project(vectors: Vectors, axes: Vectors) -> Vectors:
    """Return the vectors along those axes, at length 1 again, which finds more of their true neighbours."""
    reduced = vectors @ axes
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True).clip(min=1e-9)
    return reduced
