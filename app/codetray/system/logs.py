"""The host's log: one JSON object a line, in files of bounded size."""

import faulthandler
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler

from codetray.system.clock import timestamp
from codetray.system.home import Home

_FILE_BYTES = 2_000_000
_OLDER_FILES = 3
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


@contextmanager
def logging_to(home: Home, secrets: list[str]) -> Iterator[None]:
    """Send the log to the home's log file until the block ends.

    Whatever is in `secrets`, now or later, is redacted from every line.
    """
    handler = _QuietFile(
        home.logs / "codetray.log", maxBytes=_FILE_BYTES, backupCount=_OLDER_FILES, encoding="utf-8"
    )
    handler.setFormatter(_JsonLines(secrets))
    logging.getLogger("codetray").setLevel(logging.INFO)
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        with suppress(OSError):  # It tries once more to write what a full disk refused.
            handler.close()


def record_crashes(home: Home) -> None:
    """Have a crash in native code leave each thread's stack in a file, since it cannot be logged."""
    with suppress(OSError):
        faulthandler.enable(home.crash_log.open("ab"))  # It keeps the file open.


class _QuietFile(RotatingFileHandler):
    def doRollover(self) -> None:
        """Go on in the same file while a viewer holds it open, which on Windows forbids renaming it."""
        if self.stream:
            self.stream.close()
        self.stream = None
        with suppress(PermissionError):
            os.rename(self.baseFilename, self.baseFilename)  # A rollover that failed would still drop a file.
            super().doRollover()

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore a failed write: the job that meets a full disk reports it, and one report is enough."""


class _JsonLines(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": timestamp(record.created),
            "level": record.levelname.lower(),
            "source": record.name,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS},
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        line = json.dumps(entry, default=str)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line
