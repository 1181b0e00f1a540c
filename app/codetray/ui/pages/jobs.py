"""The job queues, and the filters over them."""

from PySide6.QtWidgets import QWidget

from codetray.contract.jobs import MAX_RUNNING_JOBS, Job
from codetray.ui import wording
from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import EmptyState, WindowPage
from codetray.ui.kit.controls import Button, Dropdown
from codetray.ui.kit.flow import Flow
from codetray.ui.kit.layout import boxed
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row
from codetray.ui.kit.text import joined, unique_labels
from codetray.ui.no_folders import NoFolders
from codetray.ui.pages.job_rows import JobRows
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore

_QUEUES = ("Blocked", "Running", "Paused", "Waiting")
_WORDS = (*_QUEUES, "Completed", "Failed", "Cancelled")


class JobsPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        self.pause_button = Button("Pause indexing", actions.toggle_pause)
        about = f"Indexing runs in the background, up to {MAX_RUNNING_JOBS} jobs at a time."
        super().__init__("Jobs", "jobs", about, self.pause_button)
        self._store = store
        self._rows = JobRows(self, bridge, store, actions)
        self._finished_rows: dict[str, Row] = {}  # They never change, and there may be thousands.
        self.status = Dropdown("Filter by status", {"": "Any status"} | {word: word for word in _WORDS})
        self.repository = Dropdown("Filter by repository", {})
        self.project = Dropdown("Filter by project", {})
        self._filters = boxed(Flow(self.status, self.repository, self.project, QWidget()))
        self.list = RowList("Jobs")
        self.empty = NoFolders("No jobs yet", actions)
        self.no_match = EmptyState(
            "jobs", "No jobs match", "The filters hide them all.", Button("Clear filters", self.clear_filters)
        )
        self.body.addWidget(self._filters)
        for filling in (self.list, self.empty, self.no_match):
            self.body.addWidget(filling, 1)

        for choice in (self.status, self.repository, self.project):
            choice.currentIndexChanged.connect(self._regroup)
        store.jobs_regrouped.connect(self._regroup)
        store.job_changed.connect(lambda job: self.list.row_model.replace(self._row(job)))
        self._regroup()

    def clear_filters(self) -> None:
        for choice in (self.status, self.repository, self.project):
            choice.choose("")

    def _regroup(self) -> None:
        jobs = self._store.jobs
        self._finished_rows = {key: row for key, row in self._finished_rows.items() if key in jobs}
        self._offer_filters()
        rows = []
        for name, queue in self._queues().items():
            if queue:
                rows.append(Row(name, joined(name, f"{len(queue):,}"), heading=True))
                rows.extend(map(self._row, queue))
        self.list.show_rows(rows)
        self.list.setVisible(bool(rows))
        self._filters.setVisible(bool(jobs))
        self.empty.setVisible(not jobs)
        self.no_match.setVisible(bool(jobs) and not rows)
        self.pause_button.relabel("Resume indexing" if self._store.paused else "Pause indexing")

    def _offer_filters(self) -> None:
        jobs = self._store.jobs.values()
        names = sorted({job.repo_path: job.repo_name for job in jobs}.items(), key=lambda pair: pair[::-1])
        projects = sorted({job.project_id for job in jobs})
        self.repository.offer({"": "All repositories"} | unique_labels(dict(names)))
        self.project.offer({"": "All projects"} | {project: project for project in projects})
        self.project.setVisible(len(projects) > 1)

    def _queues(self) -> dict[str, list[Job]]:
        status, path, project = self.status.value, self.repository.value, self.project.value
        queues: dict[str, list[Job]] = {name: [] for name in (*_QUEUES, "Finished")}
        for job in sorted(self._store.jobs.values(), key=lambda job: job.created_at):
            word = wording.status_label(job, all_paused=self._store.paused).word
            if status in ("", word) and path in ("", job.repo_path) and project in ("", job.project_id):
                queues[word if job.status.active else "Finished"].append(job)
        queues["Finished"].sort(key=wording.ended_at, reverse=True)
        return queues

    def _row(self, job: Job) -> Row:
        if row := self._finished_rows.get(job.job_id):
            return row
        row = self._rows.row(job)
        if not job.status.active:
            self._finished_rows[job.job_id] = row
        return row
