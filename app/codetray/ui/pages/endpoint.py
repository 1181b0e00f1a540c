"""The address and the token, for whatever is set up by hand."""

from PySide6.QtWidgets import QLayout, QWidget

from codetray.ui.actions import Actions
from codetray.ui.kit import theme
from codetray.ui.kit.blocks import Card, Divider, Notice, captioned
from codetray.ui.kit.controls import Button, CopyButton, TextField
from codetray.ui.kit.layout import STRETCH, across, down
from codetray.ui.kit.theme import Tone
from codetray.ui.state.store import UiStore


class EndpointPane(QWidget):
    def __init__(self, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._store = store
        self.url = TextField("Endpoint address")
        self.token = TextField("Access token")
        self.token.setEchoMode(TextField.EchoMode.Password)
        self.copy_url = CopyButton("Copy address", self.url.text)
        self.copy_token = CopyButton("Copy token", self.token.text)
        self.rotate_button = Button("Rotate token…", actions.rotate_token)
        self.notice = Notice(Tone.WARNING)

        entries = down(
            captioned("Address", "Add it as an MCP server of type HTTP. It works on this computer only."),
            _copyable(self.url, self.copy_url),
            Divider(),
            captioned("Token", "Sent in the header “Authorization: Bearer …”. Treat it like a password."),
            _copyable(self.token, self.copy_token),
            Divider(),
            captioned("New token", "If the token may have got out, replace it.", self.rotate_button),
            gap=0,
        )
        self.setLayout(down(Card(entries), self.notice, STRETCH))
        store.endpoint_changed.connect(self._refresh)

    def _refresh(self) -> None:
        if endpoint := self._store.endpoint:
            self.url.setText(endpoint.url)
            self.token.setText(endpoint.token)
            self.token.setCursorPosition(0)
            self.notice.say(endpoint.token_notice)


def _copyable(field: TextField, copy: Button) -> QLayout:
    field.setReadOnly(True)
    field.setFont(theme.code_font())
    return across(field, copy, grow=field, margins=(18, 0, 16, 16))
