"""What the ChromaDB child does for a server, through Chroma's own HTTP client. Nothing here deletes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from codetray.storage.chroma.stores import Server
from codetray.storage.vectors import Vectors
from codetray.system.network import (
    causes,
    certificate_problem,
    check_certificates,
    check_proxies,
    is_loopback,
)

# Chroma Cloud takes and gives no more rows than this at a time, whatever its batch limit says.
MAX_ROWS = 300
_SPACE: Any = {"hnsw": {"space": "ip"}}  # The vectors have length 1, so this is the cosine.


class ServerError(Exception):
    """A failed call to the server, with a message for a person."""


class _Session:
    client: Any = None
    rows = MAX_ROWS
    collections: dict[str, Any]


_session = _Session()


def connect(server: Server, key: str) -> None:
    import chromadb.config
    import httpx2

    parts = urlsplit(server.url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    netloc = parts.netloc if parts.port else f"{parts.netloc}:{port}"
    url = parts._replace(netloc=netloc, path=parts.path.rstrip("/").removesuffix("/api/v2")).geturl()
    # Chroma Cloud reads the first, and the proxies that guard a server of one's own the second.
    headers = {"X-Chroma-Token": key, "Authorization": f"Bearer {key}"} if key else {}
    if _session.client is not None:
        _session.client.close()
    _session.client, _session.collections = None, {}
    if is_loopback(url):
        os.environ.update(no_proxy="*")  # This process talks to no other server.
    with _explained():
        check_proxies()
        check_certificates()
        # The client's own default ignores the system's certificates. It hands this setting to httpx, which
        # takes an SSL context, but only a copy of the settings accepts one.
        trusted = {"chroma_server_ssl_verify": server.ca_file or httpx2.create_ssl_context()}
        settings = chromadb.config.Settings(anonymized_telemetry=False).model_copy(update=trusted)
        _session.client = chromadb.HttpClient(
            url, port, parts.scheme == "https", headers, settings, server.tenant, server.database
        )
        _session.rows = min(_session.client.get_max_batch_size(), MAX_ROWS)


def count(name: str) -> int:
    with _explained():
        return int(_collection(name).count())


def add(name: str, keys: Sequence[int], vectors: Vectors) -> None:
    """Add the vectors that the collection lacks, since another machine may have added some."""
    with _explained():
        for start in range(0, len(keys), _session.rows):
            ids = [str(key) for key in keys[start : start + _session.rows]]
            there = set(_collection(name).get(ids=ids, include=[])["ids"])
            if new := [at for at, one in enumerate(ids) if one not in there]:
                _collection(name).add(ids=[ids[at] for at in new], embeddings=vectors[start:][new])


def fetch(name: str, keys: Sequence[int]) -> dict[int, Vectors]:
    found: dict[int, Vectors] = {}
    with _explained():
        for start in range(0, len(keys), _session.rows):
            ids = [str(key) for key in keys[start : start + _session.rows]]
            rows = _collection(name).get(ids=ids, include=["embeddings"])
            found.update(zip(map(int, rows["ids"]), np.asarray(rows["embeddings"], np.float32), strict=True))
    return found


def nearest(name: str, vector: Vectors, wanted: int) -> list[int]:
    with _explained():
        found = _collection(name).query(
            query_embeddings=vector[None], n_results=min(wanted, MAX_ROWS), include=[]
        )
    return [int(key) for key in found["ids"][0]]


def _collection(name: str) -> Any:
    if name not in _session.collections:
        _session.collections[name] = _session.client.get_or_create_collection(
            name, embedding_function=None, configuration=_SPACE
        )
    return _session.collections[name]


@contextmanager
def _explained() -> Iterator[None]:
    """Turn any error of the client into a `ServerError` that names its cause.

    The client wraps the cause in general advice, and drops the status.
    """
    try:
        yield
    except Exception as error:
        raise ServerError(_cause(error)) from None


def _cause(error: BaseException) -> str:
    import httpx
    import socksio

    if problem := certificate_problem(error):
        return f"{problem}; chroma_ca_file names the authority"
    for cause in causes(error):
        if isinstance(cause, socksio.SOCKSError):
            return f"the SOCKS proxy failed: {cause}"
        if isinstance(cause, httpx.TransportError):
            return str(cause)
        if isinstance(cause, httpx.HTTPStatusError):
            status = cause.response.status_code
            return (
                f"it refused the key ({status})"
                if status in (401, 403)
                else f"it answered {status} {cause.response.reason_phrase}"
            )
    is_refusal = type(error).__name__ in ("ChromaAuthError", "AuthorizationError")
    return f"it refused the key ({error})" if is_refusal else " ".join(str(error).split())[:300]
