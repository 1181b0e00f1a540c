"""Combining the vectors of a text's tokens into one, in each way that sentence-transformers has."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from codetray.embedding.model import Embeddings

# Each takes the tokens' vectors and the first one that counts. The names are part of stored model ids.
_POOLINGS: dict[str, Callable[[Embeddings, int], Any]] = {
    "cls": lambda tokens, start: tokens[start],
    "last": lambda tokens, start: tokens[-1],
    "max": lambda tokens, start: tokens[start:].max(axis=0),
    "mean": lambda tokens, start: tokens[start:].mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens, start: tokens[start:].sum(axis=0) / np.sqrt(len(tokens) - start),
    "weightedmean": lambda tokens, start: np.average(tokens[start:], 0, np.arange(start, len(tokens)) + 1),
}
# Older files have a flag for each mode, and join the modes in this order.
_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "last",
}


def pool(pooling: str, tokens: Embeddings, start: int) -> Embeddings:
    """Pool the tokens from `start` on. The vectors of several modes, as in `cls+mean`, are concatenated."""
    return np.concatenate([_POOLINGS[mode](tokens, start) for mode in pooling.split("+")])


def stated_pooling(config: Mapping[str, Any]) -> str:
    """Return the pooling in a sentence-transformers configuration, or raise `ValueError` if it is unknown."""
    stated = config.get("pooling_mode", flagged_modes(config) or "mean")
    modes = [str(mode) for mode in (stated if stated and isinstance(stated, list) else [stated])]
    modes = ["last" if mode == "lasttoken" else mode for mode in modes]
    if not _POOLINGS.keys() >= set(modes):
        raise ValueError(f"the pooling mode {stated!r} is unknown")
    # Alone, this mode differs from the mean only in the vector's length, which is set to 1 afterwards.
    return "mean" if modes == ["mean_sqrt_len_tokens"] else "+".join(modes)


def flagged_modes(config: Mapping[str, Any]) -> list[str]:
    return [mode for flag, mode in _FLAGS.items() if config.get(flag)]
