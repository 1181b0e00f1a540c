"""Hearing from the system when something in a folder changes."""

from codetray.repos.watching.watcher import Watcher
from codetray.system.platform import LINUX


def system_watcher() -> Watcher:
    if LINUX:
        from codetray.repos.watching.inotify import InotifyWatcher

        return InotifyWatcher()
    from codetray.repos.watching.recursive import RecursiveWatcher

    return RecursiveWatcher()
