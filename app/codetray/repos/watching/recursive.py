"""Watching on macOS and Windows, where one watch covers a whole tree at no further cost."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from codetray.repos.watching.watcher import CannotWatchError, Listener


class RecursiveWatcher(FileSystemEventHandler):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listeners: dict[str, frozenset[Listener]] = {}
        self._trees: dict[str, ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def add(self, folder: str, listener: Listener) -> bool:
        with self._lock:
            self._cover(folder)
            before = self._listeners.get(folder, frozenset())
            self._listeners[folder] = before | {listener}
            return listener not in before

    def remove(self, folder: str, listener: Listener) -> None:
        with self._lock:
            if others := self._listeners.pop(folder, frozenset()) - {listener}:
                self._listeners[folder] = others
            elif tree := self._trees.pop(folder, None):
                with suppress(KeyError):  # The watch was removed with its folder.
                    self._observer.unschedule(tree)
                for remaining in sorted(self._listeners):
                    with suppress(CannotWatchError):
                        self._cover(remaining)

    def drain(self) -> None:
        """Do nothing, because these systems cannot be made to deliver their events early."""

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: FileSystemEvent) -> None:
        # A folder is "modified" by every change in it, which is reported by name too.
        if event.event_type in ("opened", "closed_no_write") or (
            event.is_directory and event.event_type == "modified"
        ):
            return
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            folder, name = os.path.split(path)
            for listener in self._listeners.get(folder, ()):
                listener(folder, name)
            for listener in self._listeners.get(path, ()):
                listener(path, None)

    def _cover(self, folder: str) -> None:
        if any(str(path) in self._trees for path in (folder, *Path(folder).parents)) or not os.path.isdir(
            folder
        ):
            return
        try:
            self._trees[folder] = self._observer.schedule(self, folder, recursive=True)
        except OSError as error:
            raise CannotWatchError(f"the system cannot watch it ({error.strerror})") from error
