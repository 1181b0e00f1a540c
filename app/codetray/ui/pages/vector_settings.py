"""Choosing the embedding model and the Chroma server, each with a way to test it first."""

from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from codetray.contract.errors import CodetrayError
from codetray.contract.settings import KEY_OF, WHAT_LEAVES, ChangeSettings, SettingsView, TrySettings
from codetray.contract.wire import read_request
from codetray.ui.dialogs import MEDIUM_SHEET, Sheet
from codetray.ui.kit.blocks import Label, Notice
from codetray.ui.kit.controls import Button, TextField
from codetray.ui.kit.theme import Tone
from codetray.ui.state.bridge import Bridge, LatestTask


class SettingsGroup(NamedTuple):
    """The settings that one dialog edits.

    `fields` gives each setting's label, and what it means when it is left empty.
    """

    name: str
    title: str
    about: str
    fields: dict[str, tuple[str, str]]


MODEL = SettingsGroup(
    "model",
    "Embedding model",
    "Name an ONNX model on Hugging Face, a folder that holds one, or a model at an OpenAI-compatible "
    "service. Your code is then indexed again in the background, and search works meanwhile.",
    {
        "model": ("Model", "The built-in one"),
        "model_url": ("Service address", "None: it runs on this computer"),
        "model_key": ("Service key", "None"),
        "model_file": ("ONNX file", "onnx/model.onnx"),
        "model_pooling": ("Pooling", "As its files say; or mean, cls or last"),
        "model_query_prefix": ("Query prefix", "As its files say"),
        "model_passage_prefix": ("Passage prefix", "As its files say"),
        "model_max_tokens": ("Most tokens", "As its files say"),
    },
)
CHROMA = SettingsGroup(
    "chroma",
    "Chroma server",
    "With a server, a team computes each vector only once. The vectors that you have are copied there.",
    {
        "chroma_url": ("Server address", "None: vectors stay on this computer"),
        "chroma_key": ("Token", "None"),
        "chroma_tenant": ("Tenant", "default_tenant"),
        "chroma_database": ("Database", "default_database"),
        "chroma_ca_file": ("Trusted certificates", "The usual authorities"),
    },
)
# These fields apply only with a service, or only without one.
_ONLY_IF_REMOTE = {"model_key": True, "model_file": False, "model_pooling": False}


class VectorSheet(Sheet):
    """A dialog that tests and saves the settings of the model or of the Chroma server.

    What would leave the computer is shown as soon as an address is typed, and so before it is saved.
    """

    def __init__(self, parent: QWidget, bridge: Bridge, part: SettingsGroup, settings: SettingsView) -> None:
        super().__init__(parent, part.title, part.about, width=MEDIUM_SHEET)
        self._bridge, self._part = bridge, part
        self._working = LatestTask(bridge)
        self._before = {name: str(getattr(settings, name) or "") for name in part.fields}
        self.fields = {name: TextField(label, empty) for name, (label, empty) in part.fields.items()}
        self.disclosure, self.failure, self.success = (
            Notice(Tone.WARNING),
            Notice(Tone.DANGER),
            Notice(Tone.ACCENT),
        )
        self.test_button = Button("Test", lambda: self._working.run(self._test()))
        self.save_button = Button("Save", lambda: self._working.run(self._save()), "primary")

        self._form = form = QFormLayout(horizontalSpacing=16, verticalSpacing=6)
        for name, field in self.fields.items():
            field.setText(self._before[name])
            field.textChanged.connect(lambda: self._show_status())
            if name in KEY_OF.values():
                field.setEchoMode(QLineEdit.EchoMode.Password)
            label = Label(part.fields[name][0])
            label.setMinimumWidth(label.fontMetrics().averageCharWidth() * 20)
            label.setMinimumHeight(field.sizeHint().height() + 6)  # This lines it up with its field.
            form.addRow(label, field)
        self.body.addLayout(form)
        for notice in (self.disclosure, self.failure, self.success):
            self.body.addWidget(notice)
        self.offer(self.test_button, Button("Cancel", self.reject), default=self.save_button)
        self.fields[next(iter(part.fields))].setFocus()
        self.finished.connect(self._working.cancel)
        self._show_status()

    def _changes(self) -> dict[str, Any]:
        texts = {
            name: field.text() if "prefix" in name else field.text().strip()
            for name, field in self.fields.items()
        }
        changes: dict[str, Any] = {name: text for name, text in texts.items() if text != self._before[name]}
        if (tokens := changes.get("model_max_tokens")) is not None and (tokens or "0").isdecimal():
            changes["model_max_tokens"] = int(tokens or 0)
        return changes

    async def _test(self) -> None:
        self._show_status(
            success="Testing… A model may have to be downloaded first." if self._part is MODEL else "Testing…"
        )
        try:
            check = await self._bridge.query(TrySettings(self._part.name, self._changes()))
        except CodetrayError as error:
            self._show_status(failure=error.message)
        else:
            self._show_status(**{"success" if check.status == "ok" else "failure": check.message})

    async def _save(self) -> None:
        try:
            await self._bridge.command(read_request(ChangeSettings, self._changes()))
        except CodetrayError as error:
            self._show_status(failure=error.message)
        else:
            self.accept()

    def _show_status(self, failure: str | None = None, success: str | None = None) -> None:
        address = f"{self._part.name}_url"
        is_remote = bool(self.fields[address].text().strip())
        for name in self.fields.keys() & _ONLY_IF_REMOTE.keys():
            self._form.setRowVisible(self.fields[name], _ONLY_IF_REMOTE[name] == is_remote)
        self.disclosure.say(WHAT_LEAVES[address] if is_remote else None)
        self.failure.say(failure)
        self.success.say(success)
        self._fit()
