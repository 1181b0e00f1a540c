from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from codetray.contract.jobs import Status
from codetray.contract.repos import Caveat, ListRepositories, RepositoriesChanged, RepositoryList
from codetray.languages.registry import LANGUAGES
from codetray.system.filesystem import delete_folder
from codetray.ui import wording
from tests.support.systems import WINE
from tests.ui.driver import AUTH, a_job


def test_add_reindex_and_remove_a_folder(ui, make_repo, qtbot):
    path, page = make_repo(AUTH, "shop"), ui.window.repositories

    ui.click(ui.window.sidebar.add_button)
    picker = ui.until(ui.dialog)
    picker.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    picker.accept()

    row = ui.repository_row("Up to date")
    assert (row.title, row.lines[0]) == ("shop", f"{path} · branch main")
    assert row.lines[1].startswith("2 files")

    ui.click_in_row(page.list, row, "Re-index")
    ui.until(lambda: ui.queues() == {"Finished": ["shop", "shop"]})
    assert "2 unchanged" in ui.window.jobs.list.rows[1].text

    row = ui.repository_row("Up to date")
    ui.click_in_row(page.list, row, "Remove…")
    question = ui.until(ui.dialog)
    with qtbot.assertNotEmitted(question.confirmed):
        qtbot.keyPress(question.confirm_button, Qt.Key.Key_Return)
    ui.click_in_row(page.list, row, "Remove…")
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


def test_size_languages_and_skipped_files(ui, make_repo):
    ui.index(make_repo(AUTH | {"cart.ts": "export const cart = [];\n", "blob.py": b"\0"}))
    rows = ui.window.repositories.list
    ui.window.turn_to(ui.window.repositories)

    ui.until(lambda: rows.rows[0].shares)
    [row] = rows.rows
    assert [name for name, _ in row.shares] == ["Python", "TypeScript"]
    assert row.lines[1].startswith("3 files · 1 skipped")
    assert "B · updated " in row.lines[1]

    ui.click_in_row(rows, row, "Skipped files")
    assert [row.text for row in ui.until(ui.dialog).list.rows] == ["blob.py\nbinary"]


def test_dropped_folders_are_added_and_never_moved(ui, make_repo):
    assert ui.drop("https://example.invalid/shop") is None

    action = ui.drop(make_repo(AUTH, "a").as_uri(), make_repo(AUTH, "b c").as_uri())

    assert action == Qt.DropAction.CopyAction
    assert not ui.window.overlay.isVisible()
    ui.until(lambda: [row.title for row in ui.window.repositories.list.rows] == ["a", "b c"])


def test_a_missing_folder_needs_attention_and_is_told_once(ui, make_repo):
    path = make_repo(AUTH, "shop")
    ui.index(path)

    # Wine does not tell a watch that its folder is being deleted.
    path.rename(path.with_name("trash")) if WINE else delete_folder(path)

    assert "remove it" in ui.repository_row("Folder missing").note
    ui.tray_says("Needs attention · 1 folder missing")
    ui.choose("Needs attention · 1 folder missing")
    ui.click(ui.window.home.status.show_button)
    assert ui.window.repositories.isVisible()
    ui.start(make_repo(AUTH, "other"))
    ui.until(lambda: len(ui.window.repositories.list.rows) == 2)
    assert [title for title, _ in ui.notifications] == ["“shop” is missing"]


def test_every_warning_shows_but_only_an_obstacle_needs_attention(ui, make_repo, monkeypatch):
    ui.index(make_repo(AUTH))
    [healthy], query = ui.desktop.store.repositories, ui.service.query

    def warn(caveat):
        listed = RepositoryList((replace(healthy, warnings=(caveat,)),))
        monkeypatch.setattr(
            ui.service, "query", lambda ask: listed if ask == ListRepositories() else query(ask)
        )
        with ui.qtbot.waitSignals([ui.desktop.store.repositories_changed, ui.desktop.store.progressed]):
            ui.service.emit(RepositoriesChanged())

    warn(Caveat("polling", "Codetray is polling."))
    assert ui.repository_row("Up to date").note == "Codetray is polling."
    ui.tray_says("Up to date · 1 repository")

    warn(Caveat("blocked", "The disk is full."))
    assert ui.repository_row("Blocked").note == "The disk is full."
    ui.tray_says("Needs attention · 1 folder blocked")


def test_a_repository_reads_as_its_job_does_until_that_is_dealt_with(ui, make_repo):
    ui.index(make_repo(AUTH))
    path = ui.desktop.store.repositories[0].path

    for status, word in ((Status.BLOCKED, "Blocked"), (Status.FAILED, "Failed")):
        ui.announce(a_job(1, status, repo_path=path, error_message="No room"))
        assert ui.repository_row(word).note == "No room"
        ui.tray_says(f"Needs attention · 1 job {status}")

    ui.announce(a_job(2, Status.COMPLETED, repo_path=path))
    ui.tray_says("Up to date · 1 repository")


def test_a_folder_with_nothing_to_search_says_so(ui, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    (photos / "cat.jpg").write_bytes(bytes(range(256)))

    ui.start(photos)

    assert "right folder" in ui.repository_row("Nothing to search").note
    (photos / "notes.py").write_text("cats = 1\n")
    assert not ui.repository_row("Up to date").note


def test_filters_tell_apart_folders_of_one_name(ui, tmp_path):
    for owner in ("mine", "theirs"):
        (folder := tmp_path / owner / "shop").mkdir(parents=True)
        (folder / "mail.py").write_text(AUTH["mail.py"])
        ui.index(folder)

    for choice in (ui.window.jobs.repository, ui.window.search.search_panel.filters.repository):
        ui.until(lambda choice=choice: choice.count() == 3)
        assert {Path(choice.itemText(position)).parent.name for position in (1, 2)} == {"mine", "theirs"}


def test_a_folder_that_holds_several_repositories_is_offered_split(ui, make_repo, tmp_path):
    for name in ("shop", "wiki", "library", "a/b/c/d/game"):
        make_repo(AUTH, f"code/{name}")

    ui.drop((tmp_path / "code").as_uri())
    sheet = ui.until(ui.dialog)
    assert sheet.title.text() == "“code” holds 4 repositories"
    ui.click_row(sheet.list, next(row for row in sheet.list.rows if row.title == "wiki"))
    ui.click(sheet.split_button)

    ui.until(lambda: [one.name for one in ui.desktop.store.repositories] == ["game", "library", "shop"])


def test_a_parent_that_doubles_results_says_so_and_can_be_split_later(ui, make_repo, tmp_path):
    make_repo(AUTH, "code/wiki")
    ui.index(make_repo(AUTH, "code/shop"))
    ui.drop((tmp_path / "code").as_uri())
    ui.click(ui.until(ui.dialog).keep_button)
    rows = ui.window.repositories.list
    ui.until(lambda: [row.status for row in rows.rows] == ["Up to date"] * 2)
    assert "come twice" in rows.rows[0].note

    ui.click_in_row(rows, rows.rows[0], "Split…")
    ui.click(ui.until(ui.dialog).split_button)

    ui.until(lambda: [one.name for one in ui.desktop.store.repositories] == ["shop", "wiki"])


def test_the_picker_adds_the_folder_that_was_chosen_last(ui, make_repo, tmp_path):
    ui.desktop.actions.add_folder()
    ui.dialog().filesSelected.emit([str(tmp_path), str(make_repo(AUTH, "shop"))])
    ui.until(lambda: [one.name for one in ui.desktop.store.repositories] == ["shop"])


def test_languages_are_spelled_as_their_users_spell_them():
    assert {*wording._LANGUAGES, *wording._ACRONYMS} <= {language.name for language in LANGUAGES}
    names = map(wording.language_name, ("fsharp", "rst", "csv", "go"))
    assert [*names] == ["F#", "reStructuredText", "CSV", "Go"]
