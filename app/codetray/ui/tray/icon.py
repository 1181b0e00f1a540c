"""The tray icon and its menu."""

import asyncio

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from codetray.contract.jobs import Job, Status
from codetray.contract.phrases import count
from codetray.system.platform import MACOS
from codetray.ui import wording
from codetray.ui.actions import Actions
from codetray.ui.activity_wording import sentence
from codetray.ui.kit import icons
from codetray.ui.kit.text import joined, menu_text, notification_text, short_name
from codetray.ui.state.store import UiStore
from codetray.ui.tray.pictures import picture

MAX_JOBS_LISTED = 5
POLL_SECONDS = 1.0


def available() -> bool:
    return QSystemTrayIcon.isSystemTrayAvailable()


class Tray(QObject):
    window_wanted = Signal()
    status_wanted = Signal()
    jobs_wanted = Signal()
    search_wanted = Signal()
    settings_wanted = Signal()

    def __init__(self, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._store = store
        self.icon: QSystemTrayIcon | None = None
        self.menu = QMenu()
        self.menu.setAccessibleName("Codetray")
        self._state = self.menu.addAction("", self.status_wanted.emit)
        self._latest = self.menu.addAction("", self.status_wanted.emit)
        self.menu.addSeparator()
        # The items are made once and reworded, since a menu rebuilt while it is open flickers.
        self._jobs = [self.menu.addAction("", self.jobs_wanted.emit) for _ in range(MAX_JOBS_LISTED)]
        self._more = self.menu.addAction("", self.jobs_wanted.emit)
        self.menu.addSeparator()
        self.menu.addAction("&Open Codetray", self.window_wanted.emit)
        self.menu.addAction("&Search…", self.search_wanted.emit)
        self.menu.addAction("&Add folder…", actions.add_folder)
        self.menu.addAction("&Copy address", actions.copy_url)
        self.menu.addSeparator()
        self._pause_an_hour = self.menu.addAction("Pause for an &hour", actions.pause_for_an_hour)
        self._pause = self.menu.addAction("", actions.toggle_pause)
        self.menu.addAction("Se&ttings…", self.settings_wanted.emit)
        self.menu.addAction("&Quit Codetray", actions.quit)
        store.progressed.connect(self._refresh)
        store.activity_changed.connect(self._refresh)
        self._refresh()

    def dock(self) -> bool:
        """Put the icon in the tray if there is one, and return whether it is there."""
        if not available():
            return False
        if self.icon is None:  # It is made only now, as Qt picks the panel's protocol when it makes it.
            self.icon = QSystemTrayIcon(self)
            self.icon.setContextMenu(self.menu)
            self.icon.activated.connect(self._on_activated)
            self.icon.messageClicked.connect(self.status_wanted)
            self._refresh()
            self.icon.show()
        return True

    async def wait_to_dock(self, seconds: float) -> bool:
        """Poll for a tray, which no event announces, and return whether the icon got into one in time."""
        while not self.dock() and seconds > 0:
            await asyncio.sleep(POLL_SECONDS)
            seconds -= POLL_SECONDS
        return self.icon is not None

    def notify(self, title: str, text: str) -> None:
        if self.icon:
            self.icon.showMessage(notification_text(title), notification_text(text), icons.app_icon())

    def hide(self) -> None:
        self.menu.hide()
        if self.icon:
            self.icon.hide()

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS the same click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and not MACOS:
            self.window_wanted.emit()

    def _refresh(self) -> None:
        summary = self._store.summary
        words = joined(summary.headline, summary.detail)
        self._state.setText(words)
        self._pause.setText("&Resume indexing" if self._store.paused else "&Pause indexing")
        self._pause_an_hour.setVisible(not self._store.paused)
        calls = self._store.activity.calls
        self._latest.setVisible(bool(calls))
        self._latest.setText(menu_text(sentence(calls[0])) if calls else "")
        self._list_jobs()
        if self.icon is None:
            return
        if (tooltip := f"Codetray: {words}") != self.icon.toolTip():
            self.icon.setToolTip(tooltip)
        if (wanted := picture(summary.state, summary.percentage)).cacheKey() != self.icon.icon().cacheKey():
            self.icon.setIcon(wanted)

    def _list_jobs(self) -> None:
        active = self._store.active.values()
        begun = (job for job in active if job.status is not Status.PENDING)
        listed = sorted(begun, key=lambda job: job.created_at)[:MAX_JOBS_LISTED]
        for position, item in enumerate(self._jobs):
            item.setVisible(position < len(listed))
            if item.isVisible():
                item.setText(menu_text(_line(listed[position])))
        waiting = len(active) - len(listed)
        self._more.setVisible(waiting > 0)
        self._more.setText(f"{count(waiting, 'job')} waiting")


def _line(job: Job) -> str:
    state = wording.progress(job) if job.status is Status.RUNNING else wording.status_label(job).word.lower()
    return joined(short_name(job.repo_name), state)
