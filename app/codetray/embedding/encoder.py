"""Running the model."""

import os
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from codetray.embedding.model import ModelFiles, Passage

Vectors = NDArray[np.float32]


def embed(files: ModelFiles, passages: Sequence[Passage]) -> Vectors:
    """One row of length 1 for each passage."""
    encoder = load_encoder(files)
    # One at a time: a quantised model's output depends on the rest of its batch, and on one core a
    # batch is no faster.
    return np.stack([encoder.encode(passage) for passage in passages])


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when onnxruntime is imported.
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # There is a worker for each core.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
        self._tokenizer = tokenizers.Tokenizer.from_file(files.tokenizer).compile()
        self._truncation = tokenizers.Truncation

    def encode(self, passage: Passage) -> Vectors:
        truncation = self._truncation(passage.max_tokens)
        ids = np.array(
            [self._tokenizer.encode(passage.text, padding=None, truncation=truncation).ids], np.int64
        )
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        vector: Vectors = mean / np.linalg.norm(mean)
        return vector


@lru_cache(maxsize=1)
def load_encoder(files: ModelFiles) -> Encoder:
    return Encoder(files)
