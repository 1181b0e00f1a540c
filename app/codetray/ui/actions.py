"""What a person can ask for. The tray and the window share these, so both behave alike."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from codetray.contract.host import Quit
from codetray.contract.jobs import CancelJob, Job, StartIndexing
from codetray.contract.repos import RemoveRepository, Repository
from codetray.ui.bridge import Bridge
from codetray.ui.dialogs import CancelQuestion, Question
from codetray.ui.store import Store
from codetray.ui.text import short_name


class Actions(QObject):
    """Dialogs go over `parent()`, which is the window."""

    window_needed = Signal()
    indexing_started = Signal()

    def __init__(self, bridge: Bridge, store: Store) -> None:
        super().__init__()
        self._bridge = bridge
        self._store = store

    def add_folder(self) -> None:
        self.window_needed.emit()
        if self._window.findChild(QFileDialog):
            return  # The tray's menu stays usable while the picker is open.
        picker = QFileDialog(self._window, "Add a folder to Codetray", str(Path.home()))
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.setFileMode(QFileDialog.FileMode.Directory)
        picker.setOption(QFileDialog.Option.ShowDirsOnly)
        picker.fileSelected.connect(self.index)
        picker.open()

    def index(self, path: str) -> None:
        self._bridge.spawn(self._start(StartIndexing(path)))

    def reindex(self, repository: Repository) -> None:
        request = StartIndexing(repository.path, repository.name, repository.project_id)
        self._bridge.spawn(self._start(request))

    def cancel(self, job: Job) -> None:
        request = CancelJob(job.job_id, confirmed=True)
        question = CancelQuestion(self._window, job)
        self._store.job_changed.connect(question.follow)
        question.confirmed.connect(lambda: self._bridge.spawn(self._bridge.command(request)))
        question.open()

    def remove(self, repository: Repository) -> None:
        request = RemoveRepository(repository.path, repository.project_id)
        question = Question(
            self._window,
            title=f"Remove “{short_name(repository.name)}”?",
            text="Codetray stops indexing it and deletes its index, so agents can no longer search it. "
            f"Your files are not touched.\n\n{repository.path}",
            keep="Keep",
            confirm="Remove",
        )
        question.confirmed.connect(lambda: self._bridge.spawn(self._bridge.command(request)))
        question.open()

    def copy_url(self) -> None:
        if self._store.endpoint:
            QGuiApplication.clipboard().setText(self._store.endpoint.url)

    def copy_token(self) -> None:
        if self._store.endpoint:
            QGuiApplication.clipboard().setText(self._store.endpoint.token)

    def quit(self) -> None:
        self._bridge.spawn(self._bridge.command(Quit()))

    async def _start(self, request: StartIndexing) -> None:
        await self._bridge.command(request)
        self.indexing_started.emit()

    @property
    def _window(self) -> QWidget:
        window = self.parent()
        assert isinstance(window, QWidget)
        return window
