"""The dialogs that install Codetray and remove it."""

from PySide6.QtWidgets import QWidget

from codetray.contract.installation import Installed, Program
from codetray.contract.settings import SettingsView
from codetray.ui.dialogs import ConfirmDialog, Sheet
from codetray.ui.kit.blocks import Card, captioned
from codetray.ui.kit.controls import Button, Switch
from codetray.ui.kit.text import short_path, size

WHY_INSTALL = "It gets a place among your apps, starts faster, and no longer needs the download."


class InstallSheet(Sheet):
    """A dialog that stays while Codetray is being installed, and then says what happens next."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Installing Codetray…", "This takes a few seconds.")
        self.button = Button("Continue", self.accept, "primary")
        self.offer(default=self.button)
        self.button.setEnabled(False)

    def show_done(self, done: Installed) -> None:
        self.title.setText("Codetray is installed")
        advice = "You can delete the download. " * done.is_download_spare
        next_step = f"{advice}This window now closes, and the installed Codetray opens."
        self.say(short_path("\n\n".join([next_step, *done.notices])))
        self.button.setEnabled(True)
        self.button.setFocus()

    def reject(self) -> None:
        if self.button.isEnabled():
            super().reject()


class UninstallDialog(ConfirmDialog):
    def __init__(self, parent: QWidget, program: Program, settings: SettingsView | None) -> None:
        if program.how_to_remove:
            text = (
                f"{short_path(program.how_to_remove)}\n\nBefore that, Codetray can put your editors’ "
                "settings back as they were, and take away its login entry and its token. It then quits."
            )
        else:
            text = (
                "Your editors’ settings go back to how they were. Codetray’s menu entry, login entry, token "
                "and program are taken away. Your code is not touched."
            )
        confirm = "Clean up and quit" if program.how_to_remove else "Remove Codetray"
        super().__init__(parent, title="Remove Codetray?", text=text, keep="Keep Codetray", confirm=confirm)
        title = "Also delete the index and settings"
        self.data = Switch(title, lambda _: None)
        advice = f"They take {size(settings.data_bytes)}. " if settings else ""
        self.insert(Card(captioned(title, f"{advice}Keep them if you may come back.", self.data)))
