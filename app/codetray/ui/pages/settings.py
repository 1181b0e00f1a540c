"""The Settings page: what most people set, with the rest under Advanced."""

from msgspec.structs import replace
from PySide6.QtWidgets import QLayout

from codetray.contract.settings import ChangeSettings
from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import Notice, WindowPage, captioned, card_of, scrolling
from codetray.ui.kit.controls import Dropdown, Switch, Tabs
from codetray.ui.kit.theme import Tone
from codetray.ui.pages.about import AboutPane
from codetray.ui.pages.advanced import AdvancedPane
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore

_CPU_USES = {"low": "Low: one core", "medium": "Medium: half the cores", "full": "Full: all cores"}
_SWITCHES = {
    "start_at_login": ("Start at login", "Your editors can use Codetray only while it is running."),
    "auto_index": (
        "Add repositories automatically",
        "A git repository is indexed when an agent first asks about it.",
    ),
    "paused": ("Pause indexing", "Search still works, but misses changes until you resume."),
    "pause_on_battery": (
        "Save battery",
        "Preparing search by meaning waits until you plug in. Changes are still followed.",
    ),
}


class SettingsPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__("Settings", "settings", "Changes take effect at once.")
        self._store = store
        self.start_at_login = SettingSwitch("start_at_login", store, actions)
        self.auto_index = SettingSwitch("auto_index", store, actions)
        self.paused = SettingSwitch("paused", store, actions)
        self.pause_on_battery = SettingSwitch("pause_on_battery", store, actions)
        self.cpu_use = Dropdown("CPU use", _CPU_USES)
        self.cpu_use.activated.connect(lambda: actions.change(ChangeSettings(cpu_use=self.cpu_use.value)))
        self.notice = Notice(Tone.WARNING)
        self.advanced = AdvancedPane(bridge, store, actions)
        self.about = AboutPane(bridge, store, actions)

        indexing = card_of(
            self.auto_index.captioned(),
            self.paused.captioned(),
            self.pause_on_battery.captioned(),
            captioned("CPU use", "More cores index sooner. Fewer keep the computer quiet.", self.cpu_use),
        )
        general = scrolling(self.notice, card_of(self.start_at_login.captioned()), indexing)
        self.tabs = Tabs(
            "Sections of Settings", {"General": general, "Advanced": self.advanced, "About": self.about}
        )
        self.body.addWidget(self.tabs, 1)
        self.shown.connect(lambda: store.reload_settings())  # No event announces the folder's size.
        store.settings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        if settings := self._store.settings:
            self.notice.say("\n".join(settings.warnings))
            self.cpu_use.choose(settings.cpu_use)


class SettingSwitch(Switch):
    """The switch of one setting. The first run offers some of these too."""

    def __init__(self, setting: str, store: UiStore, actions: Actions) -> None:
        self._title, self._advice = _SWITCHES[setting]
        super().__init__(self._title, lambda on: actions.change(replace(ChangeSettings(), **{setting: on})))
        self._setting, self._store = setting, store
        store.settings_changed.connect(self._refresh)
        self._refresh()

    def captioned(self) -> QLayout:
        return captioned(self._title, self._advice, self)

    def _refresh(self) -> None:
        self.setChecked(self._store.settings is not None and getattr(self._store.settings, self._setting))
