"""One search result: where it is, and its file, open at the match."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from codetray.contract.errors import CodetrayError
from codetray.contract.search import PreviewFile, SearchResult
from codetray.ui.kit.blocks import Card, Divider, Label
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import across, down
from codetray.ui.kit.text import joined
from codetray.ui.search import syntax
from codetray.ui.search.code_view import CodeView
from codetray.ui.state.bridge import Bridge, LatestTask


class ResultPreview(Card):
    def __init__(self, bridge: Bridge, open_in_editor: Callable[[], None]) -> None:
        super().__init__()
        self._bridge = bridge
        self._loading = LatestTask(bridge)
        self._wanted: tuple[SearchResult, str] | None = None
        self.path = Label(strong=True)
        self.path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.place = Label(scale=0.93, muted=True)
        self.open_button = Button("Open in editor", open_in_editor)
        self.code = CodeView()

        words = down(self.path, self.place, gap=3)
        heading = across(words, self.open_button, grow=words, margins=(14, 10, 10, 10))
        self.setLayout(down(heading, Divider(), self.code, grow=self.code, gap=0, margins=(0, 0, 0, 2)))
        self.setMinimumWidth(300)

    def show_result(self, result: SearchResult, query: str) -> None:
        if (result, query) != self._wanted:
            self._wanted = result, query
            self._loading.run(self._show(result, query))

    async def _show(self, result: SearchResult, query: str) -> None:
        first, last = result.start_line, result.end_line
        try:
            request = PreviewFile(result.repo_path, result.file_path, result.branch)
            text, begins = (await self._bridge.query(request)).text, 1
        except CodetrayError:  # The file has left the index since the search.
            text, begins = result.content, first
        excerpt = await self._bridge.compute(lambda: syntax.excerpt(text, begins, around=first))
        self.path.setText(result.file_path)
        lines = f"line {first}" if first == last else f"lines {first}–{last}"
        self.place.setText(joined(result.repo, result.branch, lines))
        self.open_button.setVisible(result.branch is None)  # A branch's file is not on disk.
        self.code.show_code(excerpt, range(first, last + 1), query.strip())
        self.code.colour(
            await self._bridge.compute(lambda: syntax.colour(excerpt.code, result.language, result.file_path))
        )
