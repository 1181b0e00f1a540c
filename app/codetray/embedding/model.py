"""The embedding model, and how its vectors are named."""

import hashlib
from pathlib import Path
from typing import NamedTuple

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Pinned, because stored vectors are only comparable with those of the very same weights.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"

MODEL_ID = f"{REPOSITORY}@{REVISION[:12]}"


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


class Passage(NamedTuple):
    """Text to embed, of which the model reads the first `max_tokens`."""

    text: str
    max_tokens: int

    @property
    def key(self) -> int:
        """The same for the same model and text, in any file, on any machine."""
        named = f"{MODEL_ID}\0{self.max_tokens}\0{self.text}".encode()
        return int.from_bytes(hashlib.blake2b(named, digest_size=8).digest(), signed=True)
