"""The interface of an embedding model, and the keys of its vectors."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from codetray.system.settings import Settings

Embeddings = NDArray[np.float32]

QUERY_TOKENS = 128


class ModelChoice(Struct, frozen=True, omit_defaults=True):
    """The settings that choose a model. With none of them, it is the built-in one."""

    name: str = ""
    url: str = ""
    file: str = ""
    pooling: str = ""
    query_prefix: str = ""
    passage_prefix: str = ""
    max_tokens: int = 0

    @staticmethod
    def of(settings: Settings) -> "ModelChoice":
        if not settings.model and not settings.model_url:
            return ModelChoice()
        return ModelChoice(
            settings.model,
            *(getattr(settings, f"model_{name}") for name in ModelChoice.__struct_fields__[1:]),
        )


class Passage(NamedTuple):
    """Text to embed, of which the model reads the first `max_tokens`."""

    text: str
    max_tokens: int

    def key(self, model_id: str) -> int:
        """Return the key of this passage's vector, which depends only on the model and what it reads."""
        named = f"{model_id}\0{self.max_tokens}\0{self.text}".encode()
        return int.from_bytes(hashlib.blake2b(named, digest_size=8).digest(), signed=True)


class Model(Protocol):
    """An embedding model. Its vectors have length 1, and `id` differs wherever they would."""

    @property
    def id(self) -> str: ...

    def embed(self, passages: Sequence[Passage]) -> Embeddings: ...

    def embed_query(self, text: str) -> Embeddings: ...


class ModelError(Exception):
    """The model that was chosen cannot work, and waiting will not help."""


class SlowModelError(Exception):
    """The model has not embedded a query in the time that a search waits, but may still be working."""


def model_id(*facts: object) -> str:
    return hashlib.blake2b(repr(facts).encode(), digest_size=12).hexdigest()
