"""Which folder a call is about, and which one would have to be added in order to answer it."""

import os
from pathlib import Path
from typing import NamedTuple

from codetray.contract.base import Caller
from codetray.contract.builds import Make
from codetray.contract.checkouts import ListFiles, ReadFile, RunGit
from codetray.contract.errors import CodetrayError
from codetray.contract.questions import Scoped
from codetray.repos.folders import repository_root
from codetray.repos.worktrees import checkouts_around
from codetray.service import scope
from codetray.storage.catalog import Catalog
from codetray.system.real_paths import real_path
from codetray.system.shell import typed_path

RepositoryCall = Scoped[object] | ListFiles | ReadFile | RunGit | Make


class CalledFolder(NamedTuple):
    """The real folder that a call is about.

    `top` is the top of the git checkout around it. `root` is the folder to register for it, which for a
    linked worktree is the main checkout. Outside git, both are the folder itself.
    """

    path: Path
    top: Path
    root: Path
    of_a_file: bool  # It is only the folder of a file to read.

    def is_covered(self, catalog: Catalog, project_id: str | None) -> bool:
        """Return whether a registered repository answers for this folder."""
        found = scope.around(scope.visible(catalog, project_id), str(self.path))
        return found is not None and (self.of_a_file or not scope.ignored_clone(found, str(self.path)))

    def was_removed(self, catalog: Catalog) -> bool:
        """Return whether the user removed the repository, or a part of it that holds this folder."""
        inside = self.path.relative_to(self.top)
        return any(catalog.was_removed(self.root / part) for part in (inside, *inside.parents))

    def may_be_added(self, data_folder: Path) -> bool:
        try:
            repository_root(str(self.root))
        except CodetrayError:
            return False
        holds_home = Path(real_path(Path.home())).is_relative_to(self.root)
        return not holds_home and not any(one.is_relative_to(data_folder) for one in (self.path, self.root))

    @property
    def how_to_add(self) -> str:
        command = f"codetray index {typed_path(str(self.root))}"
        return f"call start_indexing_background with repo_path={self.root}, or run `{command}`"


def called_folder(request: RepositoryCall, caller: Caller) -> CalledFolder | None:
    """Return the folder that a call names by its path or by the working directory, if it exists."""
    if getattr(request, "cursor", None) or getattr(request, "run_id", None):
        return None  # It goes on with an earlier call, wherever that was.
    file = request.path if isinstance(request, ReadFile) and os.path.isabs(request.path) else None
    typed = request.repo or file or caller.working_directory or ""
    if not os.path.isabs(typed) or not os.path.exists(typed):
        return None
    path = Path(real_path(typed))
    path = path if os.path.isdir(path) else path.parent
    top, main = next(checkouts_around(path), (path, path))
    # A bare repository has no files to index, so each of its worktrees stands for itself.
    root = main if os.path.lexists(main / ".git") else top
    return CalledFolder(path, top, root, of_a_file=bool(file and not request.repo))
