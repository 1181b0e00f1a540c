"""The builds that agents have run, and a way to stop one."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget

from codetray.contract.builds import AwaitBuild, Build, BuildReport, BuildStatus, StopBuild
from codetray.contract.jobs import Status
from codetray.contract.phrases import duration, on_branch, one_line
from codetray.ui.actions import Actions
from codetray.ui.dialogs import LIST_HEIGHT, WIDE_SHEET, Sheet
from codetray.ui.kit.blocks import EmptyState, Pane
from codetray.ui.kit.controls import Button, CopyButton, TextBox
from codetray.ui.kit.layout import down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, moment, short_name
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore
from codetray.ui.wording import STATUS_LABELS

_POLL_MS = 1000
_STATUS_LABELS = {
    BuildStatus.WAITING: STATUS_LABELS[Status.PENDING],
    BuildStatus.RUNNING: STATUS_LABELS[Status.RUNNING],
    BuildStatus.SUCCEEDED: STATUS_LABELS[Status.COMPLETED]._replace(word="Succeeded"),
    BuildStatus.FAILED: STATUS_LABELS[Status.FAILED],
    BuildStatus.STOPPED: STATUS_LABELS[Status.CANCELLED]._replace(word="Stopped"),
}


class BuildsPane(Pane):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._bridge, self._store, self._actions = bridge, store, actions
        self.list = RowList("Builds")
        self.empty = EmptyState(
            "code",
            "No builds yet",
            "Agents can run make only where you allow it.\nWhen one asks, the Home page offers that.",
            Button("Choose a repository", lambda: actions.page_wanted.emit("Repositories")),
        )
        self.setLayout(down(self.list, self.empty))
        self._poll_timer = QTimer(self, singleShot=True, interval=_POLL_MS)  # No event announces output.
        self._poll_timer.timeout.connect(lambda: store.reload_builds())
        self.shown.connect(self._refresh)
        store.builds_changed.connect(self._refresh)

    def _refresh(self) -> None:
        builds = sorted(self._store.builds, key=lambda build: not build.status.active)
        self.list.show_rows([self._row(build) for build in builds])
        self.list.setVisible(bool(builds))
        self.empty.setVisible(not builds)
        if self.isVisible() and any(build.status.active for build in builds):
            self._poll_timer.start()

    def _row(self, build: Build) -> Row:
        word, glyph, tone = _STATUS_LABELS[build.status]
        output = RowAction("Output", partial(self._show_output, build.run_id))
        stop = RowAction("Stop", partial(self._actions.send, StopBuild(build.run_id)))
        return Row(
            build.run_id,
            _title(build),
            glyph=glyph,
            tone=tone,
            status=word,
            lines=(_facts(build), build.message or one_line(build.last_line) or "No output"),
            actions=(output, stop) if build.status.active else (output,),
            open=output.run,
        )

    def _show_output(self, run_id: str) -> None:
        async def show() -> None:
            report = await self._bridge.query(AwaitBuild(run_id))
            OutputSheet(self.window(), report).open()

        self._bridge.spawn(show())


class OutputSheet(Sheet):
    def __init__(self, parent: QWidget, report: BuildReport) -> None:
        build = report.build
        text = joined(_STATUS_LABELS[build.status].word, _facts(build), build.message)
        super().__init__(parent, short_name(_title(build)), text, WIDE_SHEET)
        self.output = TextBox("Output", report.output, LIST_HEIGHT)
        self.output.moveCursor(QTextCursor.MoveOperation.End)
        self.body.addWidget(self.output)
        self.offer_close(CopyButton("Copy output", lambda: report.output))


def _title(build: Build) -> str:
    return joined(on_branch(build.repo, build.branch), build.command)


def _facts(build: Build) -> str:
    return joined(
        moment(build.created_at),
        build.client and short_name(build.client),
        duration(build.seconds) if build.seconds else None,
        f"exit code {build.exit_code}" if build.exit_code else None,
    )
