"""Showing a folder in the system's file manager."""

import os
import subprocess
import threading

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from codetray.system.bundle import user_environment
from codetray.system.platform import LINUX, start_detached
from codetray.system.programs import program
from codetray.ui.state.bridge import Bridge

REFUSAL_SECONDS = 2.0


async def show_folder(bridge: Bridge, path: str) -> bool:
    """Open a folder in the file manager, and return whether that worked."""
    if not await bridge.compute(lambda: os.path.isdir(path)):
        return False  # A file now in its place might be run.
    if LINUX:  # Qt would hand a packaged build's libraries on to the file manager.
        return await bridge.compute(lambda: _xdg_open(path))
    return QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _xdg_open(path: str) -> bool:
    try:
        process = start_detached(
            [program("xdg-open"), path],
            env=user_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return False
    try:
        return process.wait(REFUSAL_SECONDS) == 0
    except subprocess.TimeoutExpired:  # On some desktops it lasts as long as the file manager.
        reaper = threading.Thread(target=process.wait, name="file-manager", daemon=True)
        reaper.start()
        return True
