import asyncio
import threading

import pytest
from PySide6.QtCore import Qt

from codetray.contract.search import SearchCode
from codetray.ui import syntax
from codetray.ui.theme import Tone
from tests.ui.driver import AUTH, Tapped


def test_search_as_you_type_by_keyboard(host, launch, make_repo, qtbot):
    ui = launch(Tapped(host.service))
    ui.index(make_repo(AUTH))
    page = ui.window.search

    qtbot.keyClick(ui.window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    assert page.box.hasFocus()
    qtbot.keyClicks(page.box, "how are passwords hashed")

    ui.until(lambda: page.preview.path.text() == "auth.py")
    code = page.preview.code
    line = code.toPlainText().splitlines().index("def hash_password(password):")
    assert code.first_line + line == 4
    assert searches(ui) == ["how are passwords hashed"]

    qtbot.keyClick(page.box, Qt.Key.Key_Down)
    assert page.list.current == page.list.rows[1]
    assert page.box.hasFocus()

    qtbot.keyClick(page.box, Qt.Key.Key_Escape)
    assert page.empty.isVisible()
    assert not page.list.rows


def test_modes_errors_and_no_matches(ui, make_repo):
    page = ui.window.search
    ui.window.turn_to(page)
    assert page.empty.title.text() == "Nothing to search yet"
    ui.index(make_repo(AUTH))

    page.box.setText("deliver(")
    page.mode.setCurrentText("Regular expression")
    ui.until(page.error.isVisible)
    assert not page.list.rows

    page.mode.setCurrentText("Exact text")
    ui.until(lambda: page.preview.path.text() == "mail.py")
    assert not page.error.isVisible()

    page.box.setText("nowhere to be found")
    ui.until(lambda: page.empty.isVisible() and page.empty.title.text() == "No matches")


def test_a_slow_search_holds_nothing_up_and_its_late_answer_is_dropped(host, launch, make_repo):
    release = threading.Event()

    def stall(request):
        if isinstance(request, SearchCode) and request.query == "hash_password":
            release.wait(60)

    ui = launch(Tapped(host.service, stall))
    ui.index(make_repo(AUTH))
    page = ui.window.search
    ui.window.turn_to(page)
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
        ("x=1;" * 9000, "a.min.js", "x=1;" * 9000),
        ("", "a.py", ""),
    ],
    ids=["windows", "false breaks", "markup", "minified", "empty"],
)
def test_colouring_keeps_the_text_and_its_lines(code, file_path, shown):
    assert "".join(text for _, text in syntax.colour(code, "", file_path)) == shown


def test_colouring_tells_keywords_from_names():
    runs = syntax.colour("def greet(): pass", "python", "script")
    assert (Tone.DANGER, "def") in runs
    assert (Tone.ACCENT, "greet") in runs


def searches(ui):
    return [request.query for request in ui.service.requests if isinstance(request, SearchCode)]
