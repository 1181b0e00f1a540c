import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from codetray.contract.jobs import (
    CancelJob,
    JobChanged,
    JobsForgotten,
    ListJobs,
    Phase,
    StartIndexing,
    Status,
)
from codetray.ui import wording
from codetray.ui.kit.controls import Button
from codetray.ui.state import store
from codetray.ui.state.rates import JobRates
from tests.support.repos import write
from tests.ui.driver import AUTH, a_job


def test_a_job_shows_live_progress_in_the_window_and_the_tray(ui, gate, slow_repo):
    gate.hold("embedding")
    ui.window.turn_to(ui.window.jobs)
    assert ui.window.jobs.empty.isVisible()
    job_id = ui.start(slow_repo("shop", files=20))

    ui.until(lambda: ui.job_row(job_id).lines[0].startswith("Step 3"))
    first = ui.job_row(job_id).progress
    gate.allow(8)  # The ninth batch would end the job.
    ui.until(lambda: ui.job_row(job_id).progress > first)

    row = ui.job_row(job_id)
    assert ui.queues() == {"Running": ["shop"]}
    assert not ui.window.jobs.empty.isVisible()
    assert row.status.startswith(f"{row.progress}%")
    assert row.lines == ("Step 3 of 3 · Preparing search by meaning",)
    assert ui.window.repositories.list.rows[0].status.startswith("Indexing")
    ui.until(lambda: ui.menu()[1].startswith(f"shop · {ui.job_row(job_id).progress}%"))
    assert ui.menu()[0].startswith("Indexing · 1 job")


def test_jobs_beyond_three_wait_in_order(ui, gate, slow_repo, make_repo):
    gate.hold("parsing")
    paths = [*map(slow_repo, "abc"), make_repo(AUTH, "d"), make_repo(AUTH, "e")]
    job_ids = [ui.start(path) for path in paths]
    ui.until(lambda: len(ui.queues().get("Running", ())) == 3)

    assert ui.queues() == {"Running": ["a", "b", "c"], "Waiting": ["d", "e"]}
    assert "2 jobs waiting" in ui.menu()

    ui.service.command(CancelJob(job_ids[0], confirmed=True))
    ui.until(lambda: "a" in ui.queues().get("Finished", ()) and ui.job_row(job_ids[3]).status != "Waiting")


def test_earlier_jobs_are_loaded_page_by_page(ui, launch, make_repo, monkeypatch):
    for name in "abc":
        ui.index(make_repo(AUTH, name))
    ui.desktop.close()
    monkeypatch.setattr(store, "MAX_JOBS_PER_PAGE", 2)

    later = launch()

    later.until(lambda: later.queues() == {"Finished": ["c", "b", "a"]})
    assert [request.offset for request in later.sent(ListJobs)] == [0, 2]


def test_only_an_explicit_confirmation_cancels(ui, gate, slow_repo, qtbot):
    gate.hold("embedding")
    job_id = ui.start(slow_repo("shop"))
    ui.until(lambda: ui.job_row(job_id).progress)

    def ask():
        ui.click_in_row(ui.window.jobs.list, ui.job_row(job_id), "Cancel…")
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
    assert len(ui.sent(CancelJob)) == 1
    ui.repository_row("Partly indexed")


@pytest.mark.parametrize("way", ["delete key", "row menu"])
def test_the_question_opens_by_keyboard_and_closes_when_the_job_ends(ui, gate, slow_repo, qtbot, way):
    gate.hold("parsing")
    job_id = ui.start(slow_repo("shop"))
    jobs = ui.window.jobs.list
    qtbot.keyClick(jobs, Qt.Key.Key_Down)
    if way == "delete key":
        qtbot.keyClick(jobs, Qt.Key.Key_Delete)
    else:
        qtbot.keyClick(jobs, Qt.Key.Key_Return)
        qtbot.keyClick(jobs.findChild(QMenu), Qt.Key.Key_Down)
        qtbot.keyClick(jobs.findChild(QMenu), Qt.Key.Key_Return)
    assert "shop" in ui.until(ui.dialog).title.text()

    ui.service.command(CancelJob(job_id, confirmed=True))

    ui.until(lambda: ui.job_row(job_id).status == "Cancelled")
    assert ui.dialog() is None


def test_a_blocked_job_gives_its_cause_and_late_progress_cannot_revive_it(ui):
    blocked = a_job(1, Status.BLOCKED, error_message="The model cannot be downloaded")

    ui.service.emit(JobChanged(blocked))

    assert ui.until(lambda: ui.job_row(blocked.job_id)).note == "The model cannot be downloaded"
    assert ui.queues() == {"Blocked": ["shop"]}
    ui.tray_says("Needs attention · 1 job blocked", "shop · blocked")

    for job in (
        a_job(1, Status.CANCELLED),
        a_job(1, Status.RUNNING),
        a_job(2, Status.PENDING, repo_name="next"),
    ):
        ui.service.emit(JobChanged(job))

    ui.until(lambda: "Waiting" in ui.queues())
    assert ui.queues() == {"Waiting": ["next"], "Finished": ["shop"]}


def test_a_pause_reads_as_one_everywhere_and_needs_no_attention(ui, gate, slow_repo):
    gate.hold("embedding")
    job_id = ui.start(slow_repo("shop"))
    ui.until(lambda: ui.job_row(job_id).progress)

    ui.choose("Pause indexing")

    ui.tray_says("Paused · 1 job waiting", "shop · paused")
    assert ui.queues() == {"Paused": ["shop"]}
    assert (ui.job_row(job_id).status, ui.job_row(job_id).note) == ("Paused", "")
    assert ui.repository_row("Paused").note == ""
    assert ui.window.settings.paused.isChecked()
    assert ui.window.jobs.pause_button.text() == "Resume indexing"

    ui.click(ui.window.jobs.pause_button)

    ui.until(lambda: "Running" in ui.queues())
    assert ui.notifications == []


def test_filters_narrow_a_thousand_jobs_and_old_ones_are_forgotten(ui):
    ui.window.turn_to(page := ui.window.jobs)
    jobs = [
        a_job(
            number,
            Status.CANCELLED if number % 2 else Status.COMPLETED,
            repo_path=f"/code/{number % 5}",
            repo_name=f"repo{number % 5}",
            project_id="work" if number < 100 else "default",
        )
        for number in range(1000)
    ]
    ui.announce(*jobs)
    ui.until(lambda: len(page.list.rows) == 1001)

    for choice, text, left in ((page.status, "Cancelled", 500), (page.repository, "repo3", 100)):
        choice.setCurrentText(text)
        assert len(ui.queues()["Finished"]) == left
    page.project.setCurrentText("work")
    assert ui.queues() == {"Finished": ["repo3 · work"] * 10}

    page.status.setCurrentText("Failed")
    assert page.no_match.isVisible()
    ui.click(page.no_match.findChild(Button))
    assert len(page.list.rows) == 1001

    ui.service.emit(JobsForgotten(tuple(job.job_id for job in jobs[1:])))
    ui.until(lambda: ui.queues() == {"Finished": ["repo0 · work"]})


def test_details_give_skipped_files_with_reasons_and_events(ui, make_repo):
    job_id = ui.index(make_repo(AUTH | {"blob.py": b"\0\1\2"}, "shop"))

    ui.click_in_row(ui.window.jobs.list, ui.job_row(job_id), "Details")

    details = ui.dialog()
    assert "2 files indexed · 1 skipped" in details.text.text()
    assert [(row.title, row.status) for row in details.skipped.rows] == [("blob.py", "binary")]
    assert "2 files indexed" in ui.until(lambda: details.events.rows)[-1].title
    assert not details.retry_button.isVisible()


def test_retry_starts_the_same_work_again(ui, tmp_path):
    path = write(tmp_path / "shop", AUTH)
    failed = a_job(1, Status.FAILED, repo_path=str(path), repo_name="Shop", error_message="The disk is full")
    ui.announce(failed)
    row = ui.until(lambda: ui.job_row(failed.job_id))
    assert row.note == "The disk is full"

    ui.click_in_row(ui.window.jobs.list, row, "Retry")

    ui.until(lambda: "Completed" in {row.status for row in ui.window.jobs.list.rows})
    assert ui.sent(StartIndexing) == [StartIndexing(str(path), "Shop", "default")]


def test_the_rate_is_given_only_while_files_are_read():
    rates = JobRates()

    def after(seconds, **fields):
        rates.note(job := a_job(**fields), seconds)
        return rates.of(job)

    assert after(0, phase=Phase.PARSING) is None
    assert after(2, phase=Phase.PARSING, files_indexed=150, files_reused=50) == "100 files/s"
    assert after(3, phase=Phase.EMBEDDING, chunks_embedded=10) is None
    assert after(5, phase=Phase.EMBEDDING, chunks_embedded=70) is None
    assert after(6, status=Status.BLOCKED) is None


def test_one_file_a_second_is_singular():
    rates = JobRates()
    for seconds in (0, 2):
        rates.note(job := a_job(phase=Phase.PARSING, files_indexed=seconds), seconds)
    assert rates.of(job) == "1 file/s"


def test_a_service_that_is_down_is_not_taken_for_a_download():
    cause = "The embedding service at http://localhost:11434/v1 is not available: it refused the connection"
    job = a_job(status=Status.BLOCKED, error_type="MODEL_UNAVAILABLE", error_message=cause)
    assert wording.error_text(job).startswith("It is waiting for the model that searches by meaning.")
