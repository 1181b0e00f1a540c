from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from codetray.contract.code_map import MapArrow
from codetray.contract.jobs import StartIndexing
from codetray.contract.rules import ROOT_FILE
from codetray.ui.map.layout import lay_out
from tests.support.repos import LAYERED


@pytest.fixture
def folder(make_repo):
    return make_repo(LAYERED)


@pytest.fixture
def page(ui, folder):
    ui.index(folder)
    ui.window.turn_to(ui.window.map)
    shows(ui, "web", "db", "util")
    return ui.window.map


def shows(ui, *names):
    canvas = ui.window.map.canvas
    ui.until(lambda: canvas.picture and {box.name for box in canvas.picture.map.boxes} == set(names))


def position_of(canvas, name):
    return [box.name for box in canvas.picture.map.boxes].index(name)


def arrow_of(canvas, source, target):
    ends = position_of(canvas, source), position_of(canvas, target)
    return next(one for one in canvas.picture.map.arrows if (one.source, one.target) == ends)


def click(ui, point):
    canvas = ui.window.map.canvas
    ui.qtbot.mouseClick(
        canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.transform().map(point).toPoint()
    )


def test_a_click_goes_into_a_folder_and_up_comes_back(ui, page):
    frames = [page.canvas.picture.boxes[position_of(page.canvas, name)] for name in ("web", "db", "util")]
    assert frames[0].bottom() < frames[1].top() < frames[1].bottom() < frames[2].top()
    assert frames[0].height() > frames[2].height()

    click(ui, frames[0].center())
    shows(ui, "pages.py", "forms.py")
    assert page.place.text() == "web"
    assert "a dashed arrow closes it" in page.legend.text()

    ui.click(page.up_button)
    shows(ui, "web", "db", "util")
    assert not page.up_button.isVisible()


def test_an_arrow_shows_its_lines_and_is_forbidden_only_on_confirmation(ui, page, folder):
    def draft():
        click(ui, page.canvas.picture.paths[arrow_of(page.canvas, "web", "db")].pointAtPercent(0.5))
        sheet = ui.until(ui.dialog)
        assert [(row.title, row.code) for row in ui.until(lambda: sheet.list.rows)] == [
            ("web/pages.py:1", "from db.store import load"),
            ("web/pages.py:6", "return forms.field(load())"),
        ]
        ui.click(sheet.forbid_button)
        return ui.until(lambda: ui.dialog() is not sheet and ui.dialog())

    ui.qtbot.keyClick(draft().confirm_button, Qt.Key.Key_Return)
    assert not (folder / ROOT_FILE).exists()

    confirmation = draft()
    rule = confirmation.rule.toPlainText()
    assert "broken on 2 lines" in confirmation.text.text()
    ui.click(confirmation.confirm_button)

    ui.until(lambda: arrow_of(page.canvas, "web", "db").broken_rules)
    assert (folder / ROOT_FILE).read_text() == rule + "\n"
    assert [row.title for row in page.list.rows[:2]] == ["Broken rules", "web → db"]
    assert ui.window.rules.repository.value == str(folder)


def test_the_keyboard_does_it_all(ui, page, qtbot):
    canvas = page.canvas
    canvas.setFocus(Qt.FocusReason.TabFocusReason)
    assert canvas.accessibleName().startswith("web, folder, 2 files")
    qtbot.keyClick(canvas, Qt.Key.Key_Down)
    assert [row.title for row in page.list.rows] == ["db uses", "util", "db is used by", "web"]

    qtbot.keyClick(canvas, Qt.Key.Key_Return)
    shows(ui, "store.py")
    qtbot.keyClick(canvas, Qt.Key.Key_Backspace)
    shows(ui, "web", "db", "util")
    assert canvas.accessibleName().startswith("db, ")

    qtbot.keyClick(canvas, Qt.Key.Key_Tab)
    qtbot.keyClick(page.list, Qt.Key.Key_Return)
    assert ui.until(ui.dialog).title.text() == "Where “db” uses “util”"


def test_it_is_saved_as_a_picture_or_says_why_not(ui, page, tmp_path):
    page.save(str(tmp_path / "nowhere/map.png"))
    ui.until(lambda: "could not be saved" in ui.window.error.label.text())

    ui.click(page.save_button)
    ui.dialog().selectFile(str(tmp_path / "map"))
    ui.dialog().accept()

    ui.until(ui.window.info.isVisible)
    image = QImage(str(tmp_path / "map.png"))
    assert image.height() > 2 * page.canvas.picture.size.height()
    assert len({image.pixel(image.width() // 2, y) for y in range(image.height())}) > 3


def test_a_repository_with_nothing_to_map_says_so(ui, make_repo):
    ui.service.command(StartIndexing(str(make_repo({"logo.png": b"\0"}))))
    ui.repository_row("Nothing to search")
    ui.window.turn_to(ui.window.map)
    ui.until(lambda: ui.window.map.empty.title.text() == "No source code here")


@st.composite
def graphs(draw):
    sizes = draw(st.lists(st.tuples(st.floats(50, 220), st.floats(24, 60)), min_size=1, max_size=12))
    ends = st.integers(0, len(sizes) - 1)
    weights = draw(st.dictionaries(st.tuples(ends, ends), st.integers(1, 50), max_size=40))
    reaches = {pair for pair in weights if pair[0] != pair[1]}
    for _ in sizes:
        reaches |= {(a, d) for a, b in reaches for c, d in reaches if b == c}
    return sizes, [MapArrow(a, b, files, (b, a) in reaches) for (a, b), files in weights.items() if a != b]


@settings(max_examples=150, deadline=None)
@given(graphs())
def test_any_layout_is_sound(graph):
    sizes, arrows = graph
    layout = lay_out(sizes, arrows, (700, 500))

    def covers(frame, x, y):
        return frame.left < x < frame.left + frame.width and frame.top + 0.01 < y < frame.bottom - 0.01

    for one, other in combinations(layout.frames, 2):
        is_beside = abs(one.x - other.x) >= (one.width + other.width) / 2
        assert is_beside or one.bottom < other.top or other.bottom < one.top
    assert all(one.left >= 0 and one.left + one.width <= layout.width for one in layout.frames)
    for arrow in arrows:
        if not arrow.in_cycle:
            assert layout.frames[arrow.source].bottom < layout.frames[arrow.target].top
    assert bool(layout.backward & layout.routes.keys()) == any(one.in_cycle for one in arrows)
    drawn = {end for one in layout.routes for end in (one.source, one.target)}
    assert drawn == {end for one in arrows for end in (one.source, one.target)}
    for points in layout.routes.values():
        assert not any(covers(frame, *point) for frame in layout.frames for point in points)
