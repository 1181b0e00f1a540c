"""How an editor's agent reaches Codetray."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from codetray.ui import theme
from codetray.ui.actions import Actions
from codetray.ui.store import Store
from codetray.ui.theme import Tone
from codetray.ui.widgets import Button, Card, Field, Label, Notice, Page

_CONFIRMATION_MS = 1500


class AgentsPage(Page):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(
            "Agents", "agents", "Give your editor this address and token, and its agent can search your code."
        )
        self._store = store
        self.url = Field("Endpoint address")
        self.token = Field("Access token")
        self.token.setEchoMode(Field.EchoMode.Password)
        self.copy_url = CopyButton("Copy address", actions.copy_url)
        self.copy_token = CopyButton("Copy token", actions.copy_token)
        self.notice = Notice(Tone.WARNING)

        card = Card()
        form = QVBoxLayout(card)
        form.setContentsMargins(22, 20, 22, 22)
        form.setSpacing(4)
        _add_entry(
            form,
            "Address",
            "Add it as an MCP server of type HTTP. It works on this computer only.",
            self.url,
            self.copy_url,
        )
        form.addSpacing(20)
        _add_entry(
            form,
            "Token",
            "Sent in the header “Authorization: Bearer …”. Treat it like a password.",
            self.token,
            self.copy_token,
        )
        self.body.addWidget(card)
        self.body.addWidget(self.notice)
        self.body.addStretch()
        store.endpoint_changed.connect(self._refresh)

    def _refresh(self) -> None:
        if endpoint := self._store.endpoint:
            self.url.setText(endpoint.url)
            self.token.setText(endpoint.token)
            self.token.setCursorPosition(0)
            self.notice.say(endpoint.token_notice)


class CopyButton(Button):
    """Says "Copied" for a moment, since the clipboard shows nothing."""

    def __init__(self, text: str, copy: Callable[[], None]) -> None:
        super().__init__(text, copy)
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 20)
        self._restore = QTimer(self, singleShot=True, interval=_CONFIRMATION_MS)
        self._restore.timeout.connect(lambda: self.setText(text))
        self.clicked.connect(self._confirm)

    def _confirm(self) -> None:
        self.setText("Copied")
        self._restore.start()


def _add_entry(form: QVBoxLayout, title: str, advice: str, field: Field, copy: Button) -> None:
    field.setReadOnly(True)
    field.setFont(theme.code_font())
    row = QHBoxLayout()
    row.setContentsMargins(0, 6, 0, 0)
    row.setSpacing(8)
    row.addWidget(field, 1)
    row.addWidget(copy)
    form.addWidget(Label(title, strong=True))
    form.addWidget(Label(advice, muted=True))
    form.addLayout(row)
