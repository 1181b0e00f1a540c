"""The job queues: running, waiting and finished."""

from datetime import datetime

from codetray.contract.checks import DEFAULT_PROJECT
from codetray.contract.jobs import MAX_RUNNING_JOBS, Job, Phase, Status
from codetray.contract.phrases import count, duration
from codetray.ui.actions import Actions
from codetray.ui.row_list import RowList
from codetray.ui.rows import Row, RowAction
from codetray.ui.store import Store
from codetray.ui.text import joined
from codetray.ui.theme import Tone
from codetray.ui.widgets import Button, EmptyState, Page

_LOOKS = {
    Status.RUNNING: ("running", Tone.ACCENT),
    Status.BLOCKED: ("warning", Tone.WARNING),
    Status.PENDING: ("waiting", Tone.MUTED),
    Status.COMPLETED: ("done", Tone.GOOD),
    Status.CANCELLED: ("cancelled", Tone.MUTED),
    Status.FAILED: ("failed", Tone.DANGER),
}
_PHASES = {
    Phase.QUEUED: "Starting",
    Phase.SCANNING: "Step 1 of 3",
    Phase.PARSING: "Step 2 of 3",
    Phase.EMBEDDING: "Step 3 of 3",
    Phase.DONE: "Finishing",
}


class JobsPage(Page):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(
            "Jobs", "jobs", f"Indexing runs in the background, up to {MAX_RUNNING_JOBS} jobs at a time."
        )
        self._store, self._actions = store, actions
        self.list = RowList("Jobs")
        self.empty = EmptyState(
            "folder",
            "Add your first folder",
            "Codetray reads the code in it, so that you and your agents can search it.\n"
            "Indexing happens on this computer.",
            Button("Add folder…", actions.add_folder, "primary"),
        )
        self.body.addWidget(self.list, 1)
        self.body.addWidget(self.empty, 1)
        store.jobs_regrouped.connect(self._regroup)
        store.job_changed.connect(self._update)
        self._regroup()

    def _regroup(self) -> None:
        jobs = sorted(self._store.jobs.values(), key=lambda job: job.created_at)
        queues = {
            "Running": [job for job in jobs if job.status in (Status.RUNNING, Status.BLOCKED)],
            "Waiting": [job for job in jobs if job.status is Status.PENDING],
            "Finished": sorted((job for job in jobs if not job.status.active), key=_ended_at, reverse=True),
        }
        rows = []
        for name, queue in queues.items():
            if queue:
                rows.append(Row(name, joined(name, f"{len(queue):,}"), heading=True))
                rows.extend(self._row(job) for job in queue)
        self.list.show_rows(rows)
        self.list.setVisible(bool(rows))
        self.empty.setVisible(not rows)

    def _update(self, job: Job) -> None:
        self.list.row_model.replace(self._row(job))

    def _row(self, job: Job) -> Row:
        glyph, tone = _LOOKS[job.status]
        cancel = RowAction("Cancel…", lambda: self._cancel(job.job_id), destructive=True)
        return Row(
            job.job_id,
            joined(job.repo_name, None if job.project_id == DEFAULT_PROJECT else job.project_id),
            glyph=glyph,
            tone=tone,
            status=_status(job),
            lines=(_detail(job),),
            progress=job.progress_percentage if job.status in (Status.RUNNING, Status.BLOCKED) else None,
            note=(job.error_message or "") if job.status in (Status.BLOCKED, Status.FAILED) else "",
            actions=(cancel,) if job.status.active else (),
        )

    def _cancel(self, job_id: str) -> None:
        job = self._store.jobs[job_id]  # The row may be older than this, if its menu stayed open.
        if job.status.active:
            self._actions.cancel(job)


def _status(job: Job) -> str:
    if job.status is Status.RUNNING:
        left = job.estimated_time_remaining_seconds
        return joined(f"{job.progress_percentage}%", None if left is None else f"about {duration(left)} left")
    return "Waiting" if job.status is Status.PENDING else job.status.capitalize()


def _detail(job: Job) -> str:
    searchable = "Already searchable by keyword" if job.searchable else None
    match job.status:
        case Status.RUNNING:
            return joined(_PHASES[job.phase], job.progress_message, searchable)
        case Status.BLOCKED:
            return joined("Goes on by itself once it can", searchable)
        case Status.PENDING:
            return job.repo_path
    ended = datetime.fromisoformat(_ended_at(job)).astimezone()
    took = (ended - datetime.fromisoformat(job.started_at)).total_seconds() if job.started_at else None
    return joined(
        f"{ended.day} {ended:%b, %H:%M}",
        f"{count(job.files_indexed, 'file')} indexed",
        f"{job.files_reused:,} unchanged" if job.files_reused else None,
        f"{job.files_skipped:,} skipped" if job.files_skipped else None,
        None if took is None else f"took {duration(took)}",
    )


def _ended_at(job: Job) -> str:
    return job.completed_at or job.cancelled_at or job.started_at or job.created_at
