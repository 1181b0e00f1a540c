"""The one error that crosses the contract."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any


class Code(StrEnum):
    VALIDATION_ERROR = "VALIDATION_ERROR"
    JOB_NOT_FOUND = "JOB_NOT_FOUND"
    INVALID_STATUS = "INVALID_STATUS"
    DATABASE_ERROR = "DATABASE_ERROR"
    REPO_NOT_FOUND = "REPO_NOT_FOUND"
    FILE_NOT_FOUND = "FILE_NOT_FOUND"
    AMBIGUOUS = "AMBIGUOUS"
    STALE_CURSOR = "STALE_CURSOR"
    LIMIT_EXCEEDED = "LIMIT_EXCEEDED"
    NOT_ALLOWED = "NOT_ALLOWED"
    GIT_ERROR = "GIT_ERROR"
    READ_ERROR = "READ_ERROR"
    WORKER_ERROR = "WORKER_ERROR"
    HOST_UNAVAILABLE = "HOST_UNAVAILABLE"
    INTERNAL_ERROR = "INTERNAL_ERROR"


class CodetrayError(Exception):
    """A refusal or failure, with a message that names the cause and can be shown as it is."""

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def to_json(self) -> dict[str, Any]:
        return {"error": {"code": self.code.value, "message": self.message, "details": self.details}}

    @staticmethod
    def from_json(body: dict[str, Any]) -> "CodetrayError":
        error = body["error"]
        return CodetrayError(Code(error["code"]), error["message"], **error["details"])


def invalid(field: str, message: str) -> CodetrayError:
    return CodetrayError(Code.VALIDATION_ERROR, message, field=field)


def too_long(field: str, length: int, limit: int, unit: str = "characters") -> CodetrayError:
    message = f"The argument {field} has {length:,} {unit}; the limit is {limit:,}."
    return CodetrayError(Code.LIMIT_EXCEEDED, message, field=field)


class BlockedError(Exception):
    """Work cannot go on now, for a cause that may pass.

    A job that meets one waits, and tries again once `cleared()`, which must be quick, says yes.
    """

    def __init__(self, kind: str, message: str, cleared: Callable[[], bool] = lambda: True) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.cleared = cleared


class PassingError(CodetrayError, BlockedError):
    """A fault in the world outside that may pass. A job waits for that, and any other caller is told."""

    def __init__(self, code: Code, message: str) -> None:
        BlockedError.__init__(self, code.value, message)
        self.code, self.details = code, {}


class StoppedError(Exception):
    """Unwinds a job that was cancelled, or whose host is closing."""
