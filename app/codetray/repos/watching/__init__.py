"""Hearing from the system when something in a folder changes."""

import sys

from codetray.repos.watching.watcher import Watcher


def system_watcher() -> Watcher:
    if sys.platform == "linux":
        from codetray.repos.watching.inotify import InotifyWatcher

        return InotifyWatcher()
    from codetray.repos.watching.recursive import RecursiveWatcher

    return RecursiveWatcher()
