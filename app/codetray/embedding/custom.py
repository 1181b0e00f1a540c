"""An ONNX model of the user's choice, set up as its own files say unless the user says otherwise."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from codetray.embedding import hub
from codetray.embedding.encoder import MAX_TOKENS, OnnxModel
from codetray.embedding.model import ModelChoice, ModelError, model_id
from codetray.embedding.onnx_file import read_onnx
from codetray.embedding.pooling import flagged_modes, stated_pooling

_WEIGHTS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
_TOKENIZER = "tokenizer.json"
# These are the files and keys that sentence-transformers and transformers write.
_POOLING, _PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
_LENGTHS = {"sentence_bert_config.json": "max_seq_length", "tokenizer_config.json": "model_max_length"}


def load(choice: ModelChoice, progress: hub.DownloadProgress) -> OnnxModel:
    candidates = (choice.file,) if choice.file else _WEIGHTS
    is_folder = os.path.isabs(choice.name)
    folder = Path(choice.name) if is_folder else _downloaded(choice.name, candidates, progress)
    weights = next((folder / name for name in candidates if (folder / name).is_file()), None)
    if not folder.is_dir():
        raise ModelError("there is no such folder")
    if weights is None or not (folder / _TOKENIZER).is_file():
        raise _incomplete(candidates)

    export = read_onnx(weights)
    data_files = [weights.parent / name for name in export.data_files]
    if not is_folder:
        _download_missing(choice.name, folder, data_files, progress)
    if missing := [path.relative_to(folder).as_posix() for path in data_files if not path.is_file()]:
        raise ModelError(f"it keeps weights in {missing[0]}, which is missing")

    prompts = _config(folder, _PROMPTS).get("prompts") or {}
    lengths = (_config(folder, name).get(key) for name, key in _LENGTHS.items())
    pooling, pools_prefix = _pooling(choice, folder, export.is_pooled)
    passage_prefix = choice.passage_prefix or prompts.get("passage") or prompts.get("document") or ""
    setup = (
        pooling,
        choice.query_prefix or prompts.get("query") or "",
        passage_prefix,
        min(choice.max_tokens or next(filter(None, lengths), MAX_TOKENS), MAX_TOKENS),
    )
    # The id comes from the files' contents, so it survives a move and changes when they are replaced.
    # Anything else is added only where it changes the stored vectors, so that others keep their ids.
    digests = [_digest(path) for path in (weights, *data_files, folder / _TOKENIZER)]
    extras = ["prefix not pooled"] if passage_prefix and not pools_prefix else []
    model = OnnxModel(model_id(digests, setup, *extras), weights, folder / _TOKENIZER, *setup, pools_prefix)
    try:
        model.embed_query("a trial run")
    except Exception as error:  # onnxruntime and tokenizers have errors of their own.
        raise ModelError(f"it does not run: {error}") from None
    return model


def _pooling(choice: ModelChoice, folder: Path, is_pooled: bool) -> tuple[str, bool]:
    """Return a model's pooling, and whether the tokens of a prefix count in it."""
    if choice.pooling:
        return choice.pooling, True
    config = _config(folder, _POOLING)
    if is_pooled:  # The name then has no effect, but stored ids were made from this one.
        return next((mode for mode in flagged_modes(config) if mode in ("cls", "last")), "mean"), True
    try:
        pooling = stated_pooling(config)
    except ValueError as error:
        raise ModelError(f"in its {_POOLING}, {error}; model_pooling names another") from None
    return pooling, pooling == "last" or bool(config.get("include_prompt", True))


def _downloaded(repository: str, candidates: tuple[str, ...], progress: hub.DownloadProgress) -> Path:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repository):
        raise ModelError(
            "that is neither a Hugging Face name, such as owner/model, nor a folder's whole path"
        )
    # The ONNX file is downloaded after the settings, so if it is cached, they are too.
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
    commit = tokenizer.parent.name  # All the files come from one commit, even if the model is updated now.
    for name in (_POOLING, _PROMPTS, *_LENGTHS, weights):
        if hub.exists(repository, name, commit):
            hub.download(
                repository, name, progress if name == weights else lambda share: progress(0.0), commit
            )
    return tokenizer.parent


def _download_missing(
    repository: str, folder: Path, paths: Sequence[Path], progress: hub.DownloadProgress
) -> None:
    """Complete a model's folder in the hub's cache, which is named after its commit."""
    for name in [path.relative_to(folder).as_posix() for path in paths if not path.is_file()]:
        progress(0.0)
        if hub.exists(repository, name, folder.name):
            hub.download(repository, name, progress, folder.name)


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
