"""The Home page: whether all is well, and what Codetray has done for the user."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent

from codetray.contract.activity import DAYS_COUNTED
from codetray.contract.jobs import MAX_RUNNING_JOBS, Job, Status
from codetray.contract.phrases import count, listed
from codetray.contract.settings import ChangeSettings
from codetray.ui.actions import Actions
from codetray.ui.activity_wording import first_prompt, sentence
from codetray.ui.installation import WHY_INSTALL
from codetray.ui.kit.blocks import Card, Glyph, Label, WindowPage
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import across, down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction, with_headings
from codetray.ui.kit.theme import Tone
from codetray.ui.pages.activity import ActivityRows
from codetray.ui.pages.job_rows import JobRows
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore
from codetray.ui.state.summary import AppState
from codetray.ui.wording import APP_LOOKS


class HomePage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__("Home", "home", None)
        self._store, self._actions = store, actions
        self._job_rows = JobRows(self, bridge, store, actions)
        self._activity_rows = ActivityRows(self, store, actions)
        self.status = StatusBanner(store, actions, lambda: bool(self._activity_rows.refused_builds()))
        self.requests = Tile("Agents", actions)
        self.repositories = Tile("Repositories", actions)
        self.editors = Tile("Agents", actions)
        self.list = RowList("What to do next, jobs and activity")
        self.clear_button = Button("Clear activity…", actions.clear_activity, "quiet")
        self.body.addWidget(self.status)
        self.body.addLayout(across(self.requests, self.repositories, self.editors, gap=12))
        self.body.addWidget(self.list, 1)
        self.body.addWidget(self.clear_button, alignment=Qt.AlignmentFlag.AlignRight)

        self.shown.connect(lambda: store.reload_editors())
        for change in (
            self.shown,
            store.activity_changed,
            store.editors_changed,
            store.jobs_regrouped,
            store.repositories_changed,
            store.settings_changed,
        ):
            change.connect(self._refresh)
        store.job_changed.connect(lambda job: self.list.row_model.replace(self._job_rows.row(job)))

    def _refresh(self) -> None:
        if not self.isVisible():  # A hidden page catches up when it is shown.
            return
        store = self._store
        answered, files = sum(store.activity.answered.values()), sum(one.files for one in store.repositories)
        self.requests.say(count(answered, "request"), f"answered in {DAYS_COUNTED} days")
        self.repositories.say(
            count(len(store.repositories), "repository", "repositories"), f"{count(files, 'file')} to search"
        )
        editors = store.connected_editors
        self.editors.say(count(len(editors), "editor"), listed(editors, most=2) if editors else "connected")
        groups = {
            "Waiting for you": self._activity_rows.refused_builds(),
            "Next steps": [*self._next_steps()],
            "Jobs": [*map(self._job_rows.row, self._jobs())],
            "Activity": self._activity_rows.rows(),
        }
        self.list.show_rows(with_headings(groups))
        self.clear_button.setVisible(bool(store.activity.calls))

    def _jobs(self) -> list[Job]:
        """Return the first few unfinished jobs, and each failure that still stands."""
        store = self._store
        active = sorted(store.active.values(), key=lambda job: (job.status is Status.PENDING, job.created_at))
        last_jobs = filter(None, map(store.last_job, store.repositories))
        return [*active[:MAX_RUNNING_JOBS], *(job for job in last_jobs if job.status is Status.FAILED)]

    def _next_steps(self) -> Iterator[Row]:
        store, actions = self._store, self._actions
        if not store.repositories:
            add = RowAction("Add folder…", actions.add_folder, primary=True)
            yield _step("folder", "Add a folder of code", "Or drop one on this window.", add)
        if store.editors and not store.activity.calls and not store.connected_editors:
            connect = RowAction("Choose an editor", partial(actions.page_wanted.emit, "Agents"), primary=True)
            yield _step("agents", "Connect an editor", "Its agent can then search your code.", connect)
        elif store.editors and store.repositories and not store.activity.calls:
            prompt = first_prompt(store.repositories[0].name)
            copy = RowAction("Copy a prompt", partial(self._copy, prompt), primary=True)
            yield _step(
                "agents", "Ask your agent about your code", "What it asks Codetray shows up here.", copy
            )
        if store.program and store.program.can_install:
            yield from self._offer("install", "Install Codetray", WHY_INSTALL, "Install", actions.install)
        if store.settings and not store.settings.start_at_login and store.connected_editors:
            turn_on = partial(actions.change, ChangeSettings(start_at_login=True))
            why = "Your editors can use Codetray only while it is running."
            yield from self._offer("settings", "Start Codetray when you log in", why, "Turn on", turn_on)

    def _offer(
        self, glyph: str, title: str, why: str, label: str, accept: Callable[[], None]
    ) -> Iterator[Row]:
        """Yield a step that the user may decline for good."""
        if not self._store.has_seen(hint := f"declined-{glyph}"):
            decline = RowAction("No thanks", partial(self._actions.mark_seen, hint))
            yield _step(glyph, title, why, decline, RowAction(label, accept))

    def _copy(self, prompt: str) -> None:
        QGuiApplication.clipboard().setText(prompt)
        self._actions.informed.emit(f"Copied. Paste it into your editor’s chat: {prompt}")


class StatusBanner(Card):
    """The state of the app in large, with the latest thing that it did for an agent.

    `is_asking` tells whether something on the page waits for the user's answer.
    """

    def __init__(self, store: UiStore, actions: Actions, is_asking: Callable[[], bool]) -> None:
        super().__init__()
        self._store, self._is_asking = store, is_asking
        self._glyph = Glyph(*APP_LOOKS[AppState.IDLE], size=44)
        self.headline = Label(scale=1.6, strong=True)
        self.detail, self.latest = Label(muted=True), Label(muted=True)
        self.pause_button = Button("Pause for an hour", actions.pause_for_an_hour)
        self.resume_button = Button("Resume", actions.toggle_pause, "primary")
        self.show_button = Button("Show me", lambda: actions.page_wanted.emit(self._explaining_page()))
        words = down(self.headline, self.detail, self.latest, gap=3)
        buttons = self.show_button, self.pause_button, self.resume_button
        self.setLayout(across(self._glyph, words, *buttons, grow=words, gap=12, margins=(18, 18, 18, 18)))
        for change in (store.progressed, store.activity_changed, store.settings_changed):
            change.connect(self._refresh)
        self._refresh()

    def _explaining_page(self) -> str:
        return "Repositories" if self._store.summary.about_folders else "Jobs"

    def _refresh(self) -> None:
        store, summary = self._store, self._store.summary
        self._glyph.change(*APP_LOOKS[summary.state])
        answered = next((one for one in store.activity.calls if not one.error), None)
        self.headline.setText(
            "All is well" if summary.is_well and not self._is_asking() else summary.headline
        )
        self.detail.setText(
            "Your code is indexed, and stays up to date." if summary.is_well else summary.detail
        )
        self.detail.setVisible(not (summary.is_well and answered))
        self.latest.setText(sentence(answered) if answered else "")
        self.latest.setVisible(bool(answered))
        needs_a_look = (
            bool(store.repositories) and not summary.is_well and summary.state is not AppState.PAUSED
        )
        self.show_button.relabel(f"Show {self._explaining_page().lower()}")
        self.show_button.setVisible(needs_a_look)
        self.pause_button.setVisible(bool(store.repositories) and not store.paused)
        self.resume_button.setVisible(store.paused)


class Tile(Button):
    """A number and what it counts. It leads to the page that has more."""

    def __init__(self, page: str, actions: Actions) -> None:
        super().__init__("", lambda: actions.page_wanted.emit(page))
        self._words = ""
        self.number, self.caption = Label(scale=1.25, strong=True), Label(scale=0.93, muted=True)
        self.setLayout(down(self.number, self.caption, gap=2, margins=(16, 12, 12, 12)))
        for label in (self.number, self.caption):
            label.setWordWrap(False)
        self.setFixedHeight(self.number.sizeHint().height() + self.caption.sizeHint().height() + 28)

    def say(self, number: str, caption: str) -> None:
        self.number.setText(number)
        self._words = caption
        self._fit()
        self.setAccessibleName(f"{number}, {caption}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        metrics = self.caption.fontMetrics()
        self.caption.setText(metrics.elidedText(self._words, Qt.TextElideMode.ElideRight, self.width() - 28))


def _step(glyph: str, title: str, why: str, *actions: RowAction) -> Row:
    return Row(f"step:{title}", title, glyph=glyph, tone=Tone.ACCENT, lines=(why,), actions=actions)
