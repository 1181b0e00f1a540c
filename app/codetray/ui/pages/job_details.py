"""A dialog about one job: its counts, what it left out and why, and what happened when."""

from PySide6.QtWidgets import QWidget

from codetray.contract.arguments import DEFAULT_PROJECT
from codetray.contract.jobs import GetJobHistory, Job, Status
from codetray.ui import wording
from codetray.ui.actions import Actions
from codetray.ui.dialogs import LIST_HEIGHT, WIDE_SHEET, Sheet
from codetray.ui.kit.blocks import Notice
from codetray.ui.kit.controls import Button, Tabs
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row
from codetray.ui.kit.text import joined, moment, short_name, short_path
from codetray.ui.kit.theme import Tone
from codetray.ui.pages.lists import skipped_rows
from codetray.ui.state.bridge import Bridge, LatestTask
from codetray.ui.state.summary import is_paused

RETRIABLE = (Status.FAILED, Status.CANCELLED)


class JobDetails(Sheet):
    def __init__(self, parent: QWidget, job: Job, bridge: Bridge, actions: Actions) -> None:
        super().__init__(parent, short_name(job.repo_name), "", WIDE_SHEET)
        self._job, self._bridge, self._actions = job, bridge, actions
        self._loading = LatestTask(bridge)
        self.error = Notice(Tone.WARNING)
        self.events = RowList("Events", dense=True)
        self.skipped = RowList("Skipped files", dense=True)
        self.tabs = Tabs("Job details", {"Skipped files": self.skipped, "Events": self.events})
        self.tabs.setFixedHeight(LIST_HEIGHT)
        self.retry_button = Button("Retry", self._retry)
        self.body.addWidget(self.error)
        self.body.addSpacing(4)
        self.body.addWidget(self.tabs)
        self.offer_close(self.retry_button)
        if not (job.skipped or job.cut_by_lines):
            self.tabs.turn_to(self.events)
        self.finished.connect(lambda: self._loading.cancel())
        self._show(job)
        self._loading.run(self._load_events())

    def follow(self, job: Job) -> None:
        if job.job_id != self._job.job_id or not self.isVisible():
            return
        if (job.status, job.phase) != (self._job.status, self._job.phase):
            self._loading.run(self._load_events())
        self._show(job)

    def _show(self, job: Job) -> None:
        self._job = job
        self.error.say(None if is_paused(job) else job.error_message)
        self.retry_button.setVisible(job.status in RETRIABLE)
        self.skipped.show_rows(_left_out(job))
        progress = wording.progress(job) if job.status.active else moment(wording.ended_at(job))
        branch = f"branch {job.branch}" if job.branch else None
        project = None if job.project_id == DEFAULT_PROJECT else f"project {job.project_id}"
        lines = (
            joined(wording.status_label(job).word, progress),
            wording.outcome(job),
            joined(short_path(job.repo_path), branch, project),
        )
        self.say("\n".join(lines))

    async def _load_events(self) -> None:
        history = await self._bridge.query(GetJobHistory(self._job.job_id))
        self.events.show_rows(
            [
                Row(str(number), wording.plain(event.message), status=moment(event.at, seconds=True))
                for number, event in enumerate(history.events)
            ]
        )

    def _retry(self) -> None:
        self.accept()
        self._actions.retry(self._job)


def _left_out(job: Job) -> list[Row]:
    rows = skipped_rows(job.skipped)
    if job.files_skipped > len(job.skipped):
        first = f"The first {len(job.skipped)} of {job.files_skipped:,}. Repositories lists them all."
        rows.insert(0, Row("first", first, heading=True))
    if job.cut_by_lines:
        rows.append(Row("cut", "Indexed as plain lines, because they could not be parsed", heading=True))
        rows.extend(skipped_rows(job.cut_by_lines))
    return rows or [Row("none", "No file was skipped.", heading=True)]
