"""The model that Codetray uses unless it is told otherwise."""

import logging

from codetray.embedding import hub
from codetray.embedding.encoder import OnnxModel
from codetray.system import bundle

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The revision is pinned, because stored vectors are only comparable with those of the same weights.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
MODEL_ID = f"{REPOSITORY}@{REVISION[:12]}"
BUNDLED = "model"


def cached_model() -> OnnxModel | None:
    """Return the bundled or cached model, or None if there is none. This makes no network request."""
    if bundle.FOLDER is not None:
        return OnnxModel(MODEL_ID, bundle.FOLDER / BUNDLED / WEIGHTS, bundle.FOLDER / BUNDLED / TOKENIZER)
    weights, tokenizer = (hub.cached(REPOSITORY, name, REVISION) for name in (WEIGHTS, TOKENIZER))
    return OnnxModel(MODEL_ID, weights, tokenizer) if weights and tokenizer else None


def load(progress: hub.DownloadProgress = lambda share: None) -> OnnxModel:
    if cached := cached_model():
        try:
            cached.embed_query("a trial run")
            return cached
        except Exception:
            log.exception("The cached model is damaged; downloading it again")
    progress(0.0)
    if not hub.exists(REPOSITORY, WEIGHTS, REVISION):
        raise LookupError("it does not offer that model")
    tokenizer = hub.download(REPOSITORY, TOKENIZER, lambda share: progress(0.0), REVISION, again=bool(cached))
    model = OnnxModel(
        MODEL_ID, hub.download(REPOSITORY, WEIGHTS, progress, REVISION, again=bool(cached)), tokenizer
    )
    model.embed_query("a trial run")
    return model
