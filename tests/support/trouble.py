"""Passing faults that a test turns on and off under a running host.

The switches are in a folder that the test and the host share.
"""

import errno
import multiprocessing.util
import os
import shutil
import sys
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from tests.support.repos import write

_GIT = """\
#!/bin/sh
fatal=$(readlink "{switch}") && case "$*" in *"$fatal"*) kill -9 $$;; esac
exec "{git}" "$@"
"""
_CHECKOUT = Path(__file__).parents[2]


class Trouble:
    """The switches of each host that `app` starts from now on."""

    def __init__(self, app, folder):
        self._folder = write(folder, {"bin/git": _GIT.format(switch=folder / "git", git=shutil.which("git"))})
        (folder / "bin/git").chmod(0o755)
        app.environment["PATH"] = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
        app.patch(
            f"import sys; sys.path.append({str(_CHECKOUT)!r})\n"
            f"from tests.support.trouble import install; install({str(folder)!r})"
        )

    def failed_reads(self, pattern):
        """Fail with EIO each opening and listing of a path that matches."""
        return self._on("reads", pattern)

    def dying_git(self, command=" "):
        """Kill each git as it starts, if its command line has these words."""
        return self._on("git", command)

    def no_workers(self):
        """Have each child process that is started end at once."""
        return self._on("workers", "on")

    @contextmanager
    def _on(self, name, value):
        (self._folder / name).symlink_to(value)  # A link appears whole, and is read without being opened.
        try:
            yield
        finally:
            (self._folder / name).unlink()


def install(folder):
    """Have this process obey the switches."""

    def switch(name):
        try:
            return os.readlink(f"{folder}/{name}")
        except FileNotFoundError:
            return None

    def fail_reads(event, arguments):
        if event in ("open", "os.scandir") and fnmatch(str(arguments[0]), switch("reads") or ""):
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    def spawn(program, command, descriptors, real=multiprocessing.util.spawnv_passfds):
        if switch("workers") and "--multiprocessing-fork" in command:
            return real(os.fsencode(shutil.which("false")), ["false"], descriptors)
        return real(program, command, descriptors)

    sys.addaudithook(fail_reads)
    multiprocessing.util.spawnv_passfds = spawn


@contextmanager
def missing_objects(repository, object_ids):
    """Take loose objects out of a repository for a while."""
    paths = [repository / ".git/objects" / one[:2] / one[2:] for one in object_ids]
    for path in paths:
        path.rename(path.with_suffix(".away"))
    try:
        yield
    finally:
        for path in paths:
            path.with_suffix(".away").rename(path)
