"""A model behind an OpenAI-compatible embeddings endpoint, such as Ollama's or llama.cpp's."""

import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

import httpx2
import msgspec
import numpy as np
import socksio

from codetray.contract.errors import BlockedError
from codetray.embedding.model import (
    QUERY_TOKENS,
    Embeddings,
    ModelChoice,
    ModelError,
    Passage,
    SlowModelError,
    model_id,
)
from codetray.system.network import certificate_problem, check_certificates, check_proxies, is_loopback
from codetray.system.threads import in_daemon_thread

# Any request may find the model unloaded, and Ollama stops loading it if the client hangs up. This is
# less than a command waits for the host, so that `config --test` can still name a service that never answers.
_REQUEST_SECONDS = 240.0
# A search waits this long for its query's vector, and only a moment once the service is known to be slow.
_QUERY_SECONDS, _SLOW_QUERY_SECONDS = 4.0, 0.25
_SLOW = "the embedding service has not answered yet, and may be loading its model"
_MAX_CONCURRENT = 4
_MAX_ATTEMPTS = 5
_LONGEST_PAUSE = 20.0  # A job that is asked to wait longer is blocked, and frees its thread.
_BACKOFF_SECONDS = 2.0
_SHORTEST_TEXT = 32
_CHARACTERS_PER_TOKEN = 4
# llama.cpp answers an input that is too long with a 500.
_TOO_LARGE = re.compile("too large|too long|exceed|maximum context", re.IGNORECASE)


class _Item(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Response(msgspec.Struct):
    data: list[_Item]


class _TooLargeError(ModelError):
    """The service refused a request, possibly only because of its size."""


class EndpointModel:
    """A client of an embedding service.

    It raises `BlockedError` for a failure that may be temporary, and `ModelError` for the rest.
    """

    def __init__(self, choice: ModelChoice, key: str) -> None:
        parts = urlsplit(choice.url)
        path = parts.path.rstrip("/").removesuffix("/embeddings") or "/v1"
        self._url = parts._replace(path=f"{path}/embeddings").geturl()
        self._choice = choice
        self._key = key
        self._client = _client(self._url, key)
        self._slots = threading.Semaphore(_MAX_CONCURRENT)
        self._batch = 2048  # This is OpenAI's limit. It shrinks to what the service takes.
        self._not_before = 0.0
        self._is_slow = False
        self._overdue: set[Future[Embeddings]] = set()
        self._dimensions = 0
        self._dimensions = self._request(["a trial run"]).shape[1]
        setup = choice.query_prefix, choice.passage_prefix, choice.max_tokens
        self.id = model_id(self._url, choice.name, self._dimensions, setup)

    def embed(self, passages: Sequence[Passage]) -> Embeddings:
        texts = [self._text(self._choice.passage_prefix + passage.text) for passage in passages]
        with self._slots:
            return self._in_batches(texts)

    def embed_query(self, text: str) -> Embeddings:
        """Embed a query. This fails at once if the service has just failed or asked for a pause.

        If the service is slow, this raises `SlowModelError` and leaves the request running.
        """
        if time.monotonic() < self._not_before:
            raise self._blocked("it is not answering now")
        if self._is_slow and len(self._overdue) >= _MAX_CONCURRENT:
            raise SlowModelError(_SLOW)
        # A slow service is still asked, since the overdue request may only have lost its connection.
        texts = [self._text(self._choice.query_prefix + text, QUERY_TOKENS)]
        request = in_daemon_thread("embedding service", lambda: self._request(texts))
        if not wait([request], _SLOW_QUERY_SECONDS if self._is_slow else _QUERY_SECONDS).done:
            self._is_slow = True
            self._overdue.add(request)
            request.add_done_callback(self._overdue.discard)
            raise SlowModelError(_SLOW)
        vector: Embeddings = request.result()[0]
        return vector

    def _text(self, text: str, tokens: int = 256) -> str:
        limit = min(tokens, self._choice.max_tokens or tokens) * _CHARACTERS_PER_TOKEN
        return text[:limit].strip() or "-"  # An empty input is refused.

    def _in_batches(self, texts: list[str]) -> Embeddings:
        if len(texts) > (size := self._batch):
            return np.concatenate(
                [self._in_batches(texts[at : at + size]) for at in range(0, len(texts), size)]
            )
        try:
            return self._request_with_retries(texts)
        except _TooLargeError as error:
            if len(texts) == 1:
                if len(texts[0]) < _SHORTEST_TEXT:
                    raise
                return self._in_batches([texts[0][: len(texts[0]) // 2]])
            half = len(texts) // 2
            if not re.search("token|context|too long", str(error)):  # There were too many texts.
                self._batch = min(self._batch, len(texts) - half)
            return np.concatenate([self._in_batches(texts[:half]), self._in_batches(texts[half:])])

    def _request_with_retries(self, texts: list[str]) -> Embeddings:
        for _ in range(_MAX_ATTEMPTS):
            if (pause := self._not_before - time.monotonic()) > _LONGEST_PAUSE:
                break
            time.sleep(max(pause, 0))
            try:
                return self._request(texts)
            except BlockedError as error:
                if error.kind != "RATE_LIMITED":
                    raise
        raise self._blocked("it asks for fewer requests", "RATE_LIMITED")

    def _request(self, texts: list[str]) -> Embeddings:
        # Numbers are every service's default encoding, and Voyage refuses a request that asks for them.
        body = {"model": self._choice.name, "input": texts}
        try:
            response = self._client.post(self._url, json=body)
        except (httpx2.HTTPError, socksio.SOCKSError) as error:
            self._not_before = time.monotonic() + _BACKOFF_SECONDS
            raise self._blocked(_cause(error)) from None
        self._is_slow = False
        if not response.is_success:
            raise self._error_for(response)
        try:
            items = sorted(
                msgspec.json.decode(response.content, type=_Response).data, key=lambda item: item.index
            )
            vectors = np.array([item.embedding for item in items], np.float32).reshape(len(texts), -1)
        except (msgspec.DecodeError, ValueError) as error:
            raise ModelError(f"{self._url} did not answer with a vector for each text: {error}") from None
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if len(items) != len(texts) or not (np.isfinite(lengths) & (lengths > 0)).all():
            raise ModelError(f"{self._url} did not answer with a vector for each text")
        if self._dimensions not in (0, vectors.shape[1]):
            raise ModelError(
                f"{self._url} now runs another model under that name; restart Codetray to use it"
            )
        normalised: Embeddings = vectors / lengths
        return normalised

    def _error_for(self, response: httpx2.Response) -> Exception:
        status, message = response.status_code, _message(response)
        detail = f"{status}: {message.replace(self._key, '[key]') if self._key else message}"
        if status in (401, 403):
            return ModelError(f"{self._url} {'refused the key' if self._key else 'needs a key'} ({detail})")
        if status in (400, 413, 422) or (status == 500 and _TOO_LARGE.search(message)):
            return _TooLargeError(f"{self._url} refused the request ({detail})")
        if (status < 500 and status not in (408, 429)) or "insufficient_quota" in response.text:
            return ModelError(f"{self._url} answered {detail}")
        self._not_before = time.monotonic() + _retry_after(response.headers.get("Retry-After", ""))
        return self._blocked(
            f"it answered {detail}", "RATE_LIMITED" if status == 429 else "MODEL_UNAVAILABLE"
        )

    def _blocked(self, cause: str, kind: str = "MODEL_UNAVAILABLE") -> BlockedError:
        message = f"The embedding service at {self._url} is not available: {cause}"
        return BlockedError(kind, message, cleared=lambda: time.monotonic() >= self._not_before)


def _client(url: str, key: str) -> httpx2.Client:
    if may_use_proxy := not is_loopback(url):
        check_proxies()
    check_certificates()
    return httpx2.Client(
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=httpx2.Timeout(_REQUEST_SECONDS, connect=5),
        trust_env=may_use_proxy,
        verify=httpx2.create_ssl_context(),  # SSL_CERT_FILE counts even where the proxies do not.
    )


def _cause(error: Exception) -> str:
    """Return why a request got no response."""
    if problem := certificate_problem(error):
        return problem
    culprit = "the SOCKS proxy failed: " if isinstance(error, socksio.SOCKSError) else ""
    return f"{culprit}{str(error) or 'it took too long'}"


def _message(response: httpx2.Response) -> str:
    """Return the error message in a response.

    Services put it in `error.message`, `error`, `message` or `detail`, or send plain text.
    """
    found = None
    with suppress(ValueError):
        found = response.json()
    while isinstance(found, dict):
        found = next((found[key] for key in ("error", "message", "detail") if key in found), None)
    return " ".join(str(found or response.text or response.reason_phrase).split())[:300]


def _retry_after(header: str) -> float:
    """Return the seconds to wait for a Retry-After header, which holds seconds or a date."""
    with suppress(ValueError):
        return min(float(header), 3600.0)
    with suppress(ValueError):
        return min(parsedate_to_datetime(header).timestamp() - time.time(), 3600.0)
    return _BACKOFF_SECONDS
