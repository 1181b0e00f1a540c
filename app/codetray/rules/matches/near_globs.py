"""Finding the glob that was probably meant, in place of one that matches no file."""

from collections.abc import Sequence
from difflib import get_close_matches

from codetray.rules.language.regexes import glob_matcher

_LEAST_LIKENESS = 0.65


def near_glob(glob: str, paths: Sequence[str]) -> str | None:
    """Return a glob that does match a path, and differs only in spelling or in what it leaves out."""
    names = {name for path in paths for name in path.split("/")}
    parts = [_respelled(part, names) for part in glob.replace("\\", "/").split("/") if part not in ("", ".")]
    stem = "/".join(parts)
    for one in (stem, f"{stem}/**", f"{stem}.*"):
        if any(map(glob_matcher([one]), paths)):
            return one
        if deeper := list(filter(glob_matcher([f"**/{one}"]), paths)):
            return _anchored(one, deeper)
    return None


def _respelled(part: str, names: set[str]) -> str:
    if part in names or "*" in part or "?" in part:
        return part
    by_case = {name.lower(): name for name in sorted(names)}
    return next((by_case[one] for one in get_close_matches(part.lower(), by_case, 1, _LEAST_LIKENESS)), part)


def _anchored(glob: str, paths: list[str]) -> str:
    """Return a glob that matches further down in these paths, with its folder before it if they share one."""
    matches, folders = glob_matcher([glob]), set()
    for path in paths:
        parts = path.split("/")
        depth = next(at for at in range(len(parts)) if matches("/".join(parts[at:])))
        folders.add("/".join(parts[:depth]))
    return f"{folders.pop() if len(folders) == 1 else '**'}/{glob}"
