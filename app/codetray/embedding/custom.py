"""An ONNX model of the user's choice, set up as its own files say unless the user says otherwise."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from codetray.embedding import hub
from codetray.embedding.encoder import OnnxModel
from codetray.embedding.model import ModelChoice, ModelError, model_id

_WEIGHTS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
_TOKENIZER = "tokenizer.json"
# These are the files and keys that sentence-transformers and transformers write.
_POOLING, _PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
_LENGTHS = {"sentence_bert_config.json": "max_seq_length", "tokenizer_config.json": "model_max_length"}
_POOLINGS = {"pooling_mode_cls_token": "cls", "pooling_mode_lasttoken": "last"}
_DEFAULT_MAX_TOKENS = 512  # No text that is embedded is longer.


def load(choice: ModelChoice, progress: hub.DownloadProgress) -> OnnxModel:
    candidates = (choice.file,) if choice.file else _WEIGHTS
    is_folder = os.path.isabs(choice.name)
    folder = Path(choice.name) if is_folder else _downloaded(choice.name, candidates, progress)
    weights = next((folder / name for name in candidates if (folder / name).is_file()), None)
    if not folder.is_dir():
        raise ModelError("there is no such folder")
    if weights is None or not (folder / _TOKENIZER).is_file():
        raise _incomplete(candidates)

    prompts = _config(folder, _PROMPTS).get("prompts") or {}
    lengths = (_config(folder, name).get(key) for name, key in _LENGTHS.items())
    stated = _config(folder, _POOLING)
    setup = (
        choice.pooling or next((name for key, name in _POOLINGS.items() if stated.get(key)), "mean"),
        choice.query_prefix or prompts.get("query", ""),
        choice.passage_prefix or prompts.get("passage") or prompts.get("document", ""),
        min(choice.max_tokens or next(filter(None, lengths), _DEFAULT_MAX_TOKENS), _DEFAULT_MAX_TOKENS),
    )
    # The id comes from the files' contents, so it survives a move and changes when they are replaced.
    digests = [
        _digest(path) for path in (weights, Path(f"{weights}_data"), folder / _TOKENIZER) if path.is_file()
    ]
    model = OnnxModel(model_id(digests, setup), weights, folder / _TOKENIZER, *setup)
    try:
        model.embed_query("a trial run")
    except Exception as error:  # onnxruntime and tokenizers have errors of their own.
        raise ModelError(f"it does not run: {error}") from None
    return model


def _downloaded(repository: str, candidates: tuple[str, ...], progress: hub.DownloadProgress) -> Path:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repository):
        raise ModelError(
            "that is neither a Hugging Face name, such as owner/model, nor a folder's whole path"
        )
    # The weights are downloaded last, so if they are cached, all the other files are too.
    tokenizer = hub.cached(repository, _TOKENIZER)
    if tokenizer and any(hub.cached(repository, name) for name in candidates):
        return tokenizer.parent
    progress(0.0)
    if not hub.exists(repository, _TOKENIZER):
        raise ModelError(f"{hub.address()} has no public model of that name with a {_TOKENIZER}")
    weights = next((name for name in candidates if hub.exists(repository, name)), None)
    if weights is None:
        raise _incomplete(candidates)
    tokenizer = hub.download(repository, _TOKENIZER, lambda share: progress(0.0))
    for name in (_POOLING, _PROMPTS, *_LENGTHS, f"{weights}_data", weights):
        if hub.exists(repository, name):
            hub.download(
                repository, name, progress if name.startswith(weights) else lambda share: progress(0.0)
            )
    return tokenizer.parent


def _incomplete(candidates: tuple[str, ...]) -> ModelError:
    return ModelError(f"it needs a {_TOKENIZER} and {' or '.join(candidates[:2])}; model_file names another")


def _config(folder: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        raise ModelError(f"its {name} cannot be read: {error}") from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
