import pytest
from PySide6.QtGui import QGuiApplication

from codetray.contract.host import GetEndpoint, Quit, QuitRequested
from codetray.contract.jobs import Status
from codetray.contract.repos import Freshness, IndexState, Repository
from codetray.ui import icons, tray
from codetray.ui.summary import State, summarize
from tests.ui.driver import Tapped, a_job


def test_the_menu_does_what_it_says(ui):
    events = []
    ui.service.subscribe(events.append)
    assert ui.menu()[0] == "Ready · No folders yet"

    ui.window.hide()
    ui.choose("Open Codetray")
    assert ui.window.isVisible()

    ui.choose("Copy endpoint")
    assert QGuiApplication.clipboard().text() == ui.service.query(GetEndpoint()).url

    ui.choose("Add folder…")
    assert ui.dialog().windowTitle() == "Add a folder to Codetray"
    ui.dialog().reject()

    ui.choose("Quit Codetray")
    ui.until(lambda: QuitRequested() in events)


@pytest.mark.qt_log_ignore("systemTrayWindowChanged", extend=True)  # Offscreen has no real tray.
def test_with_a_tray_closing_hides_and_a_late_tray_is_found(host, launch, monkeypatch):
    monkeypatch.setattr(tray, "LOOK_AGAIN_MS", 10)
    ui = launch(Tapped(host.service))
    assert not ui.tray.icon.isVisible()

    monkeypatch.setattr(tray, "available", lambda: True)
    ui.until(ui.tray.icon.isVisible)
    ui.window.close()

    assert not ui.window.isVisible()
    assert ui.dialog() is None
    assert Quit() not in ui.service.requests


def test_states_differ_in_shape_and_progress_shows(qapp):
    def picture(state, percentage=0):
        return icons.tray_icon(state, percentage).pixmap(22).toImage()

    outlines = {bytes(picture(state).createAlphaMask().constBits()) for state in State}
    assert len(outlines) == len(State)
    assert picture(State.INDEXING, 20) != picture(State.INDEXING, 70)


@pytest.mark.parametrize(
    ("statuses", "registered", "state"),
    [
        ([Status.COMPLETED, Status.FAILED], True, State.ATTENTION),
        ([Status.FAILED, Status.RUNNING], True, State.INDEXING),
        ([Status.FAILED, Status.COMPLETED], True, State.IDLE),
        ([Status.FAILED], False, State.IDLE),
    ],
)
def test_a_failure_needs_attention_until_it_is_dealt_with(statuses, registered, state):
    jobs = [a_job(number, status) for number, status in enumerate(statuses)]
    shop = Repository("shop", "/code/shop", "default", None, 1, 0, IndexState(Freshness.READY))
    assert summarize(jobs, [shop] if registered else []).state is state
