"""Walking a folder by git's ignore rules, without git."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from codetray.repos.ignore import IgnoreFile, Overrides

VCS_FOLDERS = frozenset({".git", ".hg", ".svn"})

# Each ignore file with the length of the path prefix that it governs, outermost first.
_Rules = tuple[tuple[int, IgnoreFile], ...]


class Folder(NamedTuple):
    """`path` is relative to the root, ends in a slash, and is empty for the root itself."""

    path: str
    files: list[str]
    is_repository: bool = False
    readable: bool = True


def walk(root: Path, overrides: Overrides) -> Iterator[Folder]:
    """Every folder that is not ignored, with its files that are not. Links are never followed."""
    stack: list[tuple[str, _Rules, bool]] = [("", (), False)]
    while stack:
        folder, rules, folder_ignored = stack.pop()
        try:
            with os.scandir(root / folder) as scan:
                children = {entry.name: entry.is_dir(follow_symlinks=False) for entry in scan}
        except OSError as error:
            if isinstance(error, PermissionError):
                yield Folder(folder, [], readable=False)
            continue
        if ".git" in children:  # A repository answers to its own rules alone.
            rules = ((len(folder), IgnoreFile(root / folder / ".git/info/exclude")),)
        if ".gitignore" in children:
            rules = (*rules, (len(folder), IgnoreFile(root / folder / ".gitignore")))
        files = []
        for name, is_folder in children.items():
            if name in VCS_FOLDERS:
                continue
            path = f"{folder}{name}/" if is_folder else folder + name
            ignored = overrides.ignores(path)
            if ignored is None:
                ignored = folder_ignored or _ignored(path, rules)
            if is_folder and (not ignored or overrides.leads_into(path[:-1])):
                stack.append((path, rules, ignored))
            elif not is_folder and not ignored:
                files.append(path)
        yield Folder(folder, files, is_repository=".git" in children)


def _ignored(path: str, rules: _Rules) -> bool:
    for prefix_length, file in reversed(rules):
        verdict = file.ignores(path[prefix_length:])
        if verdict is not None:
            return verdict
    return False
