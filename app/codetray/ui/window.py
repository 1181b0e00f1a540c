"""The window. It offers everything that the tray does, because some desktops have no tray."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from codetray.ui import tray
from codetray.ui.actions import Actions
from codetray.ui.bridge import Bridge
from codetray.ui.dialogs import Question
from codetray.ui.pages.agents import AgentsPage
from codetray.ui.pages.jobs import JobsPage
from codetray.ui.pages.repositories import RepositoriesPage
from codetray.ui.pages.search import SearchPage
from codetray.ui.sidebar import Sidebar
from codetray.ui.store import Store
from codetray.ui.theme import Tone
from codetray.ui.widgets import Notice, Page


class Window(QWidget):
    def __init__(self, bridge: Bridge, store: Store, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        actions.setParent(self)
        self.jobs = JobsPage(store, actions)
        self.repositories = RepositoriesPage(store, actions)
        self.search = SearchPage(bridge, store)
        self.agents = AgentsPage(store, actions)
        self.pages: tuple[Page, ...] = (self.jobs, self.repositories, self.search, self.agents)
        self.sidebar = Sidebar(self.pages, store, actions)
        self.error = Notice(Tone.DANGER, dismissible=True)
        self._stack = QStackedWidget()
        self._arrange()
        self._add_shortcuts()

        self.sidebar.navigation.currentRowChanged.connect(self._stack.setCurrentIndex)
        self.sidebar.navigation.clicked.connect(self._after_navigating)
        actions.window_needed.connect(self.present)
        actions.indexing_started.connect(self._show_started)
        bridge.failed.connect(self._show_error)
        self.turn_to(self.jobs)

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def present_jobs(self) -> None:
        self.turn_to(self.jobs)
        self.present()

    def turn_to(self, page: Page) -> None:
        self.sidebar.navigation.setCurrentRow(self.pages.index(page))

    def dismiss(self) -> None:
        """Go away without asking, and take any open question along."""
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.hide()

    def closeEvent(self, event: QCloseEvent) -> None:
        app = QGuiApplication.instance()
        logging_out = isinstance(app, QGuiApplication) and app.isSavingSession()
        if tray.available() or logging_out:
            return
        event.ignore()
        question = Question(
            self,
            title="Keep Codetray running?",
            text="Agents can search your code only while it runs. This desktop has no tray, "
            "so start Codetray again whenever you want this window back.",
            keep="Keep running",
            confirm="Quit",
        )
        question.kept.connect(self.hide)
        question.confirmed.connect(self._actions.quit)
        question.open()

    def _arrange(self) -> None:
        self.setWindowTitle("Codetray")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setMinimumSize(800, 520)
        self.resize(self.screen().availableSize().boundedTo(self.minimumSize() * 1.35))
        for page in self.pages:
            self._stack.addWidget(page)
        content = QVBoxLayout()
        content.setContentsMargins(32, 26, 32, 22)
        content.setSpacing(16)
        content.addWidget(self.error)
        content.addWidget(self._stack, 1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.sidebar)
        layout.addLayout(content, 1)

    def _add_shortcuts(self) -> None:
        shortcuts = {
            "Ctrl+F": self._focus_search,
            "Ctrl+K": self._focus_search,
            "Ctrl+O": self._actions.add_folder,
            "Ctrl+W": self.close,
            "Ctrl+Q": self._actions.quit,
        }
        for keys, action in shortcuts.items():
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        for number, page in enumerate(self.pages, start=1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self).activated.connect(
                lambda page=page: self.turn_to(page)
            )

    def _focus_search(self) -> None:
        self.turn_to(self.search)
        self.search.box.setFocus()
        self.search.box.selectAll()

    def _after_navigating(self) -> None:
        """Someone who clicks Search wants to type. Arrow keys leave the focus in the sidebar."""
        if self._stack.currentWidget() is self.search:
            self._focus_search()

    def _show_started(self) -> None:
        self.error.say(None)
        self.turn_to(self.jobs)

    def _show_error(self, message: str) -> None:
        self.error.say(message)
        self.present()
