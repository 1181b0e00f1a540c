"""A notice that shows the progress or failure of the model's download."""

from PySide6.QtWidgets import QProgressBar, QWidget

from codetray.contract.model import FetchModel
from codetray.ui.actions import Actions
from codetray.ui.dialogs import MEDIUM_SHEET, Sheet
from codetray.ui.kit.blocks import Notice
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import down
from codetray.ui.kit.theme import Tone
from codetray.ui.state.store import UiStore

_FAILURE = (
    "The model for search by meaning could not be downloaded.\n"
    "Check your internet connection. Search by keyword works meanwhile."
)
_CHOSEN_FAILURE = (
    "The model that was chosen in Settings is not available.\nSearch by keyword works meanwhile."
)


class ModelNotice(QWidget):
    def __init__(self, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._store = store
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Model download")
        self.bar.setFixedSize(180, 6)
        self.retry_button = Button("Try again", lambda: actions.send(FetchModel()))
        self.details_button = Button("Why?", self._explain, "quiet")
        self.details_button.setAccessibleName("Why the model is not available")
        self.progress = Notice(Tone.ACCENT, self.bar)
        self.failure = Notice(Tone.WARNING, self.details_button, self.retry_button)
        self._fetching = False
        self.setLayout(down(self.progress, self.failure))
        self.hide()
        store.model_changed.connect(self._refresh)

    def _refresh(self) -> None:
        model = self._store.model
        failed = model.state == "failed"
        # A new try reads as "loading" until much has arrived. The usual load from disk goes unmentioned.
        self._fetching = (
            failed or model.state == "downloading" or (self._fetching and model.state == "loading")
        )
        progress = f"Downloading the model that lets Codetray search by meaning: {model.percentage}%"
        self.bar.setValue(model.percentage)
        self.progress.say(progress if self._fetching and not failed else None)
        self.failure.say((_FAILURE if model.is_built_in else _CHOSEN_FAILURE) if failed else None)
        self.setVisible(self._fetching)

    def _explain(self) -> None:
        sheet = Sheet(
            self.window(), "The model is not available", self._store.model.problem or "", width=MEDIUM_SHEET
        )
        sheet.offer_close()
        sheet.open()
