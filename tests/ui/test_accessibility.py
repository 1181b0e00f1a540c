"""Every control has a name that a screen reader can say, and Tab reaches it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from codetray.contract.activity import RecordCall, ToolCall
from codetray.contract.builds import AllowBuilds, Make
from codetray.contract.jobs import Status
from codetray.contract.model import ModelChanged, ModelState
from codetray.ui.kit.controls import Tabs
from codetray.ui.kit.row_list import RowList
from codetray.ui.map.canvas import MapCanvas
from codetray.ui.tray import icon
from tests.ui.driver import AUTH, a_job

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    MapCanvas,
)


def test_every_page(ui, make_repo):
    check_pages(ui)  # While they are empty.

    fill(ui, make_repo)
    ui.window.settings.advanced.port.number.setValue(4000)
    ui.window.turn_to(ui.window.search)
    ui.window.search.search_panel.box.setText("password")
    ui.until(ui.window.search.search_panel.preview.isVisible)
    ui.window.say(ui.window.error, "Something to dismiss")
    ui.window.turn_to(ui.window.map)
    ui.until(lambda: ui.window.map.canvas.picture)
    check_pages(ui)


def test_every_step_of_the_first_run(launch, make_repo, cursor):
    ui = launch(new_user=True)
    steps = ui.window.first_run
    check(ui, ui.window)
    ui.index(make_repo(AUTH))
    ui.service.emit(ModelChanged(ModelState("failed", problem="Offline")))
    ui.until(ui.window.model.isVisible)

    for shown in (
        steps.folders.list.isVisible,
        lambda: steps.editors.editors.list.rows,
        steps.try_it.isVisible,
    ):
        ui.until(shown)
        check(ui, ui.window)
        ui.qtbot.keyClick(steps.next_button, Qt.Key.Key_Space)
    assert ui.window.first_run is None


@pytest.mark.qt_log_ignore("systemTrayWindowChanged", extend=True)  # Offscreen has no real tray.
def test_every_dialog(ui, make_repo, monkeypatch):
    window, actions = ui.window, ui.desktop.actions
    fill(ui, make_repo)
    window.turn_to(window.agents)
    ui.until(lambda: window.agents.editors.list.rows)
    window.turn_to(window.settings)
    window.settings.tabs.turn_to(window.settings.advanced)
    ui.until(lambda: window.settings.advanced.worktrees.list.rows)
    window.turn_to(window.map)
    ui.until(lambda: window.map.canvas.picture)
    window.turn_to(window.home)

    def offered(rows, label):
        return next(action.run for row in rows.rows for action in row.actions if action.label == label)

    def close_to_tray():
        monkeypatch.setattr(icon, "available", lambda: True)
        window.close()

    for show in (
        offered(window.jobs.list, "Cancel…"),
        next(row.open for row in window.jobs.list.rows if row.status == "Completed"),
        offered(window.repositories.list, "Remove…"),
        offered(window.repositories.list, "Skipped files"),
        offered(window.agents.editors.list, "Show how…"),
        offered(window.home.list, "1 file"),
        offered(window.repositories.list, "Stop allowing builds…"),
        offered(window.agents.builds.list, "Output"),
        offered(window.settings.advanced.worktrees.list, "Remove…"),
        window.model.details_button.click,
        window.settings.advanced.change_model.click,
        window.settings.advanced.change_server.click,
        window.settings.about.licenses_button.click,
        window.map.list.rows[1].open,
        actions.clear_activity,
        actions.uninstall,
        actions.rotate_token,
        actions.quit,
        window.close,
        close_to_tray,
    ):
        show()
        dialog = ui.until(ui.dialog)
        assert dialog.accessibleName()
        check(ui, dialog)
        ui.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
        assert ui.dialog() is None


def fill(ui, make_repo):
    ui.index(make_repo(AUTH | {"blob.py": b"\0", "main.py": "import auth\n"}))
    ui.service.command(AllowBuilds("repo"))
    ui.service.command(Make(branch="main"))
    ui.until(lambda: [row.status for row in ui.window.agents.builds.list.rows] == ["Failed"])
    call = ToolCall("Cursor", "search_code", "password", "2100-01-01T00:00:00+00:00", 5, ("auth.py",))
    ui.service.command(RecordCall(call))
    ui.announce(a_job(1), a_job(2, Status.FAILED, created_at="2000-01-01T00:00:00+00:00"))
    ui.until(lambda: ui.job_row(a_job(2).job_id))


def check_pages(ui):
    for number, page in enumerate(ui.window.pages, start=1):
        ui.qtbot.keyClick(ui.window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert page.isVisible()
        check(ui, ui.window)


def check(ui, top):
    tabs = next((tabs for tabs in top.findChildren(Tabs) if tabs.isVisible()), None)
    if tabs:
        tabs.bar.setCurrentIndex(0)
    for position in range(tabs.bar.count() if tabs else 1):
        if position:
            ui.qtbot.keyClick(tabs.bar, Qt.Key.Key_Right)
            assert tabs.bar.currentIndex() == position
        check_visible(ui, top)


def check_visible(ui, top):
    top.activateWindow()
    ui.until(lambda: QApplication.activeWindow() is top)
    controls = {
        widget
        for widget in top.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and widget.isVisible() and not isinstance(widget.parent(), CONTROLS)
    }
    assert [control for control in controls if not control.accessibleName()] == []
    reached = set()
    for _ in controls:
        ui.qtbot.keyClick(QApplication.focusWidget() or top, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert reached == controls
    for rows in controls:
        if isinstance(rows, RowList):
            check_row_menus(ui, rows)


def check_row_menus(ui, rows):
    """Check each row's menu, which is the keyboard's way to its drawn buttons."""
    for row in [row for row in rows.rows if row.actions]:
        index = rows.row_model.index_of(row.key)
        assert row.title in index.data(Qt.ItemDataRole.AccessibleTextRole)
        rows.setCurrentIndex(index)
        ui.qtbot.keyClick(rows, Qt.Key.Key_Return)
        [menu] = [menu for menu in rows.findChildren(QMenu) if menu.isVisible()]
        assert [item.text() for item in menu.actions()] == [action.label for action in row.actions]
        ui.qtbot.keyClick(menu, Qt.Key.Key_Escape)
