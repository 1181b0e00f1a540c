"""Paths as they are typed on the command line."""

import os


def absolute(path: str) -> str:
    """Make a path absolute for the host, which has another working directory. It resolves `..` itself."""
    path = os.path.expanduser(path)
    return path if not path or os.path.isabs(path) else os.path.join(os.getcwd(), path.removeprefix("./"))


def name_or_path(repo: str) -> str:
    return absolute(repo) if repo in (".", "..") or (os.sep in repo and os.path.exists(repo)) else repo
