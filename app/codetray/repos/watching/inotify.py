"""Watching on Linux, where each folder takes one of a limited number of watches.

One inotify instance serves every repository; watchdog would take an instance and a thread for each
folder, or else watch the ignored ones too.
"""

import errno
import os
import selectors
import threading
import time
from contextlib import suppress

from inotify_simple import INotify, flags

from codetray.repos.watching.watcher import CannotWatchError, Listener

_NAMED = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
_WRITTEN = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
_GONE = flags.DELETE_SELF | flags.MOVE_SELF | flags.UNMOUNT
_MASK = _NAMED | _WRITTEN | _GONE | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK
_LIMITS = {errno.ENOSPC: "fs.inotify.max_user_watches", errno.EMFILE: "fs.inotify.max_user_instances"}

_Watch = tuple[str, Listener]


class InotifyWatcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inotify: INotify | None = None
        # The system gives one watch descriptor to a folder, however many names and listeners it has.
        self._descriptors: dict[_Watch, int] = {}
        self._watches: dict[int, set[_Watch]] = {}

    def add(self, folder: str, listener: Listener) -> bool:
        watch = folder, listener
        with self._lock:
            try:
                wd = self._started().add_watch(folder, _MASK)
            except OSError as error:
                if error.errno in _LIMITS:
                    raise CannotWatchError(
                        f"the system's watch limit ({_LIMITS[error.errno]}) is reached"
                    ) from error
                return False
            if self._descriptors.get(watch) == wd:
                return False
            self._forget(watch)
            self._descriptors[watch] = wd
            self._watches.setdefault(wd, set()).add(watch)
            return True

    def remove(self, folder: str, listener: Listener) -> None:
        with self._lock:
            self._forget((folder, listener))

    def drain(self) -> None:
        with self._lock:
            for event in self._inotify.read(timeout=0) if self._inotify else ():
                lost = event.mask & flags.Q_OVERFLOW
                for folder, listener in self._descriptors if lost else self._watches.get(event.wd, ()):
                    listener(folder, event.name or None)

    def close(self) -> None:
        with self._lock:
            inotify, self._inotify = self._inotify, None
        if inotify is not None:
            os.close(self._keep_listening)
            self._thread.join()
            inotify.close()

    def _started(self) -> INotify:
        if self._inotify is None:
            self._inotify = INotify()
            closed, self._keep_listening = os.pipe()
            self._thread = threading.Thread(
                target=self._listen, args=(self._inotify.fileno(), closed), name="watcher", daemon=True
            )
            self._thread.start()
        return self._inotify

    def _listen(self, events: int, closed: int) -> None:
        with selectors.DefaultSelector() as waiting:
            for descriptor in (events, closed):
                waiting.register(descriptor, selectors.EVENT_READ)
            while all(key.fd != closed for key, _ in waiting.select()):
                self.drain()
                # The pause lets the system merge the events of a file that is written piece by piece.
                time.sleep(0.01)
        os.close(closed)

    def _forget(self, watch: _Watch) -> None:
        wd = self._descriptors.pop(watch, None)
        if wd is None:
            return
        self._watches[wd].remove(watch)
        if not self._watches[wd]:
            del self._watches[wd]
            if self._inotify is not None:
                with suppress(OSError):  # The watch was removed with its folder.
                    self._inotify.rm_watch(wd)
