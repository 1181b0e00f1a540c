"""The tray icon and its menu."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from codetray.contract.jobs import Job, Status
from codetray.contract.phrases import count, duration
from codetray.ui import icons
from codetray.ui.actions import Actions
from codetray.ui.store import Store
from codetray.ui.text import joined, menu_text, short_name

MAX_JOBS_LISTED = 5
LOOK_AGAIN_MS = 3000


def available() -> bool:
    return QSystemTrayIcon.isSystemTrayAvailable()


class Tray(QObject):
    window_wanted = Signal()
    jobs_wanted = Signal()

    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__()
        self._store = store
        self.menu = QMenu()
        self.menu.setAccessibleName("Codetray")
        self._state = self.menu.addAction("", self.jobs_wanted.emit)
        self.menu.addSeparator()
        # The items are made once and reworded, since a menu rebuilt while it is open flickers.
        self._jobs = [self.menu.addAction("", self.jobs_wanted.emit) for _ in range(MAX_JOBS_LISTED)]
        self._more = self.menu.addAction("", self.jobs_wanted.emit)
        self.menu.addSeparator()
        self.menu.addAction("&Add folder…", actions.add_folder)
        self.menu.addAction("&Open Codetray", self.window_wanted.emit)
        self.menu.addAction("&Copy endpoint", actions.copy_url)
        self.menu.addSeparator()
        self.menu.addAction("&Quit Codetray", actions.quit)

        self.icon = QSystemTrayIcon(self)
        self.icon.setContextMenu(self.menu)
        self.icon.activated.connect(self._on_activated)
        self._look_again = QTimer(self, singleShot=True, interval=LOOK_AGAIN_MS)
        self._look_again.timeout.connect(self.show)

        store.summary_changed.connect(self._show_summary)
        store.jobs_regrouped.connect(self._show_jobs)
        store.job_changed.connect(self._show_jobs)
        self._show_summary()
        self._show_jobs()

    def show(self) -> None:
        if available():
            self.icon.show()
        else:
            self._look_again.start()  # At login the panel may come up after the app.

    def hide(self) -> None:
        self._look_again.stop()
        self.menu.hide()
        self.icon.hide()

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.window_wanted.emit()

    def _show_summary(self) -> None:
        summary = self._store.summary
        words = joined(summary.headline, summary.detail)
        self._state.setText(words)
        self.icon.setToolTip(f"Codetray: {words}")
        picture = icons.tray_icon(summary.state, summary.percentage)
        if picture.cacheKey() != self.icon.icon().cacheKey():
            self.icon.setIcon(picture)

    def _show_jobs(self) -> None:
        active = sorted(
            (job for job in self._store.jobs.values() if job.status.active), key=lambda job: job.created_at
        )
        listed = [job for job in active if job.status is not Status.PENDING][:MAX_JOBS_LISTED]
        for position, item in enumerate(self._jobs):
            item.setVisible(position < len(listed))
            if item.isVisible():
                item.setText(menu_text(_progress(listed[position])))
        waiting = len(active) - len(listed)
        self._more.setVisible(waiting > 0)
        self._more.setText(f"{count(waiting, 'job')} waiting")


def _progress(job: Job) -> str:
    name, left = short_name(job.repo_name), job.estimated_time_remaining_seconds
    if job.status is Status.BLOCKED:
        return joined(name, "blocked")
    return joined(name, f"{job.progress_percentage}%", None if left is None else f"{duration(left)} left")
