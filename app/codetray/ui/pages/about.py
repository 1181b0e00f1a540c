"""The program's version and licences, and the ways to install it and to remove it."""

from PySide6.QtWidgets import QWidget

from codetray.contract.installation import GetLicenses
from codetray.ui.actions import Actions
from codetray.ui.dialogs import LIST_HEIGHT, WIDE_SHEET, Sheet
from codetray.ui.installation import WHY_INSTALL
from codetray.ui.kit.blocks import Label, captioned, card_of, scrolling
from codetray.ui.kit.controls import Button, TextBox
from codetray.ui.kit.layout import down
from codetray.ui.kit.text import short_path
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore

_WHERE = {
    "download": "It runs from the download, {path}",
    "installed": "It is installed for you, at {path}",
    "package": "It is installed at {path}",
    "source": "It runs from its source, with {path}",
}


class AboutPane(QWidget):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._bridge, self._store = bridge, store
        self.version = Label(scale=0.93, muted=True)
        self.licenses_button = Button("Licences…", lambda: bridge.spawn(self._show_licenses()))
        self.install_button = Button("Install", actions.install, "primary")
        self.remove_button = Button("Remove Codetray…", actions.uninstall, "danger")
        about = card_of(
            captioned("Version", self.version),
            captioned(
                "Free and open", "It is under the MIT licence, and reports to nobody.", self.licenses_button
            ),
        )
        self._install = card_of(captioned("Install Codetray", WHY_INSTALL, self.install_button))
        remove = card_of(
            captioned("Remove", "Your editors’ settings go back to how they were.", self.remove_button)
        )
        self.setLayout(down(scrolling(about, self._install, remove)))
        store.program_changed.connect(self._refresh)

    def _refresh(self) -> None:
        if program := self._store.program:
            where = _WHERE[program.kind].format(path=short_path(program.path))
            self.version.setText(f"Codetray {program.version}\n{where}")
            self._install.setVisible(program.can_install)

    async def _show_licenses(self) -> None:
        text = (await self._bridge.query(GetLicenses())).text
        sheet = Sheet(
            self.window(), "Licences", "Codetray’s own, and those of all that it holds.", WIDE_SHEET
        )
        sheet.body.addWidget(TextBox("Licences", text, LIST_HEIGHT))
        sheet.offer_close()
        sheet.open()
