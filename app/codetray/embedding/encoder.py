"""Running an ONNX model."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from codetray.embedding.model import QUERY_TOKENS, Embeddings, ModelError, Passage
from codetray.embedding.pooling import pool

MAX_TOKENS = 512  # No text that is embedded is longer.
POOLED_OUTPUT = "sentence_embedding"
_CACHE_INPUT = "past_key_values"
_CACHE_TYPES = {"tensor(float16)": np.float16, "tensor(double)": np.float64}


@dataclass(frozen=True)
class OnnxModel:
    """The paths and settings of an ONNX model.

    It is small enough to send to a worker, which loads its files once.
    """

    id: str
    weights: Path
    tokenizer: Path
    pooling: str = "mean"
    query_prefix: str = ""
    passage_prefix: str = ""
    max_tokens: int = MAX_TOKENS
    pools_prefix: bool = True

    def embed(self, passages: Sequence[Passage]) -> Embeddings:
        # Passages are embedded one at a time, because a quantised model's output depends on the rest of
        # its batch, and on one core a batch is little faster.
        return np.stack([_encoder(self).encode(self.passage_prefix, text, limit) for text, limit in passages])

    def embed_query(self, text: str) -> Embeddings:
        _Encoder.queried_at = time.monotonic()
        return _encoder(self).encode(self.query_prefix, text, QUERY_TOKENS)


def unload_models(unused_for: float) -> None:
    """Free this process's models if no query has come for so many seconds. The next one loads its own."""
    if time.monotonic() - _Encoder.queried_at >= unused_for:
        _encoder.cache_clear()


class _Encoder:
    queried_at = 0.0

    def __init__(self, model: OnnxModel) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads this when it is imported.
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # There is a worker for each core.
        options.log_severity_level = 3
        self._model = model
        self._session = onnxruntime.InferenceSession(model.weights, options, ["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        self._no_cache = _empty_cache(self._session.get_inputs())
        self._output = _choose_output([one.name for one in self._session.get_outputs()], bool(self._no_cache))
        self._tokenizer = tokenizers.Tokenizer.from_file(model.tokenizer).compile()
        self._truncation = tokenizers.Truncation

    def encode(self, prefix: str, text: str, max_tokens: int) -> Embeddings:
        truncation = self._truncation(min(max_tokens, self._model.max_tokens))
        tokens = self._tokenizer.encode(prefix + text, padding=None, truncation=truncation).ids
        ids = np.array([tokens], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size)[None],
            "use_cache_branch": np.array([False]),
            **self._no_cache,
        }
        output = self._session.run(
            [self._output], {name: known[name] for name in self._inputs if name in known}
        )[0][0].astype(np.float32)
        if output.ndim == 2:
            start = self._prefix_length(prefix) if prefix and not self._model.pools_prefix else 0
            output = pool(self._model.pooling, output, min(start, len(output) - 1))
        vector: Embeddings = (output / np.linalg.norm(output)).astype(np.float32)
        return vector

    def _prefix_length(self, prefix: str) -> int:
        """Return how many tokens come before the text itself."""
        alone = list(self._tokenizer.encode(prefix, padding=None, truncation=None).ids)
        frame = list(self._tokenizer.encode("", padding=None, truncation=None).ids)
        has_end_token = alone[-1:] == frame[-1:] != []
        return len(alone) - has_end_token


def _empty_cache(inputs: Sequence[Any]) -> dict[str, Any]:
    """Return what a decoder is given when no tokens came before: its cache, for one text and of length 0."""
    return {
        one.name: np.zeros(
            [size if isinstance(size, int) else int(axis == 0) for axis, size in enumerate(one.shape)],
            _CACHE_TYPES.get(one.type, np.float32),
        )
        for one in inputs
        if one.name.startswith(_CACHE_INPUT)
    }


def _choose_output(names: list[str], is_decoder: bool) -> str:
    if POOLED_OUTPUT in names:
        return POOLED_OUTPUT
    for name in names:
        if not (is_decoder and name.startswith(("logits", "present"))):
            return name
    raise ModelError("it was exported to generate text, and has no output for feature extraction")


# Two are kept, since the previous model still answers searches while the new one's vectors are computed.
_encoder = lru_cache(maxsize=2)(_Encoder)
