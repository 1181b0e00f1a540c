from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from codetray.contract.installation import SwitchToInstalled
from codetray.contract.jobs import StartIndexing
from codetray.contract.model import FetchModel, ModelChanged, ModelState
from codetray.system.installation import installed_program
from codetray.ui.window import FIRST_RUN_HINT
from tests.support.repos import git_repo
from tests.ui.driver import AUTH


def ticks(guide):
    return [badge.text() for badge in guide.indicator.badges.values()]


def test_from_the_checklist_to_an_editors_first_call(launch, user_home, cursor):
    for path in ("code/shop", "code/team/wiki", "notes", "code/shop/vendor/lib", ".cache/tool"):
        git_repo(user_home / path, AUTH)
    ui = launch(new_user=True)
    guide, found = ui.window.first_run, ui.window.first_run.folders.list
    assert not ui.window.sidebar.isVisible()
    assert {row.title for row in ui.until(lambda: found.rows)} == {"shop", "wiki", "notes"}

    ui.click_row(found, next(row for row in found.rows if row.title == "shop"))
    assert guide.next_button.text() == "Add 1 and continue"
    spot = guide.next_button.mapTo(ui.window, guide.next_button.rect().center())
    ui.qtbot.mouseDClick(ui.window.windowHandle(), Qt.MouseButton.LeftButton, pos=spot)
    ui.until(lambda: ticks(guide) == ["✓", "2", "3"])
    assert guide.step is guide.editors  # The second click skips nothing.
    assert [one.name for one in ui.desktop.store.repositories] == ["shop"]

    editors = guide.editors.editors.list
    ui.click_in_row(editors, ui.until(lambda: ui.row(editors, "cursor")), "Connect")
    ui.until(lambda: ticks(guide) == ["✓", "✓", "3"])
    assert ui.desktop.store.endpoint.url in cursor.read_text()
    ui.click(guide.next_button)

    ui.click(guide.try_it.copy_button)
    assert "“shop”" in QGuiApplication.clipboard().text()
    assert guide.try_it.state.text() == "Waiting for its first request…"
    assert not guide.try_it.start_at_login.isChecked()
    with ui.agent("cursor-vscode") as agent:
        agent.call("get_overview", repo="shop")
    ui.until(lambda: ticks(guide) == ["✓", "✓", "✓"])
    assert guide.try_it.advice.text() == "Cursor got an overview of shop just now."
    ui.click(guide.next_button)

    assert ui.window.sidebar.isVisible()
    assert ui.window.home.isVisible()
    ui.until(lambda: FIRST_RUN_HINT in ui.settings().hints_seen)


def test_steps_that_are_passed_by_get_no_tick_and_the_last_leads_back(launch, make_repo):
    ui = launch(new_user=True)
    guide = ui.window.first_run
    for _ in range(2):
        assert guide.next_button.text() == "Skip this step"
        ui.click(guide.next_button)
    assert ticks(guide) == ["1", "2", "3"]

    ui.click(guide.try_it.back_button)
    assert guide.folders.target.isVisible()
    ui.drop(make_repo(AUTH, "shop").as_uri())
    ui.until(lambda: [(row.title, row.status) for row in guide.folders.list.rows] == [("shop", "Added")])

    guide.turn_to(guide.try_it)
    ui.click(guide.try_it.back_button)
    assert guide.step is guide.editors


def test_a_download_offers_to_install_itself_and_then_hands_over(download, launch, host):
    ui = launch(new_user=True)

    ui.click(ui.window.first_run.install.install_button)
    sheet = ui.until(ui.dialog)
    ui.until(sheet.button.isEnabled)
    assert "You can delete the download" in sheet.text.text()
    assert installed_program().is_file()
    assert not host.ended_by

    ui.click(sheet.button)
    assert ui.until(lambda: host.ended_by) == SwitchToInstalled()


def test_it_offers_to_add_repositories_automatically(launch):
    ui = launch(new_user=True)
    switch = ui.window.first_run.folders.auto_index
    assert switch.isVisible()
    assert not switch.isChecked()
    assert not ui.settings().auto_index

    ui.click(switch)

    ui.until(ui.window.settings.auto_index.isChecked)
    assert ui.settings().auto_index


def test_once_skipped_it_stays_away(launch):
    ui = launch(new_user=True)

    ui.click(ui.window.first_run.skip_button)

    assert ui.window.home.isVisible()
    assert ui.row(ui.window.home.list, "step:Add a folder of code")
    ui.until(lambda: ui.desktop.store.has_seen(FIRST_RUN_HINT))
    ui.desktop.close()
    assert launch(new_user=True).window.first_run is None


def test_someone_with_repositories_is_not_new(host, launch, make_repo):
    host.service.command(StartIndexing(str(make_repo(AUTH))))

    ui = launch(new_user=True)

    assert ui.window.first_run is None
    ui.until(lambda: FIRST_RUN_HINT in ui.settings().hints_seen)


def test_the_download_shows_progress_and_failing_explains_itself(launch):
    ui = launch(new_user=True)
    notice = ui.window.model
    ui.until(lambda: ui.desktop.store.model.state == "ready")  # The first run fetches it unasked.
    assert not notice.isVisible()

    ui.service.emit(ModelChanged(ModelState("downloading", 42)))
    ui.until(notice.bar.isVisible)
    assert notice.bar.value() == 42

    ui.service.emit(ModelChanged(ModelState("failed", problem="The hub cannot be reached.")))
    ui.until(notice.failure.isVisible)
    assert "internet connection" in notice.failure.label.text()
    ui.click(notice.details_button)
    assert ui.dialog().text.text() == "The hub cannot be reached."
    ui.dialog().accept()
    ui.click(notice.retry_button)
    ui.until(lambda: len(ui.sent(FetchModel)) == 2)


def test_a_new_try_at_the_download_shows_at_once_but_a_usual_load_does_not(ui):
    def enter(state):
        ui.service.emit(ModelChanged(ModelState(state)))
        ui.until(lambda: ui.desktop.store.model.state == state)
        return ui.window.model.progress.isVisible()

    shown = [enter(state) for state in ("loading", "failed", "loading", "downloading", "ready", "loading")]

    assert shown == [False, False, True, True, False, False]


def test_enter_presses_the_button_that_has_the_focus(launch, qtbot):
    ui = launch(new_user=True)
    steps = ui.window.first_run

    qtbot.keyClick(steps.next_button, Qt.Key.Key_Return)
    assert steps.step is steps.editors

    editors = steps.editors.editors.list
    ui.click_in_row(editors, ui.until(lambda: ui.row(editors, "cursor")), "Set up by hand…")
    sheet = ui.until(ui.dialog)
    qtbot.keyClick(sheet.copy_button, Qt.Key.Key_Return)
    assert sheet.copy_button.text() == "Copied"
    assert sheet.isVisible()


def test_asking_the_tray_for_a_page_leaves_the_first_run(launch):
    ui = launch(new_user=True)

    ui.choose("Settings…")

    assert ui.window.settings.isVisible()
    assert ui.window.sidebar.isVisible()
