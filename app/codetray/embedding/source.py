"""Getting a model ready in the background, and trying again if that fails."""

import logging
import threading
import time
from collections.abc import Callable

from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.contract.model import ModelState, Stage
from codetray.embedding import built_in, custom, hub
from codetray.embedding.model import Model, ModelChoice, ModelError
from codetray.system.network import certificate_problem

log = logging.getLogger(__name__)

_RETRY_SECONDS = (3, 5, 10, 20, 30)
_STALL_SECONDS = 15.0
# A service that has not answered by then may take minutes, so searches stop waiting for it.
_SERVICE_SECONDS = 4.0

SETTINGS_ADVICE = "Change it in Settings, or with `codetray config`."

WaitCallback = Callable[[float | None], None]


def load(
    choice: ModelChoice, key: Callable[[], str], progress: hub.DownloadProgress = lambda share: None
) -> Model:
    """Load the chosen model, and run it once to check that it works."""
    if choice.url:
        from codetray.embedding.endpoint import EndpointModel  # Most people never need its HTTP client.

        return EndpointModel(choice, key())
    return custom.load(choice, progress) if choice.name else built_in.load(progress)


def describe_error(choice: ModelChoice, error: BaseException) -> str:
    """Return a sentence that says why a model could not be loaded."""
    name = f"The embedding model {choice.name or ('' if choice.url else built_in.REPOSITORY)}".rstrip()
    if isinstance(error, BlockedError):
        return f"{error.message.rstrip('.')}."
    if isinstance(error, ModelError):
        return f"{name} cannot be used: {error}."
    return f"{name} could not be had from {choice.url or hub.address()}: {_cause(error)}."


def _cause(error: BaseException) -> str:
    if problem := certificate_problem(error):
        return problem
    # The hub wraps "connection refused" in a paragraph of general advice.
    while error.__cause__ is not None and str(error.__cause__):
        error = error.__cause__
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")


class ModelSource:
    """Loads one model on a background thread, and reports its state."""

    def __init__(
        self,
        choice: ModelChoice,
        key: Callable[[], str] = str,
        on_change: Callable[[ModelState], None] = lambda state: None,
    ) -> None:
        self.choice = choice
        self.state = ModelState("not_loaded", is_built_in=choice == ModelChoice())
        self.model: Model | None = None
        self._on_change = on_change
        self._key = key
        self._lock = threading.Lock()
        self._attempt_done = threading.Event()
        self._attempt_done.set()
        self._error: Exception | None = None
        self._failures = 0
        self._retry_at = 0.0
        self._last_progress = 0.0
        self._downloaded: float | None = None

    @property
    def id(self) -> str | None:
        """The model's id. Only the built-in model's is known before it is loaded."""
        if self.state.is_built_in:
            return built_in.MODEL_ID
        return self.model.id if self.model else None

    def poll(self) -> bool:
        """Return whether the model is ready. If it is not, start an attempt to load it when one is due."""
        with self._lock:
            if self.model is None and self._attempt_done.is_set() and time.monotonic() >= self._retry_at:
                self._attempt_done.clear()
                self._last_progress = time.monotonic()
                threading.Thread(target=self._attempt, name="model", daemon=True).start()
        return self.model is not None

    def try_now(self) -> None:
        """Try to load the model now, without waiting out the pause after a failure."""
        self._retry_at = 0
        if self._attempt_done.is_set() and self.model is None:
            self._set_state("loading")
        self.poll()

    def get_if_ready(self, timeout: float) -> Model | None:
        """Return the model for a search, or None. This waits for it to load, but not for a download."""
        deadline = time.monotonic() + timeout
        self.poll()
        if self.choice.url:
            deadline = min(deadline, self._last_progress + _SERVICE_SECONDS)
        while self._downloaded is None and not self._failures and time.monotonic() < deadline:
            if self._attempt_done.wait(0.02):
                break
        return self.model

    def require(self, waiting: WaitCallback) -> Model:
        """Return the model for a job, waiting while its download advances.

        Meanwhile `waiting` is called with the share that has arrived.
        """
        self.poll()
        while self._is_worth_waiting_for() and not self._attempt_done.wait(0.1):
            waiting(self._downloaded)
        if self.model is not None:
            return self.model
        if isinstance(self._error, ModelError):
            raise self.failure(self._error)
        known = self.state.problem
        raise BlockedError(
            "MODEL_UNAVAILABLE",
            f"{known or describe_error(self.choice, OSError('its download has stalled'))} "
            "Keyword search works meanwhile, and the job goes on by itself once it can.",
            # The job also wakes when a download starts or the cause changes.
            cleared=lambda: self.poll() or self._is_downloading() or self.state.problem not in (None, known),
        )

    def failure(self, error: ModelError) -> CodetrayError:
        return CodetrayError(Code.VALIDATION_ERROR, f"{describe_error(self.choice, error)} {SETTINGS_ADVICE}")

    def _is_worth_waiting_for(self) -> bool:
        if self._failures and not isinstance(self._error, ModelError):
            return self._is_downloading()
        return self._downloaded is None or time.monotonic() - self._last_progress < _STALL_SECONDS

    def _is_downloading(self) -> bool:
        return bool(self._downloaded) and time.monotonic() - self._last_progress < _STALL_SECONDS

    def _attempt(self) -> None:
        try:
            if not self._failures:  # Routine retries leave the last failure showing.
                self._set_state("loading")
            self.model = load(self.choice, self._key, self._note_progress)
            self._set_state("ready", 100)
        except Exception as error:  # The network, the disk and onnxruntime each have errors of their own.
            self._error, problem = error, describe_error(self.choice, error)
            log.warning("%s", problem)
            self._retry_at = time.monotonic() + _RETRY_SECONDS[min(self._failures, len(_RETRY_SECONDS) - 1)]
            self._set_state("failed", problem=problem)
            self._failures += 1
        finally:
            self._downloaded = None
            self._attempt_done.set()

    def _note_progress(self, share: float) -> None:
        self._downloaded = share
        self._last_progress = time.monotonic()
        if share or not self._failures:
            self._set_state("downloading", int(share * 100))

    def _set_state(self, stage: Stage, percentage: int = 0, problem: str | None = None) -> None:
        state = ModelState(stage, percentage, problem, self.state.is_built_in)
        if state != self.state:
            self.state = state
            self._on_change(state)
