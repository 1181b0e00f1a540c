import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from codetray.contract.jobs import CancelJob, JobChanged, ListJobs, Status
from codetray.ui import store
from tests.ui.driver import AUTH, Tapped, a_job


def test_a_job_shows_live_progress_in_the_window_and_the_tray(ui, slow_repo):
    assert ui.window.jobs.empty.isVisible()
    job_id = ui.start(slow_repo("shop"))

    first = ui.until(lambda: ui.job_row(job_id).progress)
    ui.until(lambda: ui.job_row(job_id).progress > first)

    row = ui.job_row(job_id)
    assert ui.queues() == {"Running": ["shop"]}
    assert not ui.window.jobs.empty.isVisible()
    assert row.status.startswith(f"{row.progress}%")
    assert ui.desktop.store.jobs[job_id].progress_message in row.text
    assert ui.menu()[1].startswith(f"shop · {row.progress}%")
    assert ui.tray.icon.toolTip() == f"Codetray: Indexing · 1 job, {row.progress}% done"


def test_jobs_beyond_three_wait_in_order(ui, slow_repo, make_repo):
    paths = [*map(slow_repo, "abc"), make_repo(AUTH, "d"), make_repo(AUTH, "e")]
    job_ids = [ui.start(path) for path in paths]
    ui.until(lambda: len(ui.queues().get("Running", ())) == 3)

    assert ui.queues() == {"Running": ["a", "b", "c"], "Waiting": ["d", "e"]}
    assert "2 jobs waiting" in ui.menu()

    ui.service.command(CancelJob(job_ids[0], confirmed=True))
    ui.until(lambda: "a" in ui.queues().get("Finished", ()) and ui.job_row(job_ids[3]).status != "Waiting")


def test_earlier_jobs_are_loaded_page_by_page(ui, host, launch, make_repo, monkeypatch):
    for name in "abc":
        ui.index(make_repo(AUTH, name))
    ui.desktop.close()
    monkeypatch.setattr(store, "MAX_JOBS_PER_PAGE", 2)
    service = Tapped(host.service)

    later = launch(service)

    later.until(lambda: later.queues() == {"Finished": ["c", "b", "a"]})
    assert [request.offset for request in service.requests if isinstance(request, ListJobs)] == [0, 2]


def test_only_an_explicit_confirmation_cancels(host, launch, slow_repo, qtbot):
    ui = launch(Tapped(host.service))
    job_id = ui.start(slow_repo("shop"))
    ui.until(lambda: ui.job_row(job_id).progress)

    def ask():
        ui.click_in_row(ui.window.jobs, ui.job_row(job_id), "Cancel…")
        return ui.until(ui.dialog)

    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
        for button in ("keep_button", "confirm_button"):
            question = ask()
            assert "shop" in question.title.text()
            assert "% done" in question.text.text()
            getattr(question, button).setFocus()
            with qtbot.assertNotEmitted(question.confirmed):
                qtbot.keyPress(getattr(question, button), key)
            assert ui.dialog() is None
    assert ui.status(job_id) is Status.RUNNING

    qtbot.keyClick(ask().confirm_button, Qt.Key.Key_Space)

    ui.until(lambda: ui.job_row(job_id).status == "Cancelled")
    assert sum(isinstance(request, CancelJob) for request in ui.service.requests) == 1
    ui.until(lambda: ui.window.repositories.list.rows[0].status == "Partly indexed")


@pytest.mark.parametrize("way", ["delete key", "row menu"])
def test_the_question_opens_by_keyboard_and_closes_when_the_job_ends(ui, slow_repo, qtbot, way):
    job_id = ui.start(slow_repo("shop"))
    jobs = ui.window.jobs.list
    qtbot.keyClick(jobs, Qt.Key.Key_Down)
    if way == "delete key":
        qtbot.keyClick(jobs, Qt.Key.Key_Delete)
    else:
        qtbot.keyClick(jobs, Qt.Key.Key_Return)
        qtbot.keyClick(jobs.findChild(QMenu), Qt.Key.Key_Return)
    assert "shop" in ui.until(ui.dialog).title.text()

    ui.service.command(CancelJob(job_id, confirmed=True))

    ui.until(lambda: ui.job_row(job_id).status == "Cancelled")
    assert ui.dialog() is None


def test_a_blocked_job_gives_its_cause_and_late_progress_cannot_revive_it(host, launch):
    ui = launch(Tapped(host.service))
    blocked = a_job(1, Status.BLOCKED, error_message="The model cannot be downloaded")

    ui.service.emit(JobChanged(blocked))

    assert ui.until(lambda: ui.job_row(blocked.job_id)).note == "The model cannot be downloaded"
    assert ui.queues() == {"Running": ["shop"]}
    assert ui.menu()[:2] == ["Needs attention · 1 job blocked", "shop · blocked"]

    for job in (
        a_job(1, Status.CANCELLED),
        a_job(1, Status.RUNNING),
        a_job(2, Status.PENDING, repo_name="next"),
    ):
        ui.service.emit(JobChanged(job))

    ui.until(lambda: "Waiting" in ui.queues())
    assert ui.queues() == {"Waiting": ["next"], "Finished": ["shop"]}
