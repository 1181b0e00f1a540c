"""The live list of agents' tool calls, so that the user sees what they read."""

from functools import partial

from PySide6.QtCore import QTimer

from codetray.contract.activity import ToolCall
from codetray.contract.phrases import count
from codetray.ui.kit.blocks import EmptyState, Pane
from codetray.ui.kit.layout import down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, moment, short_name
from codetray.ui.kit.theme import Tone
from codetray.ui.pages.lists import ListSheet
from codetray.ui.state.store import UiStore

_BATCH_MS = 150  # A crowd of agents makes hundreds of calls a second.
_MAX_TEXT_LENGTH = 300


class ActivityPane(Pane):
    def __init__(self, store: UiStore) -> None:
        super().__init__()
        self._store = store
        self._rows: dict[ToolCall, Row] = {}
        self.list = RowList("Agent activity")
        self.empty = EmptyState(
            "agents",
            "No agent has asked anything yet",
            "Connect an editor, then ask its agent about your code.\nEach request shows up here.",
        )
        self.setLayout(down(self.list, self.empty))
        self._batch_timer = QTimer(self, singleShot=True, interval=_BATCH_MS)
        self._batch_timer.timeout.connect(self._refresh)
        self.shown.connect(self._refresh)
        store.calls_changed.connect(self._refresh_soon)

    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._batch_timer.isActive():
            self._batch_timer.start()

    def _refresh(self) -> None:
        self._rows = {call: self._rows.get(call) or self._row(call) for call in self._store.calls}
        self.list.show_rows(list(self._rows.values()))
        self.list.setVisible(bool(self._rows))
        self.empty.setVisible(not self._rows)

    def _row(self, call: ToolCall) -> Row:
        files = RowAction(count(len(call.files), "file"), partial(self._show_files, call))
        when = joined(moment(call.at, seconds=True), f"{call.milliseconds:,} ms")
        return Row(
            str(hash(call)),
            joined(short_name(call.client), call.tool),
            glyph="failed" if call.error else "code",
            tone=Tone.DANGER if call.error else Tone.MUTED,
            lines=(joined(when, short_name(call.about, _MAX_TEXT_LENGTH)),),
            note=short_name(call.error or "", _MAX_TEXT_LENGTH),
            actions=(files,) if call.files else (),
            open=files.run if call.files else None,
        )

    def _show_files(self, call: ToolCall) -> None:
        text = joined(call.tool, moment(call.at, seconds=True), short_name(call.about, _MAX_TEXT_LENGTH))
        rows = [Row(path, path) for path in call.files]
        ListSheet(self.window(), f"What {short_name(call.client)} was shown", text, rows).open()
