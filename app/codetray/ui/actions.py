"""The user's actions. The tray and the window share them, so both behave alike."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from codetray.contract.activity import ClearActivity
from codetray.contract.base import Command
from codetray.contract.builds import AllowBuilds
from codetray.contract.checkouts import HiddenWorktree, RemoveWorktree
from codetray.contract.editors import OpenInEditor
from codetray.contract.errors import CodetrayError
from codetray.contract.host import Done, Quit, RotateToken
from codetray.contract.installation import Install, SwitchToInstalled, Uninstall
from codetray.contract.jobs import CancelJob, Job, StartIndexing
from codetray.contract.phrases import count, on_branch
from codetray.contract.repos import DiscoverRepositories, RemoveRepository, Repository
from codetray.contract.settings import ChangeSettings, MarkHintSeen
from codetray.system.clock import timestamp
from codetray.ui.checklist import SplitSheet
from codetray.ui.dialogs import CancelJobDialog, ConfirmDialog
from codetray.ui.file_manager import show_folder
from codetray.ui.installation import InstallSheet, UninstallDialog
from codetray.ui.kit.text import short_name, short_path
from codetray.ui.places import CodePlace
from codetray.ui.state.bridge import Bridge, LatestTask
from codetray.ui.state.store import UiStore

_HOUR_SECONDS = 3600


class Actions(QObject):
    """Confirms the user's actions and sends them to the host. Dialogs open over `parent()`, the window."""

    window_needed = Signal()
    indexing_started = Signal()
    page_wanted = Signal(str)  # It carries the page's title.
    map_wanted = Signal(str)  # It carries a repository's path.
    rule_added = Signal(str)  # So does this.
    informed = Signal(str)
    attempt_started = Signal()  # A folder or a setting is about to be sent to the host.

    def __init__(self, bridge: Bridge, store: UiStore) -> None:
        super().__init__()
        self._bridge = bridge
        self._store = store
        self._installing = LatestTask(bridge)

    def send(self, command: Command[Any]) -> None:
        self._bridge.spawn(self._bridge.command(command))

    def tell(self, command: Command[Done]) -> None:
        """Send a command, and show what the host says of it."""

        async def send() -> None:
            self.informed.emit((await self._bridge.command(command)).message)

        self.attempt_started.emit()
        self._bridge.spawn(send())

    def add_folder(self) -> None:
        self.window_needed.emit()
        if self._window.findChild(QFileDialog):
            return  # The tray's menu stays usable while the picker is open.
        picker = QFileDialog(self._window, "Add a folder to Codetray", str(Path.home()))
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.setFileMode(QFileDialog.FileMode.Directory)
        picker.setOptions(QFileDialog.Option.ShowDirsOnly | QFileDialog.Option.ReadOnly)
        # Qt's own picker may report an earlier selection too, and then it emits no `fileSelected`.
        picker.filesSelected.connect(lambda paths: self.index(paths[-1]))
        picker.open()

    def index(self, path: str) -> None:
        """Add a folder. If it holds several repositories, first offer to add those instead."""
        self.attempt_started.emit()
        self._bridge.spawn(self._add(path))

    def index_each(self, paths: Iterable[str], instead_of: Repository | None = None) -> None:
        self.attempt_started.emit()
        self._bridge.spawn(self._add_each(list(paths), instead_of))

    def split(self, repository: Repository) -> None:
        self._bridge.spawn(self._offer_split(repository))

    def reindex(self, repository: Repository, *, force: bool = False) -> None:
        self.send(StartIndexing(repository.path, repository.name, repository.project_id, force))

    def retry(self, job: Job) -> None:
        again = StartIndexing(job.repo_path, job.repo_name, job.project_id, branch=job.ref)
        self._bridge.spawn(self._start(again))

    def cancel(self, job_id: str) -> None:
        if job := self._store.active.get(job_id):  # It may have ended while its menu was open.
            confirmation = CancelJobDialog(self._window, job)
            self._store.job_changed.connect(confirmation.follow)
            self._confirm(confirmation, CancelJob(job_id, confirmed=True))

    def remove(self, repository: Repository) -> None:
        confirmation = ConfirmDialog(
            self._window,
            title=f"Remove “{short_name(repository.name)}”?",
            text="Codetray stops indexing it and deletes its index, so agents can no longer search it. "
            f"Your files are not touched.\n\n{short_path(repository.path)}",
            keep="Keep",
            confirm="Remove",
        )
        self._confirm(confirmation, RemoveRepository(repository.path, repository.project_id))

    def allow_builds(self, repository: Repository) -> None:
        confirmation = ConfirmDialog(
            self._window,
            title=f"Allow builds in “{short_name(repository.name)}”?",
            text="Every connected agent can then run make there, on any branch, without asking you. A "
            "Makefile can do whatever you can, so allow this only if you trust everyone who can push to it."
            f"\n\n{short_path(repository.path)}",
            keep="Don’t allow",
            confirm="Allow builds",
        )
        self._confirm(confirmation, AllowBuilds(repository.path, True, repository.project_id))

    def forbid_builds(self, repository: Repository) -> None:
        confirmation = ConfirmDialog(
            self._window,
            title=f"Stop allowing builds in “{short_name(repository.name)}”?",
            text="Any build that is running there is stopped. Agents can still search and read it.",
            keep="Keep allowing",
            confirm="Stop allowing",
        )
        self._confirm(confirmation, AllowBuilds(repository.path, False, repository.project_id))

    def remove_worktree(self, worktree: HiddenWorktree) -> None:
        confirmation = ConfirmDialog(
            self._window,
            title=f"Remove the worktree of “{short_name(on_branch(worktree.repo, worktree.branch))}”?",
            text="Its build outputs are deleted too. The branch and your own files are not touched, and it "
            "is made again when an agent next asks for it.",
            keep="Keep",
            confirm="Remove",
        )
        self._confirm(confirmation, RemoveWorktree(worktree.worktree_id))

    def rotate_token(self) -> None:
        confirmation = ConfirmDialog(
            self._window,
            title="Replace the token?",
            text="The present token stops working at once. Connected editors get the new one, and may need "
            "a restart. Anything that you set up by hand needs it pasted in again.",
            keep="Keep token",
            confirm="Rotate token",
        )
        self._confirm(confirmation, RotateToken())

    def toggle_pause(self) -> None:
        self.change(ChangeSettings(paused=not self._store.paused))

    def pause_for_an_hour(self) -> None:
        self.change(ChangeSettings(paused_until=timestamp(time.time() + _HOUR_SECONDS)))

    def clear_activity(self) -> None:
        confirmation = ConfirmDialog(
            self._window,
            title="Clear the activity?",
            text="Codetray forgets what your agents have asked. Your code and its index are not touched.",
            keep="Keep",
            confirm="Clear",
        )
        self._confirm(confirmation, ClearActivity())

    def install(self) -> None:
        if not self._installing.busy:
            self.attempt_started.emit()
            self._installing.run(self._install())

    def uninstall(self) -> None:
        if program := self._store.program:
            confirmation = UninstallDialog(self._window, program, self._store.settings)
            confirmation.confirmed.connect(lambda: self.send(Uninstall(confirmation.data.isChecked())))
            confirmation.open()

    def change(self, request: ChangeSettings) -> None:
        self.attempt_started.emit()
        self._bridge.spawn(self._change(request))

    def mark_seen(self, hint: str) -> None:
        self.send(MarkHintSeen(hint))

    def open_in_editor(self, place: CodePlace) -> None:
        if place.branch:
            self._bridge.failed.emit(
                f"This is {place.file_path} as it is on {place.branch}. An editor would show your "
                "checkout’s file instead, so check that branch out first."
            )
        else:
            self.send(OpenInEditor(place.repo_path, place.file_path, place.line))

    def open_folder(self, path: str) -> None:
        self._bridge.spawn(self._open_folder(path))

    def copy_url(self) -> None:
        if self._store.endpoint:
            QGuiApplication.clipboard().setText(self._store.endpoint.url)

    def quit(self) -> None:
        jobs = len(self._store.active)
        builds = sum(build.status.active for build in self._store.builds)
        if not jobs and not builds:
            self.quit_now()
            return
        consequences = [f"{count(builds, 'build')} will be stopped."] if builds else []
        if jobs:
            consequences.append(
                f"{count(jobs, 'unfinished job')} will resume the next time Codetray starts. "
                "Until then, agents cannot search your code."
            )
        self.window_needed.emit()
        confirmation = ConfirmDialog(
            self._window,
            title="Quit while indexing?" if jobs else "Quit while building?",
            text=" ".join(consequences),
            keep="Keep running",
            confirm="Quit",
        )
        self._confirm(confirmation, Quit())

    def quit_now(self) -> None:
        self.send(Quit())

    def _confirm(self, confirmation: ConfirmDialog, command: Command[Any]) -> None:
        for earlier in self._window.findChildren(ConfirmDialog):  # The tray's menu works while one is open.
            if earlier is not confirmation:
                earlier.reject()
        confirmation.confirmed.connect(lambda: self.send(command))
        confirmation.open()

    async def _add(self, path: str) -> None:
        request = StartIndexing(path)
        await self._store.loaded.wait()
        known = {one.path for one in self._store.repositories}
        found = await self._bridge.query(DiscoverRepositories(path))
        # Even one repository inside would be searched twice, if it has been added already.
        inside = {one.path for one in found.repositories}
        if path in known or (len(inside) < 2 and not inside & known):
            await self._start(request)
            return
        self.window_needed.emit()
        sheet = SplitSheet(self._window, path, found, known, keep="Add as one folder")
        sheet.chosen.connect(self.index_each)
        sheet.kept.connect(lambda: self.index_each([path]))
        sheet.open()

    async def _offer_split(self, repository: Repository) -> None:
        found = await self._bridge.query(DiscoverRepositories(repository.path))
        if not found.repositories:
            self.informed.emit(f"“{short_name(repository.name)}” holds no git repositories.")
            return
        known = {one.path for one in self._store.repositories}
        sheet = SplitSheet(self._window, repository.path, found, known, keep="Keep as one folder")
        sheet.chosen.connect(lambda paths: self.index_each(paths, instead_of=repository))
        sheet.open()

    async def _add_each(self, paths: list[str], instead_of: Repository | None) -> None:
        """Add every folder that can be added. The one that they replace goes only if all of them could."""
        refusals = []
        for path in paths:
            try:
                await self._start(
                    StartIndexing(path, project_id=instead_of.project_id if instead_of else None)
                )
            except CodetrayError as error:
                refusals.append(error.message)
        if refusals:
            self._bridge.failed.emit("\n".join(refusals))
        elif instead_of:
            await self._bridge.command(RemoveRepository(instead_of.path, instead_of.project_id))

    async def _install(self) -> None:
        sheet = InstallSheet(self._window)
        sheet.open()
        try:
            sheet.show_done(await self._bridge.command(Install()))
        except CodetrayError:
            sheet.done(0)
            raise
        sheet.finished.connect(lambda: self.send(SwitchToInstalled()))

    async def _start(self, request: StartIndexing) -> None:
        await self._store.loaded.wait()  # A folder named at launch must not race with the first run.
        await self._bridge.command(request)
        self.indexing_started.emit()

    async def _open_folder(self, path: str) -> None:
        if not await show_folder(self._bridge, path):
            self._bridge.failed.emit(f"No file manager would open the folder. You can find it at {path}")

    async def _change(self, request: ChangeSettings) -> None:
        try:
            await self._bridge.command(request)
        finally:
            self._store.reload_settings()  # After a refusal, this puts the control back.

    @property
    def _window(self) -> QWidget:
        window = self.parent()
        assert isinstance(window, QWidget)
        return window
