"""The settings that few people need, and where Codetray keeps its files."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from codetray.contract.settings import MAX_FILE_SIZE_KB, ChangeSettings
from codetray.ui.actions import Actions
from codetray.ui.dialogs import LIST_HEIGHT, PORTS
from codetray.ui.kit.blocks import Label, captioned, card_of, scrolling
from codetray.ui.kit.controls import Button, NumberField
from codetray.ui.kit.layout import across, down
from codetray.ui.kit.text import joined, short_path, size
from codetray.ui.pages.vector_settings import CHROMA, MODEL, SettingsGroup, VectorSheet
from codetray.ui.pages.worktrees import WorktreesPane
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore


class AdvancedPane(QWidget):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._bridge, self._store, self._actions = bridge, store, actions
        change = actions.change
        self.port = NumberEntry(NumberField("Port", *PORTS), lambda port: change(ChangeSettings(port=port)))
        self.file_size = NumberEntry(
            NumberField("File size limit", 1, MAX_FILE_SIZE_KB, "KB"),
            lambda limit: change(ChangeSettings(max_file_size_kb=limit)),
        )
        self.model, self.server = Label(scale=0.93, muted=True), Label(scale=0.93, muted=True)
        self.change_model, self.change_server = self._change_button(MODEL), self._change_button(CHROMA)
        self.data = Label(scale=0.93, muted=True)
        self.open_data = Button("Open folder", lambda: self._open(logs=False))
        self.open_logs = Button("Open logs", lambda: self._open(logs=True))
        self.worktrees = WorktreesPane(bridge, actions)
        self.worktrees.setFixedHeight(LIST_HEIGHT)

        limits = card_of(
            captioned("Port", "Where editors reach Codetray. Connected editors follow a change.", self.port),
            captioned("File size limit", "Larger files are skipped.", self.file_size),
        )
        vectors = card_of(
            captioned(MODEL.title, self.model, self.change_model),
            captioned(CHROMA.title, self.server, self.change_server),
        )
        files = card_of(
            captioned("Data folder", self.data, self.open_data),
            captioned("Logs", "Useful when something goes wrong.", self.open_logs),
        )
        self.setLayout(down(scrolling(limits, vectors, files, self.worktrees)))
        store.settings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        if settings := self._store.settings:
            self.file_size.show_value(settings.max_file_size_kb)
            self.port.show_value(settings.port)
            self.model.setText(
                joined(settings.model, settings.model_url) or "The built-in one, on this computer."
            )
            self.server.setText(settings.chroma_url or "None. The vectors stay on this computer.")
            self.data.setText(joined(short_path(settings.data_folder), size(settings.data_bytes)))

    def _change_button(self, part: SettingsGroup) -> Button:
        def show() -> None:
            if settings := self._store.settings:
                VectorSheet(self.window(), self._bridge, part, settings).open()

        button = Button("Change…", show)
        button.setAccessibleName(f"Change: {part.title}")
        return button

    def _open(self, *, logs: bool) -> None:
        if settings := self._store.settings:
            self._actions.open_folder(settings.log_folder if logs else settings.data_folder)


class NumberEntry(QWidget):
    """A number field that takes effect only on Enter or Apply, never while it is half typed."""

    def __init__(self, number: NumberField, apply: Callable[[int], None]) -> None:
        super().__init__()
        self.number, self._apply = number, apply
        self._applied = number.value()
        self._editing = False
        self.button = Button("Apply", self._submit, "primary")
        self.button.setAccessibleName(f"Apply {number.accessibleName().lower()}")
        self.button.hide()
        number.setFixedWidth(number.fontMetrics().averageCharWidth() * 16)
        self.setLayout(across(number, self.button))
        number.valueChanged.connect(lambda value: self._set_editing(value != self._applied))
        number.returnPressed.connect(self._submit)

    def show_value(self, value: int) -> None:
        """Show the value that is in force, unless a number is being typed."""
        self._applied = value
        if not self._editing:
            self.number.setMinimum(min(value, self.number.minimum()))  # The command line allows more.
            self.number.setValue(value)

    def _set_editing(self, editing: bool) -> None:
        self._editing = editing
        self.button.setVisible(editing)

    def _submit(self) -> None:
        self.number.interpretText()
        if self._editing:
            self._set_editing(False)
            self._apply(self.number.value())
