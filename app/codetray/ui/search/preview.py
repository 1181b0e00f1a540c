"""One place in the code: where it is, and its file, open there."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from codetray.contract.errors import CodetrayError
from codetray.contract.search import PreviewFile
from codetray.ui.kit.blocks import Card, Divider, Label
from codetray.ui.kit.controls import Button, CopyButton
from codetray.ui.kit.layout import across, down
from codetray.ui.kit.text import joined
from codetray.ui.places import CodePlace
from codetray.ui.search import syntax
from codetray.ui.search.code_view import CodeView
from codetray.ui.search.name_bar import NameBar
from codetray.ui.state.bridge import Bridge, LatestTask

_SHORT_BRANCH = 16


class ResultPreview(Card):
    def __init__(self, bridge: Bridge, open_in_editor: Callable[[], None]) -> None:
        super().__init__()
        self._bridge = bridge
        self._loading = LatestTask(bridge)
        self._wanted: tuple[CodePlace, str] | None = None
        self._shown: CodePlace | None = None
        self.path = Label(strong=True)
        self.path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.place = Label(scale=0.93, muted=True)
        self.copy_button = CopyButton("Copy path", self.path.text, "quiet")
        self.open_button = Button("Open in editor", open_in_editor)
        self.code = CodeView()
        self.names = NameBar(bridge)

        below = across(self.place, self.copy_button, self.open_button, grow=self.place, gap=4)
        heading = down(self.path, below, gap=0, margins=(14, 10, 10, 8))
        self.setLayout(down(heading, Divider(), self.code, Divider(), self.names, grow=self.code, gap=0))
        self.setMinimumWidth(320)
        self.code.name_chosen.connect(self._look_up)
        for keys, action in (("F12", self.names.go_to_definition), ("Shift+F12", self.names.list_callers)):
            QShortcut(QKeySequence(keys), self).activated.connect(action)

    def show_place(self, place: CodePlace, query: str, *, is_name: bool) -> None:
        """Show a place. If the query `is_name` that led here, it is chosen, so that it can lead on."""
        if (place, query) != self._wanted:
            self._wanted = place, query
            self._loading.run(self._show(place, query, is_name))

    def _look_up(self, line: int, name: str, is_member: bool) -> None:
        if self._shown:
            self.names.look_up(self._shown, line, name, is_member=is_member)

    async def _show(self, place: CodePlace, query: str, is_name: bool) -> None:
        first, last = place.lines.start, place.lines.stop - 1
        try:
            request = PreviewFile(place.repo_path, place.file_path, place.branch)
            text, begins = (await self._bridge.query(request)).text, 1
        except CodetrayError:  # The file has left the index since the search.
            text, begins = place.content or place.code, first
        excerpt = await self._bridge.compute(lambda: syntax.excerpt(text, begins, around=first))
        self._shown = place
        self.path.setText(place.file_path)
        lines = f"line {first}" if first == last else f"lines {first}–{last}"
        # A long name would crowd out the code, and the filter above shows all of it.
        branch = place.branch if len(place.branch or "") <= _SHORT_BRANCH else None
        self.place.setText(joined(place.repo, branch, lines))
        self.open_button.setVisible(place.branch is None)  # A branch's file is not on disk.
        self.names.clear()
        self.code.show_code(excerpt, place.lines, query.strip(), place.line)
        if is_name:
            self.code.choose_name(query)
        self.code.colour(
            await self._bridge.compute(lambda: syntax.colour(excerpt.code, place.language, place.file_path))
        )
