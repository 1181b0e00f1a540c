"""`make`, the permission that it needs, and `env`."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from codetray.checkouts.builds import BuildRun, Builds, BuildSite
from codetray.checkouts.make_arguments import make_arguments
from codetray.checkouts.toolchain import tool_versions
from codetray.checkouts.worktrees import Worktrees
from codetray.contract.base import Caller
from codetray.contract.builds import (
    AllowBuilds,
    AwaitBuild,
    Build,
    BuildList,
    BuildPermission,
    BuildReport,
    GetToolchain,
    ListBuilds,
    Make,
    StopBuild,
    Toolchain,
)
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.repos import RepositoriesChanged
from codetray.repos import refs
from codetray.service import scope
from codetray.service.checkouts import present_checkout
from codetray.service.events import Events
from codetray.storage.catalog import Catalog, Registration
from codetray.system.shell import typed_path


@dataclass
class BuildHandlers:
    """Handles the requests that start, watch, stop and allow builds."""

    catalog: Catalog
    builds: Builds
    worktrees: Worktrees
    events: Events

    def make(self, request: Make, caller: Caller) -> BuildReport:
        if request.run_id:
            return self._find(request.run_id, scope.named_project(request.project_id, caller)).report()
        checkout = present_checkout(self.catalog, request.repo, request.project_id, caller)
        if not self._allows(checkout.registration):
            raise _not_allowed(checkout.registration)
        arguments = make_arguments(request.args)
        run = self.builds.start(self._site(checkout, request.branch), arguments, caller.client)
        self.stop_forbidden()  # The permission may have been taken back just now.
        return run.report()

    def wait(self, request: AwaitBuild, caller: Caller) -> BuildReport:
        run = self._find(request.run_id, None)
        run.ended.wait(request.seconds)
        return run.report()

    def stop(self, request: StopBuild, caller: Caller) -> Build:
        run = self._find(request.run_id, None)
        self.builds.stop(run, f"Stopped by {caller.client or 'the user'}.")
        return run.describe()

    def every(self, request: ListBuilds, caller: Caller) -> BuildList:
        return BuildList(tuple(run.describe() for run in reversed(self.builds.runs)))

    def allow(self, request: AllowBuilds, caller: Caller) -> BuildPermission:
        project_id = scope.named_project(request.project_id, caller)
        found = scope.registered(self.catalog, request.repo, project_id)[0]
        self.catalog.allow_builds(found.repo_id, request.allowed)
        self.events.publish(RepositoriesChanged())
        message = (
            f"Agents may now run make in {found.name}, on any branch. That runs its code, as you."
            if request.allowed
            else f"Agents may not run make in {found.name}."
        )
        return BuildPermission(found.name, found.path, request.allowed, message)

    def toolchain(self, request: GetToolchain, caller: Caller) -> Toolchain:
        return Toolchain(tool_versions())

    def stop_forbidden(self) -> None:
        """Stop each build whose repository no longer allows builds."""
        for run in self.builds.runs:
            if not self._allows(run.site.registration):
                self.builds.stop(run, f"Stopped, because builds are no longer allowed in {run.build.repo}.")

    def _allows(self, registration: Registration) -> bool:
        now = self.catalog.get(registration.path, registration.project_id)
        return now is not None and now.builds_allowed

    def _site(self, checkout: scope.Checkout, branch: str | None) -> BuildSite:
        registration, root = checkout
        if self.worktrees.holds(root):  # Reached by its path, it would be built in without its lock.
            raise invalid(
                "repo", f"That is a hidden worktree. Pass {registration.name} as repo, and a branch."
            )
        if not branch:
            return BuildSite(registration, None, root, lambda: nullcontext((root, None)))
        ref = refs.resolve(root, branch)

        @contextmanager
        def enter() -> Iterator[tuple[Path, str]]:
            tip = refs.resolve(root, ref.name)  # It may have moved while this build waited for its turn.
            with self.worktrees.lease(registration, tip, build=True) as lease:
                yield lease.root, lease.commit

        return BuildSite(registration, ref.short_name, (registration.path, ref.name), enter)

    def _find(self, run_id: str, project_id: str | None) -> BuildRun:
        for run in self.builds.runs:
            if run.build.run_id == run_id and project_id in (None, run.site.registration.project_id):
                return run
        message = f"Build not found: {run_id}. Only recent ones are kept, and none once Codetray has quit."
        raise CodetrayError(Code.JOB_NOT_FOUND, message, run_id=run_id)


def _not_allowed(registration: Registration) -> CodetrayError:
    command = f"codetray allow-builds {typed_path(registration.path)}"
    message = (
        f"Builds are not allowed in {registration.name}, since make runs its code. Only the user may allow "
        f"them: ask them to, in Codetray's window or with `{command}`."
    )
    return CodetrayError(Code.NOT_ALLOWED, message, repo=registration.name)
