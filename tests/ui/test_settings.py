import os
import socket
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from codetray import __version__
from codetray.contract.host import LOOPBACK, url_for
from codetray.contract.installation import Uninstall
from codetray.contract.settings import ChangeSettings
from codetray.system import bundle
from codetray.system.files import write_atomically
from codetray.system.ports import free_port
from codetray.ui import file_manager
from codetray.ui.kit.controls import TextBox
from tests.support.servers import EmbeddingService
from tests.support.systems import LINUX, lacking


@pytest.fixture
def page(ui):
    ui.window.turn_to(ui.window.settings)
    return ui.window.settings


def type_into(ui, entry, number):
    ui.window.settings.tabs.turn_to(ui.window.settings.advanced)
    entry.number.selectAll()
    ui.qtbot.keyClicks(entry.number, str(number))


def test_each_control_changes_its_setting(ui, page, qtbot):
    assert not ui.settings().start_at_login
    ui.click(page.start_at_login)
    ui.until(lambda: ui.desktop.store.settings.start_at_login)

    ui.click(page.auto_index)
    ui.until(lambda: ui.desktop.store.settings.auto_index)

    ui.click(page.pause_on_battery)
    ui.until(lambda: ui.desktop.store.settings.pause_on_battery)

    qtbot.keyClick(page.cpu_use, Qt.Key.Key_Home)
    ui.until(lambda: ui.desktop.store.settings.cpu_use == "low")

    type_into(ui, page.advanced.file_size, 512)
    ui.click(page.advanced.file_size.button)
    ui.until(lambda: ui.settings().max_file_size_kb == 512)
    assert len(ui.sent(ChangeSettings)) == 5  # Not 5 and 51 on the way.


def test_changes_made_elsewhere_show_but_spare_what_is_being_typed(ui, page):
    type_into(ui, page.advanced.port, 4000)

    ui.service.command(ChangeSettings(cpu_use="medium", max_file_size_kb=100))

    ui.until(lambda: page.advanced.file_size.number.value() == 100)
    assert page.cpu_use.value == "medium"
    assert page.advanced.port.number.value() == 4000


def test_a_taken_port_is_refused_and_a_free_one_moves_the_endpoint(ui, page, qtbot):
    before = ui.settings().port
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        type_into(ui, page.advanced.port, port)
        qtbot.keyClick(page.advanced.port.number, Qt.Key.Key_Return)
        ui.until(lambda: str(port) in ui.window.error.label.text())
        ui.until(lambda: page.advanced.port.number.value() == before)

    type_into(ui, page.advanced.port, port)
    qtbot.keyClick(page.advanced.port.number, Qt.Key.Key_Return)

    ui.until(lambda: ui.window.agents.endpoint.url.text() == url_for(port))
    assert not ui.window.error.isVisible()


def test_a_port_that_only_the_command_line_allows_shows_as_it_is(page):
    page.advanced.port.show_value(99)

    assert page.advanced.port.number.value() == 99
    assert not page.advanced.port.button.isVisible()


def test_the_folders_open_or_are_named(ui, page, monkeypatch):
    opened, settings = [], ui.settings()
    assert page.advanced.data.text().startswith(settings.data_folder)
    assert page.advanced.data.text().endswith("B")
    os.makedirs(settings.log_folder, exist_ok=True)
    monkeypatch.setattr(file_manager, "LINUX", False)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())))

    for button, folder in (
        (page.advanced.open_data, settings.data_folder),
        (page.advanced.open_logs, settings.log_folder),
    ):
        ui.click(button)
        ui.until(lambda folder=folder: ui.window.error.label.text().endswith(folder))
        assert opened.pop() == Path(folder)


@lacking(LINUX, "xdg-open is for Linux")
def test_the_file_manager_gets_no_library_of_a_packaged_build(ui, page, tmp_path, monkeypatch):
    folder, report, program = ui.settings().data_folder, tmp_path / "report", tmp_path / "xdg-open"
    monkeypatch.setattr(bundle, "FOLDER", tmp_path / "bundle")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "bundle"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(file_manager, "REFUSAL_SECONDS", 60)

    def is_refused():
        ui.click(page.advanced.open_data)
        ui.until(ui.window.error.isVisible)
        ui.window.error.hide()
        return folder in ui.window.error.label.text()

    assert is_refused()  # There is no xdg-open.

    program.write_text(f'#!/bin/sh\necho "$1|$LD_LIBRARY_PATH" > "{report}"\nexit 3\n')
    program.chmod(0o755)
    assert is_refused()  # It finds no file manager.
    assert report.read_text() == f"{folder}|\n"


def test_a_service_is_tested_and_says_what_leaves_before_it_is_saved(ui, page, model):
    with EmbeddingService(model) as service:
        ui.until(lambda: ui.desktop.store.settings)
        ui.click(page.advanced.change_model)
        sheet = ui.until(ui.dialog)
        assert not sheet.disclosure.isVisible()
        sheet.fields["model_url"].setText(service.url)
        assert "part of your source code" in sheet.disclosure.label.text()

        ui.click(sheet.test_button)
        ui.until(lambda: "needs a key" in sheet.failure.label.text())
        sheet.fields["model_key"].setText(service.key)
        ui.click(sheet.test_button)
        ui.until(lambda: "128 dimensions" in sheet.success.label.text())
        assert ui.settings().model_url == ""

        ui.click(sheet.save_button)
        ui.until(lambda: page.advanced.model.text() == service.url)
        assert ui.settings().model_key == "(set)"


def test_a_server_that_is_not_there_or_badly_typed_is_explained(ui, page):
    ui.until(lambda: ui.desktop.store.settings)
    ui.click(page.advanced.change_server)
    sheet = ui.until(ui.dialog)
    sheet.fields["chroma_url"].setText("localhost:8000")
    ui.click(sheet.save_button)
    ui.until(lambda: "with http://" in sheet.failure.label.text())
    sheet.fields["chroma_url"].setText(f"http://{LOOPBACK}:{free_port()}")
    ui.click(sheet.test_button)
    ui.until(lambda: "refused" in sheet.failure.label.text())
    assert ui.settings().chroma_url == ""


def test_a_misspelt_key_in_the_file_is_shown_until_it_is_mended(ui, page):
    file = Path(ui.settings().data_folder, "settings.json")
    sound = file.read_text()
    # The page has just been opened, so the host may be reading the file.
    write_atomically(file, sound.replace("{", '{"pasued": true,', 1).encode())
    ui.desktop.store.reload_settings()
    ui.until(page.notice.isVisible)
    assert "Did you mean 'paused'?" in page.notice.label.text()
    write_atomically(file, sound.encode())
    ui.desktop.store.reload_settings()
    ui.until(page.notice.isHidden)


def test_about_has_the_version_and_the_licences(ui, page):
    page.tabs.turn_to(page.about)
    assert f"Codetray {__version__}" in page.about.version.text()
    assert not page.about.install_button.isVisible()  # Only a download can be installed.

    ui.click(page.about.licenses_button)

    assert "MIT" in ui.until(ui.dialog).findChild(TextBox).toPlainText()


@pytest.mark.parametrize("data", [False, True])
def test_removing_asks_first_and_the_index_goes_only_if_that_is_ticked(ui, host, page, qtbot, data):
    page.tabs.turn_to(page.about)
    ui.click(page.about.remove_button)
    assert "pip uninstall codetray" in ui.dialog().text.text()
    qtbot.keyClick(ui.dialog().confirm_button, Qt.Key.Key_Return)
    assert ui.sent(Uninstall) == []

    ui.click(page.about.remove_button)
    if data:
        ui.click(ui.dialog().data)
    ui.click(ui.dialog().confirm_button)

    assert ui.until(lambda: host.ended_by) == Uninstall(data)
