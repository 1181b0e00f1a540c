"""Which project and which repositories a call means."""

import os
from collections.abc import Sequence
from pathlib import Path

from codetray.contract.base import Caller
from codetray.contract.checks import DEFAULT_PROJECT
from codetray.contract.errors import Code, CodetrayError
from codetray.repos.projects import declared_project
from codetray.storage.catalog import Catalog, Registration


def named_project(argument: str | None, caller: Caller) -> str | None:
    """A project that was named sees only what is its own. A call that names none sees everything."""
    return argument or caller.project_id


def project_for(folder: Path, argument: str | None, caller: Caller) -> str:
    """The project that a folder is filed under: the named one, a declared one, or the default."""
    return (
        named_project(argument, caller)
        or declared_project(folder)
        or (caller.working_directory and declared_project(Path(caller.working_directory)))
        or DEFAULT_PROJECT
    )


def visible(catalog: Catalog, project_id: str | None) -> list[Registration]:
    return [one for one in catalog.all if project_id in (None, one.project_id)]


def find(catalog: Catalog, repo: str, project_id: str | None) -> list[Registration]:
    """One folder, by name or by a path inside it: its registration in each project that can be seen."""
    registrations = visible(catalog, project_id)
    matches = [one for one in registrations if one.name == repo] or around(registrations, repo)
    if not matches:
        where = f" in project {project_id}" if project_id else ""
        raise CodetrayError(
            Code.REPO_NOT_FOUND,
            f"Repository not found{where}: {repo}",
            repo=repo,
            registered=sorted({one.name for one in registrations})[:50],
        )
    paths = sorted({one.path for one in matches})
    if len(paths) > 1:
        message = (
            f"Several repositories are named {repo}. Give one of their paths instead: {', '.join(paths)}"
        )
        raise CodetrayError(Code.AMBIGUOUS, message, choices=paths)
    return [one for one in registrations if one.path == paths[0]]


def find_exactly(catalog: Catalog, repo: str, project_id: str | None) -> list[Registration]:
    """For what destroys: a folder inside a repository must not stand for all of it."""
    found = find(catalog, repo, project_id)
    if all(one.name != repo for one in found) and os.path.realpath(repo) != found[0].path:
        message = f"Repository not found: {repo}. That is only a part of {found[0].name} ({found[0].path})."
        raise CodetrayError(Code.REPO_NOT_FOUND, message, repo=repo)
    return found


def around(registrations: Sequence[Registration], path: str) -> list[Registration]:
    """The registrations of the deepest repository that holds `path`."""
    if not os.path.isabs(path) or "\0" in path:
        return []
    real = Path(os.path.realpath(path))
    holders = [one for one in registrations if real.is_relative_to(one.path)]
    deepest = max((one.path for one in holders), key=len, default=None)
    return [one for one in holders if one.path == deepest]
