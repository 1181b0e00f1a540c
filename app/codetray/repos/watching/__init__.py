"""Watching folders for changes, through the system's notifications."""

from codetray.repos.watching.watcher import Watcher
from codetray.system.platform import LINUX


def system_watcher() -> Watcher:
    if LINUX:
        from codetray.repos.watching.inotify import InotifyWatcher

        return InotifyWatcher()
    from codetray.repos.watching.recursive import RecursiveWatcher

    return RecursiveWatcher()
