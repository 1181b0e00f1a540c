"""The job queues, and the filters over them."""

from functools import partial

from codetray.contract.arguments import DEFAULT_PROJECT
from codetray.contract.jobs import MAX_RUNNING_JOBS, Job, Phase, Status
from codetray.contract.phrases import duration, on_branch
from codetray.ui import wording
from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import EmptyState, WindowPage
from codetray.ui.kit.controls import Button, Dropdown
from codetray.ui.kit.layout import STRETCH, across, boxed
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, moment, short_path, unique_labels
from codetray.ui.pages.job_details import RETRIABLE, JobDetails
from codetray.ui.pages.no_folders import NoFolders
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore
from codetray.ui.state.summary import is_paused

_QUEUES = ("Blocked", "Running", "Paused", "Waiting")
_WORDS = (*_QUEUES, "Completed", "Failed", "Cancelled")
_PHASES = {
    Phase.QUEUED: "Starting",
    Phase.SCANNING: "Step 1 of 3",
    Phase.PARSING: "Step 2 of 3",
    Phase.EMBEDDING: "Step 3 of 3",
    Phase.DONE: "Finishing",
}


class JobsPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        self.pause_button = Button("Pause indexing", actions.toggle_pause)
        about = f"Indexing runs in the background, up to {MAX_RUNNING_JOBS} jobs at a time."
        super().__init__("Jobs", "jobs", about, self.pause_button)
        self._bridge, self._store, self._actions = bridge, store, actions
        self._finished_rows: dict[str, Row] = {}  # They never change, and there may be thousands.
        self.status = Dropdown("Filter by status", {"": "Any status"} | {word: word for word in _WORDS})
        self.repository = Dropdown("Filter by repository", {})
        self.project = Dropdown("Filter by project", {})
        self._filters = boxed(across(self.status, self.repository, self.project, STRETCH))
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
        word, glyph, tone = wording.status_label(job, all_paused=self._store.paused)
        details = partial(self._show_details, job.job_id)
        actions = [RowAction("Details", details)]
        if job.status.active:
            actions.append(RowAction("Cancel…", partial(self._actions.cancel, job.job_id), destructive=True))
        elif job.status in RETRIABLE:
            actions.insert(0, RowAction("Retry", partial(self._actions.retry, job)))
        row = Row(
            job.job_id,
            joined(
                on_branch(job.repo_name, job.ref and job.branch),
                None if job.project_id == DEFAULT_PROJECT else job.project_id,
            ),
            glyph=glyph,
            tone=tone,
            status=wording.progress(job) if job.status is Status.RUNNING else word,
            lines=(self._detail(job),),
            progress=job.progress_percentage if job.status in (Status.RUNNING, Status.BLOCKED) else None,
            note=wording.error_text(job),
            actions=tuple(actions),
            open=details,
        )
        if not job.status.active:
            self._finished_rows[job.job_id] = row
        return row

    def _detail(self, job: Job) -> str:
        match job.status:
            case Status.RUNNING:
                return joined(_PHASES[job.phase], job.progress_message, self._store.rates.of(job))
            case Status.BLOCKED:
                goes_on = "Goes on when you resume" if is_paused(job) else "Goes on by itself once it can"
                return joined(goes_on, "Already searchable by keyword" if job.searchable else None)
            case Status.PENDING:
                return "Already searchable by keyword" if job.searchable else short_path(job.repo_path)
        took = f"took {duration(wording.seconds_taken(job))}" if job.started_at else None
        return joined(moment(wording.ended_at(job)), wording.outcome(job), took)

    def _show_details(self, job_id: str) -> None:
        if job := self._store.jobs.get(job_id):
            details = JobDetails(self.window(), job, self._bridge, self._actions)
            self._store.job_changed.connect(details.follow)
            details.open()
