from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from codetray.contract.repos import ListRepositories
from tests.ui.driver import AUTH


def test_add_reindex_and_remove_a_folder(ui, make_repo, qtbot):
    path, page = make_repo(AUTH, "shop"), ui.window.repositories

    ui.click(ui.window.sidebar.add_button)
    picker = ui.until(ui.dialog)
    picker.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    picker.accept()

    ui.until(lambda: [row.status for row in page.list.rows] == ["Up to date"])
    [row] = page.list.rows
    assert (row.title, row.lines[0]) == ("shop", str(path))
    assert row.lines[1].startswith("2 files")

    ui.click_in_row(page, row, "Re-index")
    ui.until(lambda: ui.queues() == {"Finished": ["shop", "shop"]})
    assert "2 unchanged" in ui.window.jobs.list.rows[1].text

    ui.click_in_row(page, row, "Remove…")
    question = ui.until(ui.dialog)
    with qtbot.assertNotEmitted(question.confirmed):
        qtbot.keyPress(question.confirm_button, Qt.Key.Key_Return)
    ui.click_in_row(page, row, "Remove…")
    ui.click(ui.until(ui.dialog).confirm_button)

    ui.until(page.empty.isVisible)
    assert ui.service.query(ListRepositories()).repositories == ()
    assert (path / "auth.py").exists()


def test_a_refused_folder_is_explained_even_if_the_window_was_hidden(ui, tmp_path):
    ui.window.hide()

    ui.desktop.actions.index(str(tmp_path / "missing"))

    ui.until(ui.window.error.isVisible)
    assert str(tmp_path / "missing") in ui.window.error.label.text()
    assert ui.queues() == {}
