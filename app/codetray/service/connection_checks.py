"""Trying a model or a Chroma server, to say whether it works and what is wrong if not."""

import time
from collections.abc import Callable

from codetray.contract.errors import BlockedError
from codetray.contract.host import Check
from codetray.embedding import source
from codetray.embedding.encoder import OnnxModel
from codetray.embedding.model import ModelChoice, Passage
from codetray.storage.chroma.server import try_server
from codetray.storage.chroma.stores import ChromaError, Server
from codetray.system.home import Home
from codetray.system.settings import Settings

_SAMPLE = [
    Passage(f"hashing: hash password derive a key from the password with salt number {n}", 48)
    for n in range(8)
]


def try_model(settings: Settings, key: Callable[[], str], home: Home) -> Check:
    choice = ModelChoice.of(settings)
    try:
        model = source.load(choice, key)
        started = time.perf_counter()
        dimensions = model.embed(_SAMPLE).shape[1]
    except Exception as error:  # The network, the disk and onnxruntime each have errors of their own.
        return Check("model", "problem", source.describe_error(choice, error), source.SETTINGS_ADVICE)
    milliseconds = (time.perf_counter() - started) / len(_SAMPLE) * 1000
    facts = [f"{dimensions} dimensions", f"{milliseconds:.0f} ms a text"]
    if isinstance(model, OnnxModel):
        facts += [f"{model.pooling} pooling", f"up to {model.max_tokens} tokens"]
        facts += [f"prefix {prefix!r}" for prefix in (model.query_prefix, model.passage_prefix) if prefix]
    return Check(
        "model", "ok", f"{choice.name or choice.url or 'The built-in model'} works: {', '.join(facts)}."
    )


def try_chroma(settings: Settings, key: Callable[[], str], home: Home) -> Check:
    server = Server.of(settings)
    if server is None:
        return Check("chroma", "ok", "No server is set, so the vectors stay on this machine.")
    try:
        try_server(server, key(), home.data)
    except (ChromaError, BlockedError) as error:
        return Check("chroma", "problem", f"{error}.", source.SETTINGS_ADVICE)
    return Check(
        "chroma", "ok", f"{server.url} answers, and has database {server.database} of tenant {server.tenant}."
    )


CONNECTION_CHECKS = {"model": try_model, "chroma": try_chroma}
