"""Wiring the tools that work on files rather than on the index."""

from contextlib import ExitStack

from codetray.checkouts.builds import Builds
from codetray.checkouts.worktrees import Worktrees
from codetray.contract.base import Event
from codetray.contract.builds import AllowBuilds, AwaitBuild, GetToolchain, ListBuilds, Make, StopBuild
from codetray.contract.checkouts import ListFiles, ListWorktrees, ReadFile, RemoveWorktree, RunGit
from codetray.contract.repos import RepositoriesChanged
from codetray.service.builds import BuildHandlers
from codetray.service.checkouts import CheckoutHandlers
from codetray.service.core import Core
from codetray.system.home import Home


def add_checkouts(service: Core, home: Home, cleanup: ExitStack) -> None:
    worktrees = Worktrees(home.worktrees, service.catalog, service.events.publish)
    cleanup.callback(worktrees.close)
    builds = Builds(service.events.publish)
    cleanup.callback(builds.close)
    reading = CheckoutHandlers(service.catalog, worktrees)
    building = BuildHandlers(service.catalog, builds, worktrees, service.events)

    def on_event(event: Event) -> None:
        if isinstance(event, RepositoriesChanged):
            building.stop_forbidden()
            worktrees.sweep_soon()

    cleanup.callback(service.subscribe(on_event))
    service.handlers |= {
        ListFiles: reading.list_files,
        ReadFile: reading.read_file,
        RunGit: reading.run_git,
        ListWorktrees: reading.list_worktrees,
        RemoveWorktree: reading.remove_worktree,
        Make: building.make,
        AwaitBuild: building.wait,
        StopBuild: building.stop,
        ListBuilds: building.every,
        AllowBuilds: building.allow,
        GetToolchain: building.toolchain,
    }
