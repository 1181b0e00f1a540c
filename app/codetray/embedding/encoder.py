"""Running an ONNX model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from codetray.embedding.model import QUERY_TOKENS, Embeddings, Passage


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
    max_tokens: int = 512

    def embed(self, passages: Sequence[Passage]) -> Embeddings:
        # Passages are embedded one at a time, because a quantised model's output depends on the rest of
        # its batch, and on one core a batch is little faster.
        return np.stack(
            [_encoder(self).encode(self.passage_prefix + text, limit) for text, limit in passages]
        )

    def embed_query(self, text: str) -> Embeddings:
        return _encoder(self).encode(self.query_prefix + text, QUERY_TOKENS)


class _Encoder:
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
        # Some exports also do their own pooling.
        outputs = [one.name for one in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self._tokenizer = tokenizers.Tokenizer.from_file(model.tokenizer).compile()
        self._truncation = tokenizers.Truncation

    def encode(self, text: str, max_tokens: int) -> Embeddings:
        truncation = self._truncation(min(max_tokens, self._model.max_tokens))
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=truncation).ids], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size)[None],
        }
        output = self._session.run(
            [self._output], {name: known[name] for name in self._inputs if name in known}
        )[0][0]
        if output.ndim == 2:
            pooling = self._model.pooling
            output = output.mean(axis=0) if pooling == "mean" else output[0 if pooling == "cls" else -1]
        vector: Embeddings = (output / np.linalg.norm(output)).astype(np.float32)
        return vector


# Two are kept, since the previous model still answers searches while the new one's vectors are computed.
_encoder = lru_cache(maxsize=2)(_Encoder)
