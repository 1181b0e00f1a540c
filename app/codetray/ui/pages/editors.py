"""The editors that Codetray can connect, and text to paste into the others."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from codetray.contract.editors import ConnectEditor, DisconnectEditor, Editor, Snippet
from codetray.contract.errors import CodetrayError
from codetray.contract.settings import ChangeSettings
from codetray.ui.actions import Actions
from codetray.ui.activity_wording import sentence
from codetray.ui.dialogs import MEDIUM_SHEET, Sheet
from codetray.ui.kit.blocks import Notice, Pane
from codetray.ui.kit.controls import Button, CopyButton, TextBox
from codetray.ui.kit.layout import down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction, with_headings
from codetray.ui.kit.text import short_path
from codetray.ui.kit.theme import Tone
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore

_LOOKS = {
    "connected": ("Connected", "done", Tone.GOOD),
    "not_connected": ("Not connected", "agents", Tone.MUTED),
    "outdated": ("Out of date", "warning", Tone.WARNING),
    "unreadable": ("Cannot be edited", "warning", Tone.WARNING),
}
_ADD_LABELS = {"guide": "Add a guide to the tools", "hook": "Add a hook that checks edits"}


class EditorsPane(Pane):
    """The list of editors, with buttons to connect and disconnect them.

    With `found_only`, editors that are not installed stay out of the way until they are asked for.
    """

    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions, *, found_only: bool = False) -> None:
        super().__init__()
        self._bridge, self._store, self._found_only = bridge, store, found_only
        self.login_button = Button(
            "Start at login", partial(actions.change, ChangeSettings(start_at_login=True))
        )
        self.info = Notice(Tone.ACCENT, self.login_button, dismissible=True)
        self._has_connected = False
        self.list = RowList("Editors")
        # The notice goes below, so that no button moves from under the pointer.
        self.setLayout(down(self.list, self.info, grow=self.list))
        self.shown.connect(lambda: store.reload_editors())
        for change in (store.editors_changed, store.activity_changed, store.settings_changed):
            change.connect(self._refresh)

    def _refresh(self) -> None:
        starts_at_login = self._store.settings is None or self._store.settings.start_at_login
        self.login_button.setVisible(self._has_connected and not starts_at_login)
        if not (listed := self._store.editors):
            return
        found = [
            editor
            for editor in listed.editors
            if editor.found or editor.state != "not_connected" or editor.client in self._store.latest_calls
        ]
        others = [self._row(editor) for editor in listed.editors if editor not in found]
        by_hand = [self._snippet_row(snippet) for snippet in listed.snippets]
        groups = {"On this computer": [self._row(editor) for editor in found]}
        if not found:
            groups = {"No editor was found on this computer. You can still connect one.": others + by_hand}
        elif self._found_only:
            more = RowAction("Show them", self._show_all)
            groups["Is yours missing?"] = [Row("more", "Other editors", glyph="more", actions=(more,))]
        else:
            groups |= {"Set up by hand": by_hand, "Not found on this computer": others}
        self.list.show_rows(with_headings(groups))

    def _show_all(self) -> None:
        self._found_only = False
        self._refresh()

    def _row(self, editor: Editor) -> Row:
        status, glyph, tone = _LOOKS[editor.state]
        extras = [f"With the {' and the '.join(editor.extras)}"] if editor.extras else []
        latest = self._store.latest_calls.get(editor.client)
        return Row(
            editor.client,
            editor.name,
            glyph=glyph,
            tone=tone,
            status=status,
            lines=(sentence(latest) if latest else short_path(editor.file), *extras),
            note=short_path(editor.problem or ""),
            actions=tuple(self._row_actions(editor)),
        )

    def _row_actions(self, editor: Editor) -> Iterator[RowAction]:
        connect = partial(self._change, editor, ConnectEditor(editor.client))
        disconnect = partial(self._change, editor, DisconnectEditor(editor.client))
        match editor.state:
            case "not_connected":
                yield RowAction("Connect", connect, primary=editor.found)
            case "connected":
                yield RowAction("Disconnect", disconnect)
            case "outdated":
                yield RowAction("Reconnect", connect, primary=True)
                yield RowAction("Disconnect", disconnect, menu_only=True)
            case "unreadable":
                yield RowAction("Try again", connect, menu_only=True)
        for extra in editor.available_extras if editor.state == "connected" else ():
            if extra not in editor.extras:
                request = ConnectEditor(editor.client, guide=extra == "guide", hook=extra == "hook")
                add = partial(self._change, editor, request)
                yield RowAction(_ADD_LABELS[extra], add, menu_only=True)
        by_hand = partial(self._show_snippet, _snippet(editor))
        yield RowAction("Set up by hand…", by_hand, menu_only=editor.state != "unreadable")

    def _snippet_row(self, snippet: Snippet) -> Row:
        show = RowAction("Show how…", partial(self._show_snippet, snippet))
        return Row(
            snippet.name, snippet.name, glyph="code", lines=(short_path(snippet.where),), actions=(show,)
        )

    def _change(self, editor: Editor, request: ConnectEditor | DisconnectEditor) -> None:
        async def change() -> None:
            self.info.say(None)
            try:
                message = short_path((await self._bridge.command(request)).message)
                self._has_connected = isinstance(request, ConnectEditor)
                caveat = f" Codetray must be running for {editor.name} to use it."
                self.info.say(message + caveat * self._has_connected)
                self._refresh()
            except CodetrayError as error:
                if "snippet" not in error.details:
                    raise
                self._show_snippet(Snippet(editor.name, error.message, error.details["snippet"]))
            finally:
                self._store.reload_editors()

        self._bridge.spawn(change())

    def _show_snippet(self, snippet: Snippet) -> None:
        if endpoint := self._store.endpoint:
            SnippetSheet(self.window(), snippet, endpoint.token).open()


class SnippetSheet(Sheet):
    """A dialog with settings to paste. The token is copied but never shown, since screens get shared."""

    def __init__(self, parent: QWidget, snippet: Snippet, token: str) -> None:
        caution = "\n\nThe copy includes your token. Treat it like a password." * (token in snippet.text)
        super().__init__(
            parent, f"Set up {snippet.name}", short_path(snippet.where) + caution, width=MEDIUM_SHEET
        )
        self.snippet = TextBox("Text to paste", snippet.text.replace(token, "•" * 12), 240)
        self.copy_button = CopyButton("Copy text", lambda: snippet.text)
        self.body.addWidget(self.snippet)
        self.offer_close(self.copy_button)


def _snippet(editor: Editor) -> Snippet:
    return Snippet(editor.name, f"Add this to {editor.file}", editor.snippet)
