"""Which project, which repository and which of its checkouts a call means."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codetray.contract.arguments import DEFAULT_PROJECT
from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError
from codetray.repos.ignore import Overrides
from codetray.repos.names import printable
from codetray.repos.projects import declared_project
from codetray.repos.region import Region
from codetray.repos.selection import FileSelector
from codetray.repos.worktrees import checkouts_around
from codetray.storage.catalog import Catalog, Place, Registration, as_path
from codetray.system.real_paths import is_absolute, real_path


class Checkout(NamedTuple):
    """A registered folder, or the same folder in another of its repository's worktrees."""

    registration: Registration
    root: Path

    def place(self, ref: str | None = None) -> Place:
        """Return the place of these files or of a ref. All worktrees share the registered folder's refs."""
        return Place(self.registration.repo_id, Path(self.registration.path) if ref else self.root, ref)


def named_project(argument: str | None, caller: Caller) -> str | None:
    """Return the project that a call names, and so is limited to. A call that names none sees everything."""
    return argument or caller.project_id


def project_for(folder: Path, argument: str | None, caller: Caller) -> str:
    """Return the project to file a folder under: the named one, a declared one, or the default."""
    return (
        named_project(argument, caller)
        or declared_project(folder)
        or (caller.working_directory and declared_project(Path(caller.working_directory)))
        or DEFAULT_PROJECT
    )


def visible(catalog: Catalog, project_id: str | None) -> list[Registration]:
    return [one for one in catalog.all if project_id in (None, one.project_id)]


def checkout(
    catalog: Catalog, repo: str | None, project_id: str | None, caller: Caller, *, of_a_file: bool = False
) -> Checkout:
    """Return the checkout that `repo` names, or else the working directory's, or else the only one.

    `of_a_file` says that `repo` is only the folder of a file to read, which may be in an ignored clone.
    """
    project_id = named_project(project_id, caller)
    registrations = _without_missing_namesakes(visible(catalog, project_id), repo)
    if repo:
        named = _named(registrations, repo, project_id)
        return named if of_a_file else _covering(named, repo)
    directory = caller.working_directory or ""
    if found := around(registrations, directory):
        return _covering(_still_there(found, directory), directory)
    if not registrations:
        raise CodetrayError(Code.REPO_NOT_FOUND, nothing_indexed(project_id))
    return _only(registrations, "There are several repositories. Give one as repo")


def nothing_indexed(project_id: str | None) -> str:
    where = f"Project {project_id} has no repositories" if project_id else "Nothing is indexed"
    return f"{where} yet. Add a folder first."


def every_checkout(catalog: Catalog, project_id: str | None, caller: Caller) -> list[Checkout]:
    """Return each visible folder once. An agent that works in a worktree gets that, not the main checkout."""
    registrations = visible(catalog, project_id)
    by_path = {one.path: Checkout(one, as_path(one.path)) for one in reversed(registrations)}
    if here := around(registrations, caller.working_directory or ""):
        by_path[here.registration.path] = _still_there(here, caller.working_directory or "")
    return sorted(by_path.values(), key=lambda one: (one != here, bool(one.registration.origin), one.root))


def registered(catalog: Catalog, repo: str, project_id: str | None) -> list[Registration]:
    """Return a folder's registration in each project that can be seen, by its name or its very own path.

    This is for what destroys, where a folder inside a repository must not stand for all of it.
    """
    registrations = visible(catalog, project_id)
    found = _named(registrations, repo, project_id).registration
    if found.name != repo and real_path(repo) != found.path:
        message = f"Repository not found: {repo}. That is only a part of {found.name} ({found.path})."
        raise CodetrayError(Code.REPO_NOT_FOUND, message, repo=repo)
    return [one for one in registrations if one.path == found.path]


def around(registrations: Sequence[Registration], path: str) -> Checkout | None:
    """Return the deepest checkout that holds `path`, whether registered or a worktree of one that is."""
    if not is_absolute(path):
        return None
    real = Path(real_path(path))
    above = {real, *real.parents}
    holders = [Checkout(one, as_path(one.path)) for one in registrations if as_path(one.path) in above]
    for top, main in checkouts_around(real):
        for one in registrations:
            origin = as_path(one.origin or one.path)
            if (top != main or one.origin) and (main / real.relative_to(top)).is_relative_to(origin):
                inside = origin.is_relative_to(main)  # Or it is a folder that holds the whole repository.
                root = top / origin.relative_to(main) if inside else top
                if (inside or top != main) and printable(str(root)) == str(root):
                    holders.append(Checkout(one, root))
    return max(holders, key=lambda one: len(one.root.parts), default=None)


def ignored_clone(found: Checkout, path: str) -> Path | None:
    """Return the repository that `path` is in, if it lies inside the checkout but outside its index."""
    if not is_absolute(path):
        return None
    top, _ = next(checkouts_around(Path(real_path(path))), (found.root, None))
    if found.root not in top.parents:
        return None
    inside = top.relative_to(found.root).as_posix()
    selector, region = FileSelector(found.root, Overrides(found.root), ()), Region([inside])
    # The first test is the quick one. The second finds a submodule that is tracked in an ignored folder.
    is_indexed = any(folder.path == inside for folder in selector.folders(region)) or selector.files(region)
    return None if is_indexed else top


def _covering(found: Checkout, path: str) -> Checkout:
    """Refuse a path in an ignored clone, or the answer would be about the repository around it."""
    if clone := ignored_clone(found, path):
        name = found.registration.name
        message = (
            f"Repository not found: {clone} is a repository of its own, which {name} ignores, so it is not "
            f"indexed. Add that folder, or pass {name} as repo."
        )
        raise CodetrayError(Code.REPO_NOT_FOUND, message, repo=path, ignored_by=name)
    return found


def _without_missing_namesakes(registrations: list[Registration], repo: str | None) -> list[Registration]:
    """Let a name mean the folder that is there. One that has gone can still be named by its path."""
    if repo and os.path.isabs(repo):
        return registrations
    counts = Counter(one.name for one in registrations)
    present = [one for one in registrations if counts[one.name] == 1 or os.path.isdir(one.path)]
    names = {one.name for one in present}
    return [*present, *(one for one in registrations if one.name not in names)]


def _named(registrations: Sequence[Registration], repo: str, project_id: str | None) -> Checkout:
    if namesakes := [one for one in registrations if one.name == repo]:
        return _only(namesakes, f"Several repositories are named {repo}. Give one of their paths instead")
    if found := around(registrations, repo):
        return _still_there(found, repo)
    where = f" in project {project_id}" if project_id else ""
    raise CodetrayError(
        Code.REPO_NOT_FOUND,
        f"Repository not found{where}: {repo}",
        repo=repo,
        registered=sorted({one.name for one in registrations})[:50],
    )


def _still_there(found: Checkout, path: str) -> Checkout:
    """Refuse a deleted worktree, lest a `make clean` meant for it run in the checkout around it."""
    if os.path.lexists(path) or not found.root.is_dir():
        return found
    message = f"Repository not found: {path} does not exist. For the checkout around it, pass {found.root}."
    raise CodetrayError(Code.REPO_NOT_FOUND, message, repo=path)


def _only(registrations: Sequence[Registration], complaint: str) -> Checkout:
    paths = sorted({one.path for one in registrations})
    if len(paths) > 1:
        listed = ", ".join(path if os.path.isdir(path) else f"{path} (missing)" for path in paths)
        raise CodetrayError(Code.AMBIGUOUS, f"{complaint}: {listed}", choices=paths)
    return Checkout(registrations[0], as_path(paths[0]))
