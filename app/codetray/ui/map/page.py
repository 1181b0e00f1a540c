"""The Map page: the parts of a repository and what each uses, one folder at a time."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog

from codetray.contract.code_map import CodeMap, MapArrow, MapBox, MapCode, Members
from codetray.contract.errors import CodetrayError
from codetray.contract.phrases import count
from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import Card, EmptyState, Label, WindowPage
from codetray.ui.kit.controls import Button, Dropdown
from codetray.ui.kit.layout import across, boxed, down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, with_headings
from codetray.ui.kit.text import joined, short_path, unique_labels
from codetray.ui.map import wording
from codetray.ui.map.arrow_sheet import ArrowSheet
from codetray.ui.map.canvas import MapCanvas
from codetray.ui.map.picture import MapPicture
from codetray.ui.map.saving import as_png
from codetray.ui.no_folders import NoFolders
from codetray.ui.state.bridge import Bridge, Reloader
from codetray.ui.state.store import UiStore

_LIST_WIDTH = 200
_LIST_PADDING = 44


class _Level(NamedTuple):
    """A box that was gone into. A group has no path to go by, so it has a `name`."""

    members: Members = ("",)
    is_exact: bool = False
    name: str = ""


class MapPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__("Map", "map", None)
        self._bridge, self._store, self._actions = bridge, store, actions
        self._reload = Reloader(bridge, self._load)
        self._levels = [_Level()]
        self._found: CodeMap | None = None
        self._came_from: Members | None = None
        self._wants_choice = False
        self._arrows: dict[str, MapArrow] = {}
        self.repository = Dropdown("Repository to map", {})
        self.up_button = Button("↑ Up", self.go_up)
        self.up_button.setAccessibleName("Up")
        self.place = Label(strong=True)
        self.save_button = Button("Save picture…", self._choose_file)
        self.canvas = MapCanvas()
        self.list = RowList("Arrows", dense=True, opens_on_click=True)
        self.list.setFixedWidth(_LIST_WIDTH)
        self.legend = Label(scale=0.93, muted=True)
        self.retry_button = Button("Try again", lambda: self._reload())
        self.empty = EmptyState("map", "", "", self.retry_button)
        self.no_folders = NoFolders("Nothing to map yet", actions)
        card = Card(down(self.canvas, margins=(2, 2, 2, 2)))
        tools = self.repository, self.up_button, self.place, self.save_button
        self._tools = boxed(across(*tools, grow=self.place, gap=10))
        self._drawing = boxed(down(across(card, self.list, grow=card, gap=10), self.legend, gap=8))
        self.body.addWidget(self._tools)
        for filling in (self._drawing, self.empty, self.no_folders):
            self.body.addWidget(filling, 1)

        self.repository.currentIndexChanged.connect(self._begin_anew)
        self.canvas.box_opened.connect(self._go_into)
        self.canvas.arrow_opened.connect(self._open_arrow)
        self.canvas.back_wanted.connect(self.go_up)
        self.canvas.current_changed.connect(self._list_arrows)
        self.list.current_changed.connect(self._mark_arrow)
        for keys in ("Alt+Up", "Backspace"):
            QShortcut(QKeySequence(keys), self).activated.connect(self.go_up)
        QShortcut(QKeySequence("Ctrl+S"), self).activated.connect(self._choose_file)
        for change in (self.shown, store.index_changed):
            change.connect(self._refresh)

    def go_up(self) -> None:
        if levels := self._outer_levels():
            if self.list.hasFocus():
                self.canvas.setFocus()
            self._go(levels, came_from=self._levels[-1].members)

    def _outer_levels(self) -> list[_Level]:
        outer = self._found.outer if self._found else None
        return self._levels[:-1] or ([_Level(outer, is_exact=True)] if outer else [])

    def save(self, path: str) -> None:
        if self.canvas.picture:
            title = joined(*dict.fromkeys([self.repository.currentText(), self._place()]))
            self._bridge.spawn(self._write(Path(path), as_png(self.canvas.picture, title)))

    def _refresh(self) -> None:
        """Draw the map again. A hidden page catches up when it is shown."""
        if not self.isVisible():
            return
        before = self.repository.value
        self.repository.offer(unique_labels({one.path: one.name for one in self._store.repositories}))
        if self.repository.value != before or not before:
            self._begin_anew()
        else:
            self._reload()

    def _begin_anew(self) -> None:
        self.canvas.choose(None)
        self._go([_Level()])

    def _go_into(self, box: MapBox) -> None:
        self._go([*self._levels, _Level(box.members, name=box.name * (box.kind == "group"))])

    def _go(self, levels: list[_Level], came_from: Members | None = None) -> None:
        # Someone who is using the keyboard keeps a chosen box. For the mouse it would only hide the rest.
        self._came_from, self._wants_choice = came_from, self.canvas.current is not None
        self._levels, self._found = levels, None
        self.canvas.show_map(None)
        self._show("Drawing the map…")
        self._reload()

    async def _load(self) -> None:
        repo, levels = self.repository.value, self._levels
        if not repo:
            return
        try:
            found = await self._bridge.ask(MapCode(levels[-1].members, levels[-1].is_exact, repo=repo))
        except CodetrayError as error:
            if levels is self._levels:
                self._show(problem=("The map could not be drawn", error.message))
            return
        if levels is not self._levels:
            return
        self._found = found
        if found.boxes:
            self._show_map(found)
        elif found.so_far:
            self._show(problem=("Still reading the code…", "The map shows here as soon as there is one."))
        else:
            self._show(problem=("No source code here", "A map leaves out tests, prose and generated files."))
        if found.timed_out and self.isVisible():
            self._reload()  # The host keeps what it has read, so the next map goes on from there.

    def _show_map(self, found: CodeMap) -> None:
        before = self.canvas.picture
        if before is None or (before.map.boxes, before.map.arrows) != (found.boxes, found.arrows):
            self._show("")  # The canvas must have its size before the map is laid out.
            self.canvas.show_map(found)
        assert self.canvas.picture is not None
        self.canvas.picture.map = found
        if self._wants_choice:
            self._wants_choice = False
            self.canvas.choose_members(self._came_from)
            self.canvas.choose_any()
        reading = (
            f"Still reading: {found.files_read:,} of {count(found.total_files, 'file')}. " * found.timed_out
        )
        self._show(
            f"{reading}{wording.legend(self.canvas.picture)} Click a folder or an arrow to look inside."
        )

    def _show(self, legend: str = "", problem: tuple[str, str] | None = None) -> None:
        has_repository = bool(self.repository.value)
        if problem:
            self.canvas.show_map(None)
            self.empty.say(*problem)
        self.legend.setText(legend)
        self.place.setText(self._place())
        self.up_button.setVisible(bool(self._outer_levels()))
        self.save_button.setVisible(problem is None)
        self._tools.setVisible(has_repository)
        self._drawing.setVisible(has_repository and problem is None)
        self.empty.setVisible(has_repository and problem is not None)
        self.no_folders.setVisible(not has_repository)

    def _place(self) -> str:
        level = self._levels[-1]
        members = self._found.members if self._found else level.members
        folder = members[0].removesuffix("/").rpartition("/")[0] if level.name else members[0]
        return joined(folder.removesuffix("/").replace("/", " / "), level.name)

    def _list_arrows(self) -> None:
        """List the chosen box's arrows, or else all of them with the troublesome ones first."""
        picture, box = self.canvas.picture, self.canvas.current
        self._arrows = {}
        self.list.show_rows([])
        if picture is None:
            return
        arrows = sorted(picture.map.arrows, key=lambda one: -one.files)
        if box is None:
            broken = [one for one in arrows if one.broken_rules]
            closing = [one for one in arrows if one in picture.layout.backward and one not in broken]
            rest = [one for one in arrows if one not in broken and one not in closing]
            groups = {
                "Broken rules": broken,
                "Cycles": closing,
                "Other arrows" if broken or closing else "Arrows": rest,
            }
        else:
            name = picture.map.boxes[box].name
            groups = {
                f"{name} uses": [one for one in arrows if one.source == box],
                f"{name} is used by": [one for one in arrows if one.target == box],
            }
        rows = {title: [self._row(picture, one, box) for one in group] for title, group in groups.items()}
        self.list.show_rows(with_headings(rows) or [Row("none", "No arrows", heading=True)])

    def _row(self, picture: MapPicture, arrow: MapArrow, box: int | None) -> Row:
        self._arrows[key := f"{arrow.source}:{arrow.target}"] = arrow
        source, target = (picture.map.boxes[end].name for end in (arrow.source, arrow.target))
        names = [target if box == arrow.source else source] if box is not None else [f"{source} → {target}"]
        if box is None and self.fontMetrics().horizontalAdvance(names[0]) > _LIST_WIDTH - _LIST_PADDING:
            names = [source, f"→ {target}"]
        facts = wording.arrow_facts(picture, arrow)
        return Row(key, names[0], lines=(*names[1:], *facts), open=partial(self._open_arrow, arrow))

    def _mark_arrow(self) -> None:
        self.canvas.mark(self._arrows.get(row.key) if (row := self.list.current) else None)

    def _open_arrow(self, arrow: MapArrow) -> None:
        if picture := self.canvas.picture:
            ArrowSheet(
                self.window(), self._bridge, self._actions, self.repository.value, picture, arrow
            ).open()

    def _choose_file(self) -> None:
        if self.canvas.picture is None:
            return
        picker = QFileDialog(self.window(), "Save the map", str(Path.home()), "PNG picture (*.png)")
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        picker.setDefaultSuffix("png")
        picker.selectFile(f"{Path(self.repository.value).name}-map.png")
        picker.fileSelected.connect(self.save)
        picker.open()

    async def _write(self, path: Path, png: bytes) -> None:
        try:
            await self._bridge.compute(lambda: path.write_bytes(png))
        except OSError as error:
            self._bridge.failed.emit(f"The picture could not be saved as {path}: {error.strerror}.")
        else:
            self._actions.informed.emit(f"The picture is saved as {short_path(str(path))}")
