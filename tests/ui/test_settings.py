import socket

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from codetray.contract.host import LOOPBACK, url_for
from codetray.contract.settings import ChangeSettings


@pytest.fixture
def page(ui):
    ui.window.turn_to(ui.window.settings)
    return ui.window.settings


def type_into(ui, entry, number):
    entry.number.selectAll()
    ui.qtbot.keyClicks(entry.number, str(number))


def test_each_control_changes_its_setting(ui, page, qtbot):
    assert not ui.settings().start_at_login
    ui.click(page.start_at_login)
    ui.until(lambda: ui.desktop.store.settings.start_at_login)

    qtbot.keyClick(page.cpu_use, Qt.Key.Key_Home)
    ui.until(lambda: ui.desktop.store.settings.cpu_use == "low")

    type_into(ui, page.file_size, 512)
    ui.click(page.file_size.button)
    ui.until(lambda: ui.settings().max_file_size_kb == 512)
    assert len(ui.sent(ChangeSettings)) == 3  # Not 5 and 51 on the way.


def test_changes_made_elsewhere_show_but_spare_what_is_being_typed(ui, page):
    type_into(ui, page.port, 4000)

    ui.service.command(ChangeSettings(cpu_use="medium", max_file_size_kb=100))

    ui.until(lambda: page.file_size.number.value() == 100)
    assert page.cpu_use.value == "medium"
    assert page.port.number.value() == 4000


def test_a_taken_port_is_refused_and_a_free_one_moves_the_endpoint(ui, page, qtbot):
    before = ui.settings().port
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        type_into(ui, page.port, port)
        qtbot.keyClick(page.port.number, Qt.Key.Key_Return)
        ui.until(lambda: str(port) in ui.window.error.label.text())
        ui.until(lambda: page.port.number.value() == before)

    type_into(ui, page.port, port)
    qtbot.keyClick(page.port.number, Qt.Key.Key_Return)

    ui.until(lambda: ui.window.agents.endpoint.url.text() == url_for(port))
    assert not ui.window.error.isVisible()


def test_the_folders_open_or_are_named(ui, page, monkeypatch):
    opened, settings = [], ui.settings()
    assert page.data.text().startswith(settings.data_folder)
    assert page.data.text().endswith("B")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))

    ui.click(page.open_data)
    ui.click(page.open_logs)

    assert opened == [settings.data_folder, settings.log_folder]
    assert settings.log_folder in ui.window.error.label.text()
