"""Real faults that need the system's help: missing permissions, a tiny watch limit, a small disk."""

import os
import subprocess
from contextlib import contextmanager

import pytest

# Put before a command, these bind it by file permissions even when the tests run as root.
WITHOUT_ROOT_PRIVILEGES = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)


def with_watch_limit(limit):
    """Return a command prefix that limits inotify watches, in a user namespace of the command's own."""
    script = f'echo {limit} > /proc/sys/user/max_inotify_watches && exec "$@"'
    prefix = ["unshare", "--user", "--map-root-user", "sh", "-c", script, "sh"]
    _or_skip([*prefix, "true"])
    return prefix


@contextmanager
def drive(folder, megabytes):
    folder.mkdir(parents=True, exist_ok=True)
    _or_skip(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder])
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def _or_skip(command):
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"{command[0]} is not permitted here")
