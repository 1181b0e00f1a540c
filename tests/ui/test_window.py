import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QPalette, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QLabel,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from codetray.contract.host import GetEndpoint, Quit, ShowWindow, WindowRequested
from codetray.contract.jobs import JobChanged
from codetray.ui import dialogs, theme
from tests.ui.driver import AUTH, Tapped, a_job

CONTROLS = (QAbstractButton, QAbstractScrollArea, QComboBox, QLineEdit)


def test_without_a_tray_closing_asks(host, launch, qtbot):
    ui = launch(Tapped(host.service))

    ui.window.close()
    qtbot.keyPress(ui.dialog(), Qt.Key.Key_Escape)
    assert ui.window.isVisible()

    ui.window.close()
    ui.click(ui.dialog().keep_button)
    assert not ui.window.isVisible()

    host.service.command(ShowWindow())
    ui.until(ui.window.isVisible)
    assert Quit() not in ui.service.requests

    ui.window.close()
    ui.click(ui.dialog().confirm_button)
    ui.until(lambda: Quit() in ui.service.requests)


def test_the_window_offers_the_endpoint_and_quit(host, launch):
    ui = launch(Tapped(host.service))
    endpoint, page = host.service.query(GetEndpoint()), ui.window.agents
    ui.window.turn_to(page)

    assert page.url.text() == endpoint.url
    assert endpoint.token not in page.token.displayText()
    assert page.notice.isVisible()
    assert page.notice.label.text() == endpoint.token_notice
    for button, copied in ((page.copy_url, endpoint.url), (page.copy_token, endpoint.token)):
        ui.click(button)
        assert QGuiApplication.clipboard().text() == copied

    ui.click(ui.window.sidebar.quit_button)
    ui.until(lambda: Quit() in ui.service.requests)


def test_a_closed_desktop_stays_closed(host, launch, qapp):
    ui = launch(Tapped(host.service))
    ui.window.close()
    ui.service.emit(WindowRequested())

    ui.desktop.close()
    qapp.processEvents()

    assert not ui.service.listeners
    assert not any(widget.isVisible() for widget in qapp.topLevelWidgets())


def test_markup_stays_text(host, launch, make_repo):
    name, code = "<b>R&D", "<h1>marker</h1> &amp;"
    ui = launch(Tapped(host.service))
    ui.index(make_repo({"<i>page.txt": code}, name))
    ui.window.turn_to(ui.window.search)
    ui.window.search.box.setText("marker")
    ui.until(lambda: ui.window.search.preview.code.toPlainText() == code)
    job = a_job(repo_name=name)
    ui.service.emit(JobChanged(job))
    ui.click_in_row(ui.window.jobs, ui.until(lambda: ui.job_row(job.job_id)), "Cancel…")

    assert name in ui.dialog().title.text()
    assert {label.textFormat() for label in ui.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert "<b>R&&D · 0%" in ui.menu()
    tooltip = ui.window.repositories.list.row_model.index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tooltip).toPlainText().startswith(name)
    assert name not in ui.tray.icon.toolTip()


def test_every_control_has_a_name_and_is_reached_by_tab(ui, make_repo, qapp, qtbot):
    ui.index(make_repo(AUTH))
    ui.window.turn_to(ui.window.search)
    ui.window.search.box.setText("password")
    ui.until(ui.window.search.preview.isVisible)
    ui.window.error.say("Something to dismiss")

    for number, page in enumerate(ui.window.pages, start=1):
        qtbot.keyClick(ui.window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert page.isVisible()
        widgets = ui.window.findChildren(QWidget)
        controls = {widget for widget in widgets if isinstance(widget, CONTROLS) and widget.isVisible()}
        reached = set()
        for _ in controls:
            qtbot.keyClick(qapp.focusWidget(), Qt.Key.Key_Tab)
            reached.add(qapp.focusWidget())
        assert reached == controls
        assert all(control.accessibleName() for control in controls)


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
