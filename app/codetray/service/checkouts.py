"""`ls`, `read_file` and `git`, and the hidden worktrees in which they see a branch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from codetray.analysis.cursor import Cursors
from codetray.analysis.paging import fit
from codetray.checkouts.git_tool import parse_args, run_git
from codetray.checkouts.ls import list_files
from codetray.checkouts.reading import read_lines
from codetray.checkouts.worktrees import Worktrees
from codetray.contract.base import Caller
from codetray.contract.checkouts import (
    FileText,
    GitOutput,
    ListFiles,
    Listing,
    ListWorktrees,
    Origin,
    ReadFile,
    RemoveWorktree,
    RunGit,
    WorktreeList,
)
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import Done
from codetray.repos import refs
from codetray.service import scope
from codetray.service.git_pages import output_at
from codetray.storage.catalog import Catalog
from codetray.system.real_paths import is_absolute, real_path


@dataclass
class CheckoutHandlers:
    """Handles the requests that read a checkout or a branch directly."""

    catalog: Catalog
    worktrees: Worktrees
    cursors: Cursors

    def list_files(self, request: ListFiles, caller: Caller) -> Listing:
        checkout = present_checkout(self.catalog, request.repo, request.project_id, caller)
        with self._files(checkout, request.branch) as (root, source):
            relocate = partial(_from_root, root=checkout.root) if request.branch else None
            return Listing(list_files(root, request.args, relocate), source)

    def read_file(self, request: ReadFile, caller: Caller) -> FileText:
        path = request.path
        repo = request.repo
        if not repo and is_absolute(path):
            # On a branch, the file's folder need not be in the checkout.
            folders = (str(one) for one in Path(path).parents if os.path.isdir(one) or not request.branch)
            repo = next(folders, path)
        checkout = present_checkout(
            self.catalog, repo, request.project_id, caller, of_a_file=repo != request.repo
        )
        if request.branch:
            path = _from_root(path, checkout.root)
        with self._files(checkout, request.branch) as (root, source):
            text = read_lines(root, path, request.start_line, request.end_line)
        return FileText(
            text.file_path, text.content, text.start_line, text.end_line, text.total_lines, source
        )

    def run_git(self, request: RunGit, caller: Caller) -> GitOutput:
        named = replace(request, project_id=scope.named_project(request.project_id, caller))
        position = self.cursors.read(named)
        request, start = position.request, position.offset
        checkout = present_checkout(self.catalog, request.repo, request.project_id, caller)
        args, branch = request.args or "", request.branch
        is_fetch = parse_args(args).name == "fetch"
        if branch and is_fetch:
            # All worktrees share what is fetched, and the branch may be one that this fetch brings.
            refs.find(checkout.root, branch)  # It still refuses what could not be a name.
            branch = None
        with self._files(checkout, branch) as (root, source):
            output = output_at(position, partial(run_git, root, args))
        # The cursor names the repository, so that it works alone from any working directory.
        request = replace(request, repo=request.repo or str(checkout.root))
        left = len(output.result.output) - start

        def page_of(most: int) -> GitOutput:
            page = GitOutput(output.page(start, most), output.result.exit_code, source)
            if most == left:
                return page
            end = start + len(page.output)
            # A second fetch would not say the same again.
            cursor = None if is_fetch else self.cursors.write(output.position(request, end))
            return replace(
                page, cut=output.cut_notice(start, end, has_cursor=not is_fetch), next_cursor=cursor
            )

        return fit(left, page_of, caller.reply_size)

    def list_worktrees(self, request: ListWorktrees, caller: Caller) -> WorktreeList:
        return WorktreeList(tuple(self.worktrees.describe()))

    def remove_worktree(self, request: RemoveWorktree, caller: Caller) -> Done:
        self.worktrees.remove(request.worktree_id)
        return Done("Removed. It is made again when an agent next asks for that branch.")

    @contextmanager
    def _files(self, checkout: scope.Checkout, branch: str | None) -> Iterator[tuple[Path, Origin]]:
        name = checkout.registration.name
        if not branch:
            yield checkout.root, Origin(name)
            return
        ref = refs.resolve(checkout.root, branch)
        with self.worktrees.lease(checkout.registration, ref) as lease:
            notice = (
                "A build is running here, so its outputs may be half written." if lease.during_build else None
            )
            if lease.commit != ref.commit:
                notice = (
                    f"A build holds these files at {lease.commit[:12]}, but {ref.short_name} has moved to "
                    f"{ref.commit[:12]}. To see that now, pass it as branch."
                )
            notice = " ".join(filter(None, (notice, lease.omission))) or None
            try:
                yield lease.root, Origin(name, ref.short_name, lease.commit, notice)
            except CodetrayError as error:
                if lease.omission and error.code is Code.FILE_NOT_FOUND:
                    raise CodetrayError(
                        error.code, f"{error.message} {lease.omission}", **error.details
                    ) from error
                raise


def present_checkout(
    catalog: Catalog, repo: str | None, project_id: str | None, caller: Caller, *, of_a_file: bool = False
) -> scope.Checkout:
    """Return the checkout that a request is about, or raise an error if its folder is missing."""
    checkout = scope.checkout(catalog, repo, project_id, caller, of_a_file=of_a_file)
    caller.on_repository(checkout.registration.name, checkout.registration.path)
    if not checkout.root.is_dir():
        message = f"The folder of {checkout.registration.name} is missing: {checkout.root}"
        raise CodetrayError(Code.REPO_NOT_FOUND, message, repo=repo)
    return checkout


def _from_root(path: str, root: Path) -> str:
    """Make an absolute path in the checkout relative, so that it names the same file on a branch.

    The result still has to be confined to the repository.
    """
    if is_absolute(path):
        for above in reversed((Path(path), *Path(path).parents)):
            if Path(real_path(above)) == root:
                return Path(path).relative_to(above).as_posix()
    return path
