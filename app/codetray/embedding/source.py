"""Getting the model: from the Hugging Face cache, or else by a download in the background."""

import logging
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from codetray.contract.errors import BlockedError
from codetray.contract.model import ModelState
from codetray.embedding.encoder import load_encoder
from codetray.embedding.model import REPOSITORY, REVISION, TOKENIZER, WEIGHTS, ModelFiles
from codetray.system import bundle

log = logging.getLogger(__name__)

BUNDLED = "model"

_RETRY_SECONDS = (3, 5, 10, 20, 30)
_STALL_SECONDS = 15.0


class ModelSource:
    """`files` is set once the model has been loaded here, where queries are embedded, and so works."""

    def __init__(self, on_change: Callable[[ModelState], None] = lambda state: None) -> None:
        self.state = ModelState("not_loaded")
        self._on_change = on_change
        self.files: ModelFiles | None = None
        self._lock = threading.Lock()
        self._settled = threading.Event()
        self._settled.set()
        self._problem = ""
        self._failures = 0
        self._retry_at = 0.0
        self._last_progress = 0.0
        self._downloaded: float | None = None

    def poll(self) -> bool:
        """Whether the model is ready. If not, see to it that an attempt is under way or planned."""
        with self._lock:
            if self.files is None and self._settled.is_set() and time.monotonic() >= self._retry_at:
                self._settled.clear()
                self._last_progress = time.monotonic()
                threading.Thread(target=self._attempt, name="model", daemon=True).start()
        return self.files is not None

    def try_now(self) -> None:
        """Without waiting out the pause after a failure."""
        self._retry_at = 0
        if self._settled.is_set() and self.files is None:
            self._enter(ModelState("loading"))
        self.poll()

    def if_at_hand(self, timeout: float) -> ModelFiles | None:
        """For a search: wait for the model to load, but not for a download."""
        deadline = time.monotonic() + timeout
        self.poll()
        while self._downloaded is None and not self._failures and time.monotonic() < deadline:
            if self._settled.wait(0.02):
                break
        return self.files

    def require(self, waiting: Callable[[float | None], None]) -> ModelFiles:
        """For a job: wait while the download advances, telling `waiting` the share that has arrived."""
        self.poll()
        while (self._downloading or not self._failures) and not self._settled.wait(0.1):
            if self._downloaded is not None and time.monotonic() - self._last_progress > _STALL_SECONDS:
                break
            waiting(self._downloaded)
        if self.files is None:
            known = self._problem
            cause = known or "its download has stalled"
            raise BlockedError(
                "MODEL_UNAVAILABLE",
                f"The embedding model {REPOSITORY} could not be had from {_hub().constants.ENDPOINT}: "
                f"{cause}. Keyword search works meanwhile, and the job goes on by itself once it can.",
                # A download that has got going, or a new cause, is news too.
                cleared=lambda: self.poll() or self._downloading or self._problem != known,
            )
        return self.files

    @property
    def _downloading(self) -> bool:
        return bool(self._downloaded) and time.monotonic() - self._last_progress < _STALL_SECONDS

    def _attempt(self) -> None:
        try:
            if not self._failures:  # Routine retries leave the last failure showing.
                self._enter(ModelState("loading"))
            self.files = self._load()
            self._enter(ModelState("ready", 100))
        except Exception as error:  # The network, the disk and onnxruntime each have errors of their own.
            self._problem = _first_cause(error)
            log.warning("The model is not available: %s", self._problem)
            self._retry_at = time.monotonic() + _RETRY_SECONDS[min(self._failures, len(_RETRY_SECONDS) - 1)]
            self._failures += 1
            self._enter(ModelState("failed", problem=f"{_hub().constants.ENDPOINT}: {self._problem}"))
        finally:
            self._downloaded = None
            self._settled.set()

    def _load(self) -> ModelFiles:
        files = cached_model()
        if files is not None:
            try:
                load_encoder(files)
                return files
            except Exception:
                log.exception("The cached model is damaged; downloading it again")
        self._note_progress(0.0)
        # A download retries for half a minute before it says what is wrong; this says so at once.
        _hub().get_hf_file_metadata(
            _hub().hf_hub_url(REPOSITORY, WEIGHTS, revision=REVISION), token=False, timeout=10
        )
        damaged = files is not None
        tokenizer = _download(TOKENIZER, damaged, lambda share: self._note_progress(0.0))
        files = ModelFiles(_download(WEIGHTS, damaged, self._note_progress), tokenizer)
        load_encoder(files)
        return files

    def _note_progress(self, share: float) -> None:
        self._downloaded = share
        self._last_progress = time.monotonic()
        if share or not self._failures:
            self._enter(ModelState("downloading", int(share * 100)))

    def _enter(self, state: ModelState) -> None:
        if state != self.state:
            self.state = state
            self._on_change(state)


def cached_model() -> ModelFiles | None:
    """A packaged build's own, or else the cache's. Asks no server."""
    if bundle.FOLDER is not None:
        return ModelFiles(bundle.FOLDER / BUNDLED / WEIGHTS, bundle.FOLDER / BUNDLED / TOKENIZER)
    weights, tokenizer = (
        _hub().try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in (WEIGHTS, TOKENIZER)
    )
    if isinstance(weights, str) and isinstance(tokenizer, str):
        return ModelFiles(Path(weights), Path(tokenizer))
    return None


def _download(name: str, again: bool, progress: Callable[[float], None]) -> Path:
    hub = _hub()

    class Progress(hub.utils.tqdm):  # type: ignore[name-defined, misc]
        """The hub reports progress only to a progress bar."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.size, self.arrived = options.get("total") or 0, options.get("initial") or 0
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, amount: int = 1) -> None:
            self.arrived += amount
            progress(min(self.arrived / self.size, 1.0) if self.size else 0.0)

    # The model is public, so the user's own Hugging Face token stays at home.
    return Path(
        hub.hf_hub_download(
            REPOSITORY, name, revision=REVISION, token=False, force_download=again, tqdm_class=Progress
        )
    )


def _hub() -> Any:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Both are read on import.
    os.environ["HF_HUB_DISABLE_XET"] = "1"
    import huggingface_hub.constants
    import huggingface_hub.utils

    # Progress is told once a chunk, and the usual chunk is half of the model.
    huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE = 256 * 1024
    return huggingface_hub


def _first_cause(error: BaseException) -> str:
    """The hub wraps "connection refused" in a paragraph of general advice."""
    while error.__cause__ is not None and str(error.__cause__):
        error = error.__cause__
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
