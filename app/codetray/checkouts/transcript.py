"""A build's output, kept in bounded memory."""

import codecs
import re
import threading
from typing import IO

KEPT_AT_EACH_END = 32_000
_MAX_LINE_LENGTH = 200

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


class Transcript:
    """Keeps the head of some output, which has the first error, and the tail, which has the outcome."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._head = self._tail = ""
        self._characters = 0

    def follow(self, stream: IO[bytes]) -> None:
        """Record a stream until it ends."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        with stream:
            while data := stream.read(65_536):
                self._add(decoder.decode(data))
        self._add(decoder.decode(b"", final=True))

    def read(self) -> tuple[str, int]:
        """Return the text that is kept, and the length of all that was printed."""
        with self._lock:
            head, tail, characters = self._head, self._tail, self._characters
        dropped = characters - len(head) - len(tail)
        gap = f"\n[… {dropped:,} characters left out …]\n" if dropped else ""
        return head + gap + tail, characters

    @property
    def last_line(self) -> str:
        with self._lock:
            lines = (self._head + self._tail)[-10 * _MAX_LINE_LENGTH :].strip().splitlines()
        return lines[-1][:_MAX_LINE_LENGTH] if lines else ""

    def _add(self, printed: str) -> None:
        text = _ESCAPE.sub("", printed).replace("\r\n", "\n")
        with self._lock:
            room = KEPT_AT_EACH_END - len(self._head)
            self._head += text[:room]
            self._tail = (self._tail + text[room:])[-KEPT_AT_EACH_END:]
            self._characters += len(text)
