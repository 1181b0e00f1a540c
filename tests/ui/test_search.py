import asyncio
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from codetray.contract.editors import OpenInEditor
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.jobs import StartIndexing
from codetray.contract.questions import Scoped
from codetray.contract.search import PreviewFile, SearchCode
from codetray.ui.kit.controls import Dropdown
from codetray.ui.kit.theme import Tone
from codetray.ui.search import syntax
from tests.support.repos import LAYERED, commit, git, write
from tests.ui.driver import AUTH


def test_search_as_you_type_by_keyboard(ui, make_repo, qtbot):
    ui.index(make_repo(AUTH))
    page = ui.window.search.search_panel

    qtbot.keyClick(ui.window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    assert page.box.hasFocus()
    qtbot.keyClicks(page.box, "how are passwords hashed")

    ui.until(lambda: page.preview.path.text() == "auth.py")
    code = page.preview.code
    assert code.toPlainText() == AUTH["auth.py"].rstrip()
    assert 4 in code.match
    ui.until(lambda: code.document().findBlockByNumber(3).layout().formats())
    assert searches(ui) == ["how are passwords hashed"]

    qtbot.keyClick(page.box, Qt.Key.Key_Down)
    assert page.list.current == page.list.rows[1]
    assert page.box.hasFocus()

    qtbot.keyClick(page.box, Qt.Key.Key_Escape)
    assert page.empty.isVisible()
    assert not page.list.rows


def test_a_pasted_report_keeps_its_lines_and_weak_matches_are_announced(ui, make_repo, qtbot):
    ui.index(make_repo(AUTH))
    page = ui.window.search.search_panel
    qtbot.keyClick(ui.window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)

    report = 'Logging in crashes\n\n  File "/srv/auth.py", line 5, in hash_password\nTypeError: no salt'
    QApplication.clipboard().setText(report)
    page.box.paste()
    ui.until(lambda: page.preview.path.text() == "auth.py")
    assert searches(ui) == [report]
    assert not page.notice.isVisible()

    page.box.setText("chocolate cake recipe")
    ui.until(page.notice.isVisible)
    assert any(one.text().startswith("Every match is weak") for one in page.notice.findChildren(QLabel))


def test_the_branch_picker_searches_and_previews_another_branch(ui, make_repo):
    folder = make_repo(AUTH)
    git(folder, "switch", "--create", "next")
    commit(write(folder, {"refund.py": "import os\n\n\ndef refund():\n    pass\n"}))
    git(folder, "switch", "main")
    ui.index(folder)
    page = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)
    ui.until(page.filters.branch.isVisible)

    page.box.setText("refund")
    page.filters.branch.setCurrentText("next")
    ui.until(lambda: page.preview.path.text() == "refund.py")
    assert page.preview.code.toPlainText().startswith("import os")
    assert "next" in page.preview.place.text()
    assert not page.preview.open_button.isVisible()


def test_modes_errors_and_no_matches(ui, make_repo):
    page = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)
    assert page.no_folders.isVisible()
    ui.index(make_repo(AUTH))

    page.box.setText("deliver(")
    page.filters.mode.setCurrentText("Regular expression")
    ui.until(page.error.isVisible)
    assert not page.list.rows

    page.filters.mode.setCurrentText("Exact text")
    ui.until(lambda: page.preview.path.text() == "mail.py")
    assert not page.error.isVisible()

    page.box.setText("nowhere to be found")
    ui.until(lambda: page.empty.isVisible() and page.empty.title.text() == "No matches")


def test_a_pattern_asks_for_its_language(ui, make_repo):
    ui.index(make_repo(AUTH))
    page = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)
    ui.until(lambda: page.filters.language.findText("Python") >= 0)

    page.box.setText("$A.deliver($$$)")
    page.filters.mode.setCurrentText("Code pattern")
    ui.until(page.error.isVisible)

    page.filters.language.setCurrentText("Python")
    ui.until(lambda: page.preview.path.text() == "mail.py")
    assert not page.error.isVisible()


def test_a_slow_search_holds_nothing_up_and_its_late_answer_is_dropped(ui, make_repo):
    release = threading.Event()

    def stall(request):
        if isinstance(request, SearchCode) and request.query == "hash_password":
            release.wait(60)

    ui.service.before = stall
    ui.index(make_repo(AUTH))
    page = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)
    try:
        page.box.setText("hash_password")
        ui.until(lambda: searches(ui))
        page.box.setText("send_invoice")
        ui.until(lambda: page.preview.path.text() == "mail.py")
    finally:
        release.set()

    ui.until(lambda: not asyncio.all_tasks())
    assert page.list.rows[0].title == "send_invoice"


@pytest.mark.parametrize(
    ("code", "file_path", "shown"),
    [
        ("\n\ndef f():\r\n    return '🙂'\r\n", "a.py", "\n\ndef f():\n    return '🙂'"),
        ("one\rline\u2029still", "notes.unknown", "one line still"),
        ("<b>bold</b>", "a.html", "<b>bold</b>"),
        ("x=1;" * 9000, "a.min.js", "x=1;" * 250 + "…"),
        ("", "a.py", ""),
    ],
    ids=["windows", "false breaks", "markup", "minified", "empty"],
)
def test_colouring_keeps_the_text_and_its_lines(code, file_path, shown):
    assert syntax.excerpt(code, 1, around=1).code == shown
    assert len(syntax.colour(shown, "", file_path)) == len((shown + "\n").split("\n"))


def test_colouring_tells_keywords_from_names():
    first, second, _ = syntax.colour("def greet():\n '🙂' or x", "python", "script")
    assert first == [(0, 3, Tone.DANGER), (4, 5, Tone.ACCENT)]
    assert second[-1] == (6, 2, Tone.DANGER)  # Qt counts the face as two.


def test_a_huge_file_opens_at_the_match_with_true_line_numbers(ui, make_repo):
    ui.index(make_repo({"log.txt": "\n" * 9000 + "needle\n" + "hay\n" * 50}))
    search_panel = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)
    search_panel.filters.mode.setCurrentText("Exact text")
    search_panel.box.setText("needle")

    code = search_panel.preview.code
    ui.until(lambda: 9001 in code.match)
    assert code.blockCount() < 9000
    assert code.document().findBlockByNumber(9001 - code.excerpt.first_line).text() == "needle"
    assert code.viewport().rect().contains(code.cursorRect())


def test_filters_narrow_the_results(ui, make_repo):
    ui.index(
        make_repo({"a.py": "token = 1\n", "web/b.ts": "let token = 2\n", "c.ts": "let token = 3\n"}, "one")
    )
    ui.index(make_repo({"d.py": "token = 4\n"}, "two"))
    search_panel = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)

    search_panel.box.setText("token")
    ui.until(lambda: len(search_panel.list.rows) == 4)
    search_panel.filters.repository.setCurrentText("one")
    ui.until(lambda: len(search_panel.list.rows) == 3)
    ui.until(lambda: search_panel.filters.language.count() == 3)
    search_panel.filters.language.setCurrentText("TypeScript")
    ui.until(lambda: len(search_panel.list.rows) == 2)
    search_panel.filters.path.setText("web")
    ui.until(lambda: len(search_panel.list.rows) == 1)
    assert search_panel.list.rows[0].lines == ("one · web/b.ts:1",)


def test_enter_asks_for_the_editor_and_failures_are_survived(ui, make_repo, qtbot):
    def refuse(request):  # Which also keeps a real editor from opening.
        if isinstance(request, OpenInEditor | PreviewFile):
            raise CodetrayError(Code.NOT_ALLOWED, "No code editor was found.")

    path = make_repo(AUTH)
    ui.index(path)
    ui.service.before = refuse
    search_panel = ui.window.search.search_panel
    ui.choose("Search…")
    qtbot.keyClicks(search_panel.box, "send_invoice")
    ui.until(lambda: search_panel.preview.code.toPlainText().startswith("def send_invoice"))

    qtbot.keyClick(search_panel.box, Qt.Key.Key_Return)

    ui.until(ui.window.error.isVisible)
    assert ui.window.error.label.text() == "No code editor was found."
    assert ui.sent(OpenInEditor) == [OpenInEditor(str(path), "mail.py", 1)]


def searches(ui):
    return [request.query for request in ui.sent(SearchCode)]


def test_long_caveats_take_one_line_and_leave_room_for_results(ui, make_repo):
    folders = [make_repo(AUTH, name) for name in ("shop-frontend", "shop-backend", "team-wiki", "card-game")]
    for folder in folders:
        ui.index(folder)
    ui.choose("Pause indexing")
    ui.until(lambda: ui.desktop.store.paused)
    for folder in folders:
        write(folder, {"new.py": "new = 1\n"})
    ui.window.present_search()
    page = ui.window.search.search_panel

    page.box.setText("hash_password")

    ui.until(page.notice.isVisible)
    assert page.notice.label.text() == "Indexing is paused, so some results may be missing."
    ui.click(page.notice.why_button)
    assert "wiki" in ui.dialog().text.text()


def test_a_search_of_files_that_are_still_parsed_does_not_say_no_matches(ui, host, gate, make_repo):
    gate.hold("parsing")
    host.service.command(StartIndexing(str(make_repo(AUTH))))
    page = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)
    ui.until(page.box.isVisible)
    page.box.setText("password")
    ui.until(lambda: page.empty.isVisible() and page.empty.title.text() == "Still reading your code…")
    gate.open()
    ui.until(lambda: page.list.rows)


def test_a_search_that_runs_out_of_time_does_not_say_no_matches(ui, make_repo, monkeypatch):
    ui.index(make_repo(AUTH))
    monkeypatch.setattr(Scoped, "budget_seconds", 0)
    page = ui.window.search.search_panel
    ui.window.turn_to(ui.window.search)
    page.box.setText("password")
    ui.until(page.notice.isVisible)
    shown = [label.text() for label in page.findChildren(QLabel) if label.isVisible()]
    assert {"Nothing found in time", "The search ran out of time, so some results may be missing."} <= {
        *shown
    }


def test_a_row_shows_the_matching_line_and_a_path_is_copied(ui, make_repo):
    ui.index(make_repo(AUTH))
    page = ui.window.search.search_panel
    ui.window.present_search()

    page.box.setText("which mailbox is it delivered to")
    ui.until(lambda: page.preview.path.text() == "mail.py")

    row = page.list.rows[0]
    assert (row.lines, row.code) == (("mail.py:2",), "return customer.mailbox.deliver('invoice')")
    ui.click(page.preview.copy_button)
    assert QApplication.clipboard().text() == "mail.py"


def test_a_name_leads_to_its_definition_and_its_callers_and_back(ui, make_repo, qtbot):
    ui.index(make_repo(LAYERED))
    page = ui.window.search.search_panel
    code, names = page.preview.code, page.preview.names

    def click_on(text):
        cursor = code.document().find(text)
        cursor.setPosition(cursor.selectionStart() + 2)
        qtbot.mouseClick(code.viewport(), Qt.MouseButton.LeftButton, pos=code.cursorRect(cursor).center())

    ui.window.present_search()
    page.filters.mode.setCurrentText("Exact text")
    page.box.setText("forms.field")
    ui.until(lambda: page.preview.path.text() == "web/pages.py")
    click_on("load()")
    ui.until(lambda: names.label.text() == "load: function in db/store.py")

    ui.click(names.definition_button)
    ui.until(lambda: page.preview.path.text() == "db/store.py")
    assert code.match == range(4, 6)
    ui.until(lambda: names.label.text().startswith("load: "))  # It can lead on at once.
    assert not page.result_count.isVisible()

    click_on("tidy(")
    ui.until(names.callers_button.isVisible)
    qtbot.keyClick(code, Qt.Key.Key_F12, Qt.KeyboardModifier.ShiftModifier)
    ui.until(lambda: page.browser.heading.text() == "2 uses of tidy")
    assert ("load", "return tidy('row')") in [(row.title, row.code) for row in page.list.rows]

    for _ in range(2):
        ui.click(page.browser.back_button)
    ui.until(lambda: page.preview.path.text() == "web/pages.py")
    assert not page.browser.back_button.isVisible()
    ui.until(page.result_count.isVisible)


def test_an_earlier_answer_does_not_pose_as_the_new_one(ui, make_repo, qtbot):
    ui.index(make_repo(AUTH))
    page = ui.window.search.search_panel
    ui.window.present_search()
    page.filters.mode.setCurrentText("Exact text")
    page.box.setText("hash_password")
    ui.until(lambda: page.list.rows)

    page.box.setText("nowhere")
    assert page.browser.is_outdated
    assert page.result_count.text() == "Searching…"
    qtbot.keyClick(page.box, Qt.Key.Key_Return)
    ui.until(lambda: page.empty.title.text() == "No matches")
    assert ui.sent(OpenInEditor) == []

    page.box.setText("send_invoice")
    assert page.empty.title.text() == "Searching…"


def test_a_branch_that_is_being_read_has_no_no_matches_and_its_name_is_not_clipped(ui, gate, make_repo):
    folder, branch = make_repo(AUTH), "feature/a-rather-long-name-for-the-refund-of-lost-parcels"
    git(folder, "switch", "--create", branch)
    many = {f"part_{number}.py": f"size = {number}\n" for number in range(250)}  # They take a job.
    commit(write(folder, many | {"refund.py": "def refund():\n    pass\n"}))
    git(folder, "switch", "main")
    ui.index(folder)
    page = ui.window.search.search_panel
    ui.window.resize(ui.window.minimumSize())
    ui.window.present_search()
    ui.until(page.filters.branch.isVisible)
    gate.hold("parsing")

    page.filters.mode.setCurrentText("Exact text")
    page.filters.branch.setCurrentText(branch)
    page.box.setText("def refund")

    ui.until(lambda: page.empty.title.text() != "Searching…")
    assert page.empty.title.text().startswith("Still reading feature/")
    for box in page.filters.findChildren(Dropdown):
        assert box.width() > box.fontMetrics().horizontalAdvance(box.currentText()) + 40
        assert page.filters.rect().contains(box.geometry())
    gate.open()
    ui.until(lambda: page.preview.path.text() == "refund.py")
