"""What an agent has been told, so that it is not told again after every later edit."""

import hashlib
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from codetray.contract.errors import CodetrayError
from codetray.system.files import read_json, write_json
from codetray.system.home import Home, own_entries

_KEPT_SECONDS = 7 * 24 * 3600


class Told:
    """The findings that one conversation has heard about one checkout, with how many there were of each."""

    def __init__(self, home: Home, conversation: str, checkout: Path) -> None:
        name = hashlib.sha256(ascii((conversation, str(checkout))).encode()).hexdigest()[:32]
        self._file = home.data / "hooks" / f"{name}.json"
        self.counts: Counter[str] = Counter()
        with suppress(CodetrayError):  # Saying something twice is better than not saying it.
            self.counts.update(read_json(self._file, dict[str, int]))

    def save(self, counts: Counter[str]) -> None:
        if counts == self.counts:
            return
        with suppress(CodetrayError, OSError):
            self._file.parent.mkdir(mode=0o700, exist_ok=True)
            write_json(self._file, dict(counts))
            for other in own_entries(self._file.parent):  # No client says when a conversation is over.
                if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                    other.unlink()
