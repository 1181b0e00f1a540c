"""Paths as they are typed on the command line."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path

from codetray.contract.errors import Code, CodetrayError

_HERE = re.compile(rf"^\.[/{re.escape(os.sep)}]")


def absolute(path: str) -> str:
    """Make a path absolute for the host, which has another working directory. It resolves `..` itself."""
    path = os.path.expanduser(path)
    return path if not path or os.path.isabs(path) else os.path.join(working_directory(), _HERE.sub("", path))


def working_directory() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        message = "The working directory has been deleted. Change to another, or give an absolute path."
        raise CodetrayError(Code.FILE_NOT_FOUND, message) from None


@contextmanager
def away_from_repositories() -> Iterator[None]:
    """Leave the working directory during a block that may start child processes.

    A new Python process imports from its working directory first, and ours may be a repository.
    """
    with ExitStack() as stack:
        with suppress(FileNotFoundError):  # Nothing can be imported from one that has been deleted.
            stack.enter_context(chdir(Path.cwd().anchor))
        yield


def name_or_path(repo: str) -> str:
    is_path = repo in (".", "..") or (os.path.basename(repo) != repo and os.path.exists(repo))
    return absolute(repo) if is_path else repo
