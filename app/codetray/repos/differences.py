"""What git says about a change: where it starts, which files it may touch, and what changed with them."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from codetray.contract.errors import Code, CodetrayError
from codetray.repos import git, refs
from codetray.repos.commits import has_commit
from codetray.repos.names import from_git
from codetray.repos.region import join

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_FIRST_PARENT = ("^", "^1", "~", "~1")
_FILTER_OFF = {"clean": "", "process": "", "required": "false"}
_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=dirty")
_COMMITS_SEARCHED = 3000
_COMMITS_READ = 100
_MOST_PATHS = 50


class MergeBase(NamedTuple):
    """The commit where a change starts, or None if it starts from nothing. `notice` explains a surprise."""

    commit: str | None
    notice: str | None = None


def merge_base(folder: Path, head: refs.Ref | None, branch: str | None, base: str | None) -> MergeBase:
    """Return where the change to `head` starts. `branch` and `base` are as they were typed.

    Without `branch`, the change is to the files on disk, and `head` is the commit that is checked out.
    """
    if head is None:
        refs.require_repository(folder, "There is no earlier version to compare with")
        if base not in (None, "HEAD"):
            raise CodetrayError(Code.GIT_ERROR, f"{folder} has no commit yet, so it has no base {base}.")
        return MergeBase(None)
    name = branch or "HEAD"
    if base and base.removeprefix(name) in _FIRST_PARENT:
        return MergeBase(_first_parent(folder, head.commit))
    if base:
        shared = _shared(folder, head.commit, [refs.resolve(folder, base, "base").commit], name, base)
        is_merged = branch and shared == head.commit
        advice = f"{base} already contains {name}. For its last commit alone, pass base={name}^."
        return MergeBase(shared, advice if is_merged else None)
    if not branch:
        return MergeBase(head.commit)
    default, tips = _default_branch(folder)
    if (shared := _shared(folder, head.commit, tips, name, default)) != head.commit:
        return MergeBase(shared)
    # What the default branch already has would be an empty change, which nobody means.
    standing = "the default branch" if name == default else f"part of {default}"
    notice = f"{name} is {standing}, so this is its last commit alone. Pass base for more."
    return MergeBase(_first_parent(folder, head.commit), notice if head.name != head.commit else None)


def differing_paths(folder: Path, base: str | None, head: str | None) -> dict[str, bool]:
    """Return the paths below a folder that may differ between two commits, or between one and the disk.

    Each comes with whether it surely does. A file on disk may only have been touched.
    """
    start = base or git.output(folder, "hash-object", "-t", "tree", "--stdin").decode().strip()
    if head:
        fields = git.split_paths(git.output(folder, "diff-tree", *_RAW, start, head))
    else:
        fields = git.split_paths(git.output(folder, "diff-index", *_RAW, start, settings=_no_filters(folder)))
    found = {}
    for change, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old, new, _ = change.removeprefix(":").split()
        found[path] = (bool(head) and old != new) or old_mode != new_mode
    if not head:
        untracked = git.output(folder, "ls-files", "-z", "--others", "--exclude-standard")
        found |= {path: False for path in git.split_paths(untracked) if not path.endswith("/")}
    before = dict(_submodules(folder, start))
    after = dict(_submodules(folder, head)) if head and before else {}
    for path, commit in before.items():
        if has_commit(folder / path, commit) and (not head or has_commit(folder / path, after.get(path, ""))):
            inside = differing_paths(folder / path, commit, after.get(path))
            found.pop(path, None)
            found |= {join(path, name): is_sure for name, is_sure in inside.items()}
    return found


def subjects(folder: Path, base: str | None, head: str, most: int) -> list[str]:
    """Return the first line of each message of the last commits from `base` to `head`, newest first."""
    span = [head, f"^{base}"] if base else [head]
    listed = git.output(folder, "rev-list", f"--max-count={most}", "--format=%s", *span, "--")
    return listed.decode(errors="replace").split("\n")[1::2]  # Each comes after a line with the commit's id.


def committed_paths(folder: Path, commit: str) -> list[str]:
    """Return the paths of a commit below a folder. A submodule is one of them."""
    return git.split_paths(git.output(folder, "ls-tree", "-r", "-z", "--name-only", commit))


def changed_together(folder: Path, commit: str, paths: Collection[str]) -> list[list[str]]:
    """Return all the files of each recent commit up to `commit` that touched any of `paths`, newest first."""
    recent = git.run(folder, "rev-list", "--no-merges", f"--max-count={_COMMITS_SEARCHED}", commit) or b""
    command = ("--literal-pathspecs", "diff-tree", "--stdin", "-r", "--no-renames")
    touching = git.run(folder, *command, "-s", "--", *sorted(paths)[:_MOST_PATHS], stdin=recent) or b""
    newest = b"".join(touching.splitlines(keepends=True)[:_COMMITS_READ])
    fields = iter(git.split_paths(git.run(folder, *command, "-z", "--relative", stdin=newest) or b""))
    commits: list[list[str]] = []
    for field in fields:
        if field.startswith(":"):
            commits[-1].append(next(fields))
        else:
            commits.append([])
    return commits


def _shared(folder: Path, commit: str, others: list[str], name: str, other_name: str) -> str:
    if shared := git.run(folder, "merge-base", commit, *others):
        return shared.decode().strip()
    message = f"{name} and {other_name} share no commit here. A shallow clone may need more of its history."
    raise CodetrayError(Code.GIT_ERROR, message)


def _first_parent(folder: Path, commit: str) -> str | None:
    # The commit itself is read, since a shallow clone passes its oldest commit off as a root.
    lines = git.output(folder, "cat-file", "commit", commit).split(b"\n", 2)
    if not lines[1].startswith(b"parent "):
        return None
    parent = lines[1].removeprefix(b"parent ").decode()
    if git.run(folder, "cat-file", "-e", parent) is None:
        raise CodetrayError(Code.GIT_ERROR, f"This shallow clone lacks the commit before {commit[:12]}.")
    return parent


def _default_branch(folder: Path) -> tuple[str, list[str]]:
    """Return the default branch's name, and its tips here and on the remote. Either may be the newer."""
    remote = from_git(git.run(folder, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or b"")
    for name in filter(None, (remote.strip().removeprefix("refs/remotes/origin/"), *_USUAL_DEFAULTS)):
        found = (refs.find(folder, f"refs/{place}/{name}") for place in ("heads", "remotes/origin"))
        if tips := [one.commit for one in found if one]:
            return name, tips
    return "HEAD", [refs.resolve(folder, "HEAD").commit]


def _no_filters(folder: Path) -> list[tuple[str, str]]:
    """Return the settings under which git compares a fresh file without running the repository's programs."""
    keys = git.split_paths(
        git.run(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b""
    )
    return [(f"{key.rpartition('.')[0]}.{step}", off) for key in keys for step, off in _FILTER_OFF.items()]


def _submodules(folder: Path, commit: str) -> Iterator[tuple[str, str]]:
    for line in git.split_paths(git.run(folder, "ls-tree", "-r", "-d", "-z", commit) or b""):
        if line.startswith("160000 "):
            metadata, _, path = line.partition("\t")
            yield path, metadata.split()[2]
