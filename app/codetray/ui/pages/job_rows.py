"""A job as a row, on the Jobs page and on the Home page."""

from functools import partial

from PySide6.QtWidgets import QWidget

from codetray.contract.arguments import DEFAULT_PROJECT
from codetray.contract.jobs import ON_BATTERY, Job, Phase, Status
from codetray.contract.phrases import duration, on_branch
from codetray.ui import wording
from codetray.ui.actions import Actions
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, moment, short_path
from codetray.ui.pages.job_details import RETRIABLE, JobDetails
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore
from codetray.ui.state.summary import is_paused

_SHORT_BRANCH = 16
_PHASES = {
    Phase.QUEUED: "Starting",
    Phase.SCANNING: "Step 1 of 3",
    Phase.PARSING: "Step 2 of 3",
    Phase.EMBEDDING: "Step 3 of 3",
    Phase.DONE: "Finishing",
}


class JobRows:
    """Makes the rows of jobs. Their dialogs open over the window of `page`."""

    def __init__(self, page: QWidget, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        self._page, self._bridge, self._store, self._actions = page, bridge, store, actions

    def row(self, job: Job) -> Row:
        word, glyph, tone = wording.status_label(job, all_paused=self._store.paused)
        details = partial(self._show_details, job.job_id)
        actions = [RowAction("Details", details)]
        if job.status.active:
            actions.append(RowAction("Cancel…", partial(self._actions.cancel, job.job_id), destructive=True))
        elif job.status in RETRIABLE:
            actions.insert(0, RowAction("Retry", partial(self._actions.retry, job)))
        return Row(
            job.job_id,
            joined(
                on_branch(job.repo_name, job.ref and job.branch),
                None if job.project_id == DEFAULT_PROJECT else job.project_id,
            ),
            glyph=glyph,
            tone=tone,
            status=wording.progress(job) if job.status is Status.RUNNING else word,
            lines=(self._detail(job), *_long_branch(job)),
            progress=job.progress_percentage if job.status in (Status.RUNNING, Status.BLOCKED) else None,
            note=wording.error_text(job),
            actions=tuple(actions),
            open=details,
        )

    def _detail(self, job: Job) -> str:
        searchable = "Already searchable by keyword" if job.searchable else None
        match job.status:
            case Status.RUNNING:
                doing = wording.plain(job.progress_message)
                return joined(_PHASES[job.phase], doing, self._store.rates.of(job))
            case Status.BLOCKED if job.error_type == ON_BATTERY:
                return joined("Goes on when you plug in", searchable)
            case Status.BLOCKED:
                goes_on = "Goes on when you resume" if is_paused(job) else "Goes on by itself once it can"
                return joined(goes_on, searchable)
            case Status.PENDING:
                return searchable or short_path(job.repo_path)
        took = f"took {duration(wording.seconds_taken(job))}" if job.started_at else None
        return joined(moment(wording.ended_at(job)), wording.outcome(job), took)

    def _show_details(self, job_id: str) -> None:
        if job := self._store.jobs.get(job_id):
            details = JobDetails(self._page.window(), job, self._bridge, self._actions)
            self._store.job_changed.connect(details.follow)
            details.open()


def _long_branch(job: Job) -> list[str]:
    """Return a line for a branch's name, if the row's title may have no room for it."""
    return [job.branch] if job.ref and job.branch and len(job.branch) > _SHORT_BRANCH else []
