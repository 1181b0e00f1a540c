"""Keeping tests and benchmarks away from the real home, keyring and display."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path


def isolate():
    """Move this process into a throwaway home, and return it. Call this before anything reads one."""
    home = tempfile.mkdtemp(prefix="codetray-tests-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    # The model is downloaded once, into the checkout.
    os.environ.setdefault("HF_HUB_CACHE", str(Path(__file__).parents[2] / ".model_cache"))
    for name in list(os.environ):
        if name.startswith(("XDG_", "DBUS_", "CODETRAY_")) or name in (
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "HF_HOME",
        ):
            del os.environ[name]
    os.environ.update(
        HOME=home,
        USERPROFILE=home,
        XDG_RUNTIME_DIR=home,
        GIT_CONFIG_NOSYSTEM="1",
        PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
        QT_QPA_PLATFORM="offscreen",
    )
    return Path(home)
