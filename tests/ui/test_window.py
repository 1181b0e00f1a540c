import re

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QPalette, QTextDocumentFragment
from PySide6.QtWidgets import (
    QLabel,
    QSpinBox,
    QWidget,
)

from codetray.contract.host import Quit, ShowWindow, WindowRequested
from codetray.contract.jobs import JobChanged, Status
from codetray.contract.settings import RememberWindow, WindowSize
from codetray.system.installation import APP_ID
from codetray.ui import dialogs
from codetray.ui.kit import theme
from codetray.ui.kit.controls import Button, Dropdown
from codetray.ui.kit.row_list import RowList
from project import app_settings
from tests.support.systems import WINDOWS
from tests.ui.driver import a_job


def test_without_a_tray_closing_asks(ui, qtbot):

    ui.window.close()
    qtbot.keyPress(ui.dialog(), Qt.Key.Key_Escape)
    assert ui.window.isVisible()

    ui.window.close()
    ui.click(ui.dialog().keep_button)
    assert not ui.window.isVisible()

    ui.service.command(ShowWindow())
    ui.until(ui.window.isVisible)
    assert Quit() not in ui.service.requests

    ui.window.close()
    ui.click(ui.dialog().confirm_button)
    ui.until(lambda: Quit() in ui.service.requests)


def test_quitting_with_jobs_says_that_they_resume(ui):
    ui.announce(a_job(1), a_job(2, Status.PENDING))

    ui.click(ui.window.sidebar.quit_button)
    assert "2 unfinished jobs will resume" in ui.dialog().text.text()
    ui.click(ui.dialog().keep_button)

    ui.window.hide()
    ui.choose("Quit Codetray")
    assert ui.sent(Quit) == []
    ui.click(ui.dialog().confirm_button)
    assert ui.until(lambda: ui.sent(Quit)) == [Quit()]


def test_the_system_quits_through_the_host_without_a_question(ui, qapp):
    ui.announce(a_job())

    qapp.sendEvent(qapp, QEvent(QEvent.Type.Quit))

    ui.until(lambda: ui.sent(Quit))
    assert ui.dialog() is None


def test_a_closed_desktop_stays_closed(ui, qapp):
    ui.window.close()
    ui.service.emit(WindowRequested())

    ui.desktop.close()
    qapp.processEvents()

    assert not ui.service.listeners
    assert not any(widget.isVisible() for widget in qapp.topLevelWidgets())


def test_markup_stays_text(ui, make_repo):
    name, code = "<b>R&D", "<h1>marker</h1> &amp;"
    # Windows has no such names on its disks, but the user can give a repository one.
    folder = make_repo({"page.txt": code}) if WINDOWS else make_repo({"<i>page.txt": code}, name)
    ui.index(folder, name)
    ui.window.turn_to(ui.window.search)
    ui.window.search.search_panel.box.setText("marker")
    ui.until(lambda: ui.window.search.search_panel.preview.code.toPlainText() == code)
    job = a_job(repo_name=name)
    ui.service.emit(JobChanged(job))
    ui.click_in_row(ui.window.jobs.list, ui.until(lambda: ui.job_row(job.job_id)), "Cancel…")

    assert name in ui.dialog().title.text()
    assert {label.textFormat() for label in ui.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    ui.until(lambda: "<b>R&&D · 0%" in ui.menu())
    tooltip = ui.window.repositories.list.row_model.index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tooltip).toPlainText().startswith(name)
    assert name not in ui.menu()[0]


def test_the_look_follows_the_system_palette(loop, qapp, qtbot):
    before = qapp.palette()
    assert theme.LIGHT.page in qapp.styleSheet()
    try:
        qapp.setPalette(QPalette(QColor("#202020")))
        qtbot.waitUntil(lambda: theme.DARK.page in qapp.styleSheet())
    finally:
        qapp.setPalette(before)
    qtbot.waitUntil(lambda: theme.LIGHT.page in qapp.styleSheet())


@pytest.mark.parametrize(
    ("typed", "key", "answer"),
    [("", Qt.Key.Key_Return, 27616), ("4000", Qt.Key.Key_Return, 4000), ("", Qt.Key.Key_Escape, None)],
)
def test_asking_for_a_port(qapp, qtbot, typed, key, answer):
    def reply():
        port = qapp.activeModalWidget().findChild(QSpinBox)
        qtbot.keyClicks(port, typed)
        qtbot.keyClick(port, key)

    QTimer.singleShot(0, reply)
    assert dialogs.ask_for_port("Port 27615 is taken.", 27616) == answer


def test_a_fatal_error_is_shown(qapp):
    shown = []

    def read():
        shown.append(qapp.activeModalWidget().text.text())
        qapp.activeModalWidget().accept()

    QTimer.singleShot(0, read)
    dialogs.show_fatal_error("The <data> folder is read-only.")
    assert shown == ["The <data> folder is read-only."]


def test_an_error_stays_with_its_page(ui, tmp_path):
    ui.window.turn_to(ui.window.repositories)
    ui.drop((tmp_path / "nowhere").as_uri())
    ui.until(ui.window.error.isVisible)

    ui.window.turn_to(ui.window.search)
    assert not ui.window.error.isVisible()
    ui.window.turn_to(ui.window.repositories)
    assert "does not exist" in ui.window.error.label.text()

    ui.click(ui.window.error.findChild(Button))
    ui.window.turn_to(ui.window.search)
    ui.window.turn_to(ui.window.repositories)
    assert not ui.window.error.isVisible()


def test_its_size_is_remembered(ui, launch):
    ui.window.resize(880, 590)
    ui.until(lambda: ui.settings().window == WindowSize(880, 590))
    ui.desktop.close()
    ui.service.command(RememberWindow(WindowSize(99_999, 590)))

    window = launch().window

    assert (window.width(), window.height()) == (max(window.screen().availableSize().width(), 860), 590)


def test_the_main_pages_use_plain_words(ui, gate, slow_repo):
    gate.hold("embedding")
    job_id = ui.start(slow_repo())
    ui.until(lambda: "vectors" in ui.desktop.store.jobs[job_id].progress_message)
    ui.window.present_search()
    ui.window.search.search_panel.box.setText("anything")
    ui.until(ui.window.search.search_panel.notice.isVisible)
    ui.desktop.actions.cancel(job_id)
    shown = [ui.dialog().text.text(), *ui.menu()]
    ui.dialog().reject()

    for page in ui.window.pages:
        ui.window.turn_to(page)
        widgets = [one for one in ui.window.findChildren(QWidget) if one.isVisible()]
        shown += [one.text() for one in widgets if isinstance(one, QLabel | Button)]
        shown += [one.currentText() for one in widgets if isinstance(one, Dropdown)]
        shown += [row.text for one in widgets if isinstance(one, RowList) for row in one.rows]

    assert [text for text in shown if re.search("(?i)vector|chunk|chroma|onnx|project|worktree", text)] == []


def test_its_app_id_names_the_menu_entry_of_every_package(loop, qapp):
    assert qapp.desktopFileName() == APP_ID == app_settings("linux")["identifier"]
