import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from codetray.contract.host import EndpointChanged, GetEndpoint, RotateToken


@pytest.fixture
def editors(ui, cursor):
    return ui.window.agents.editors.list


def editor_row(ui, status):
    """Wait until Cursor's row has this status, and return it."""
    rows = ui.window.agents.editors.list
    ui.window.turn_to(ui.window.agents)
    ui.until(lambda: rows.rows and ui.row(rows, "cursor").status == status)
    return ui.row(rows, "cursor")


def test_connect_and_disconnect(ui, editors, cursor):
    cursor.write_text(before := '{"mcpServers": {"other": {}}}\n')

    ui.click_in_row(editors, editor_row(ui, "Not connected"), "Connect")
    connected = editor_row(ui, "Connected")
    assert ui.desktop.store.endpoint.url in cursor.read_text()
    assert "Codetray must be running" in ui.window.agents.editors.info.label.text()
    ui.click(ui.window.agents.editors.login_button)
    ui.until(ui.window.agents.editors.login_button.isHidden)
    assert ui.settings().start_at_login

    ui.click_in_row(editors, connected, "Disconnect")
    editor_row(ui, "Not connected")
    assert cursor.read_text() == before


def test_a_connected_editor_can_be_given_the_hook(ui, editors, cursor):
    ui.click_in_row(editors, editor_row(ui, "Not connected"), "Connect")
    ui.click_in_row(editors, editor_row(ui, "Connected"), "Add a hook that checks edits")
    ui.until(lambda: "With the hook" in ui.row(editors, "cursor").lines)
    assert "hook --home" in cursor.with_name("hooks.json").read_text()


def test_a_file_that_cannot_be_parsed_gets_a_snippet_that_hides_the_token(ui, editors, cursor):
    row, token = editor_row(ui, "Not connected"), ui.desktop.store.endpoint.token
    cursor.write_text("{ broken")

    ui.click_in_row(editors, row, "Connect")

    sheet = ui.until(ui.dialog)
    assert ui.desktop.store.endpoint.url in sheet.snippet.toPlainText()
    assert token not in sheet.snippet.toPlainText()
    ui.click(sheet.copy_button)
    assert token in QGuiApplication.clipboard().text()
    assert editor_row(ui, "Cannot be edited").note
    assert cursor.read_text() == "{ broken"


def test_the_endpoint_is_copied_and_rotating_asks_first(ui, qtbot):
    before, pane = ui.service.query(GetEndpoint()), ui.window.agents.endpoint
    ui.window.turn_to(ui.window.agents)
    ui.window.agents.tabs.turn_to(pane)
    assert before.token not in pane.token.displayText()
    assert pane.notice.label.text() == before.token_notice
    for button, copied in ((pane.copy_url, before.url), (pane.copy_token, before.token)):
        ui.click(button)
        assert QGuiApplication.clipboard().text() == copied

    ui.click(pane.rotate_button)
    qtbot.keyPress(ui.dialog().confirm_button, Qt.Key.Key_Return)
    ui.click(pane.rotate_button)
    ui.click(ui.dialog().confirm_button)

    ui.until(lambda: pane.token.text() != before.token)
    assert pane.token.text() == ui.service.query(GetEndpoint()).token
    assert len(ui.sent(RotateToken)) == 1


def test_an_editor_that_could_not_follow_is_reported(ui):
    ui.service.emit(EndpointChanged(ui.desktop.store.endpoint, ("Zed could not be updated.",)))

    ui.until(ui.window.error.isVisible)
    assert ui.window.error.label.text() == "Zed could not be updated."
