"""The guide's steps."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal

from codetray.contract.phrases import count
from codetray.contract.repos import DiscoverRepositories, FoundRepositories, FoundRepository
from codetray.system.clock import timestamp
from codetray.ui.actions import Actions
from codetray.ui.activity_wording import first_prompt, sentence
from codetray.ui.checklist import Checklist
from codetray.ui.installation import WHY_INSTALL
from codetray.ui.kit.blocks import Card, EmptyState, Glyph, Label, Notice, Pane
from codetray.ui.kit.controls import Button, CopyButton
from codetray.ui.kit.layout import STRETCH, across, boxed, down
from codetray.ui.kit.text import short_name
from codetray.ui.kit.theme import Tone
from codetray.ui.pages.editors import EditorsPane
from codetray.ui.pages.settings import SettingSwitch
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore


class GuideStep(Pane):
    """One step of the guide. `name` stands in the row of steps, and `title` and `about` above the step."""

    changed = Signal()  # Its button's label may differ now.

    name: str
    title: str
    about: str

    def __init__(self, store: UiStore) -> None:
        super().__init__()
        self._store = store

    @property
    def is_done(self) -> bool:
        """Whether what the step is for has happened. Passing it by does not count."""
        raise NotImplementedError

    @property
    def is_ready(self) -> bool:
        """Whether going on is the thing to do now."""
        return self.is_done

    @property
    def next_label(self) -> str:
        return "Continue" if self.is_done else "Skip this step"

    def leave(self) -> None:
        """Do what `next_label` promises, besides going on."""


class InstallStep(GuideStep):
    name, title = "Install", "Welcome to Codetray"
    about = "It keeps your code searchable for the AI agents in your editors. Nothing leaves this computer."

    def __init__(self, store: UiStore, actions: Actions) -> None:
        super().__init__(store)
        self.install_button = Button("Install for me", actions.install, "primary")
        advice = f"{WHY_INSTALL}\nIt needs no password, and you can remove it again in Settings."
        offer = EmptyState("install", "Install it on this computer?", advice, self.install_button)
        self.setLayout(down(Card(down(offer))))

    @property
    def is_done(self) -> bool:
        return False  # Installing ends this process, and the installed program has no such step.

    @property
    def next_label(self) -> str:
        return "Go on without installing"


class FoldersStep(GuideStep):
    name, title = "Folders", "Choose your code"
    about = "Codetray indexes it on this computer, so that you and your AI agents can search it."

    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__(store)
        self._bridge, self._actions = bridge, actions
        self._found: FoundRepositories | None = None
        self.list = Checklist()
        self.heading = Label(scale=0.93, strong=True, muted=True)
        self.all_button = Button("Tick all", lambda: self.list.tick_all(not self._are_all_ticked), "quiet")
        self.auto_index = SettingSwitch("auto_index", store, actions)
        self.target = EmptyState("drop", "", "", Button("Choose a folder…", actions.add_folder, "primary"))
        self.target.setProperty("role", "target")
        top = across(
            self.heading, self.all_button, Button("Another folder…", actions.add_folder), grow=self.heading
        )
        self._listing = boxed(down(top, Card(down(self.list, margins=(6, 4, 6, 4))), gap=8))
        layout = down()
        layout.addWidget(self.target, 1)
        layout.addWidget(self._listing, 1)
        layout.addWidget(Card(self.auto_index.captioned()))
        self.setLayout(layout)
        self.list.changed.connect(self._on_ticked)
        store.repositories_changed.connect(self._refresh)
        self._refresh()
        bridge.spawn(self._look())

    @property
    def is_done(self) -> bool:
        return bool(self._store.repositories)

    @property
    def is_ready(self) -> bool:
        return self.is_done or bool(self.list.chosen)

    @property
    def next_label(self) -> str:
        return f"Add {len(self.list.chosen):,} and continue" if self.list.chosen else super().next_label

    def leave(self) -> None:
        self._actions.index_each(self.list.chosen)

    @property
    def _are_all_ticked(self) -> bool:
        return self.list.chosen == self.list.offered

    async def _look(self) -> None:
        self._found = await self._bridge.query(DiscoverRepositories())
        self._refresh()

    def _refresh(self) -> None:
        found = self._found.repositories if self._found else ()
        added = {one.path for one in self._store.repositories}
        others = [FoundRepository(path, timestamp()) for path in sorted(added - {one.path for one in found})]
        self.list.offer([*others, *found], added)
        self._listing.setVisible(bool(self.list.rows))
        self.target.setVisible(not self.list.rows)
        if self._found is None:
            self.target.say("Looking for your code…", "You can also drop folders here.")
        else:
            self.target.say("Drop folders here", "No git repository was found in the usual places.")
        more = ", and there may be more" if self._found and not self._found.is_complete else ""
        number = count(len(found), "repository", "repositories")
        self.heading.setText(f"Found {number} on this computer{more}" if found else "Your folders")

    def _on_ticked(self) -> None:
        self.all_button.relabel("Untick all" if self._are_all_ticked else "Tick all")
        self.all_button.setVisible(len(self.list.offered) > 1)
        self.changed.emit()


class EditorsStep(GuideStep):
    name, title = "Editors", "Connect your editors"
    about = "One click adds Codetray to an editor’s settings, and leaves the rest of them as they are."

    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__(store)
        self.editors = EditorsPane(bridge, store, actions, found_only=True)
        self.setLayout(down(self.editors))

    @property
    def is_done(self) -> bool:
        # An editor that was set up by hand shows itself only by calling.
        return bool(self._store.connected_editors or self._store.activity.calls)


class TryStep(GuideStep):
    """The last step. `go_back` turns to the first step that is needed and was passed by."""

    name, title = "Try it", "Try it in your editor"
    about = "Paste this into the chat of an editor that you connected."

    def __init__(self, store: UiStore, actions: Actions, go_back: Callable[[], None]) -> None:
        super().__init__(store)
        self.prompt = Label(scale=1.15)
        self.prompt.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.copy_button = CopyButton("Copy prompt", self.prompt.text)
        self.back_button = Button("Do that now", go_back)
        self.missing = Notice(Tone.WARNING, self.back_button)
        self.tick = Glyph("waiting", Tone.MUTED, 32)
        self.state, self.advice = Label(strong=True), Label(scale=0.93, muted=True)
        self.start_at_login = SettingSwitch("start_at_login", store, actions)
        words = down(self.state, self.advice, gap=3)
        cards = (
            across(self.prompt, self.copy_button, grow=self.prompt, gap=24, margins=(18, 22, 16, 22)),
            across(self.tick, words, grow=words, gap=14, margins=(18, 16, 16, 16)),
        )
        self.setLayout(down(self.missing, *map(Card, cards), STRETCH, Card(self.start_at_login.captioned())))
        for change in (self.shown, store.activity_changed, store.repositories_changed, store.editors_changed):
            change.connect(self._refresh)

    @property
    def is_done(self) -> bool:
        return bool(self._store.activity.calls)

    @property
    def next_label(self) -> str:
        return "Finish"

    def _refresh(self) -> None:
        store = self._store
        self.prompt.setText(first_prompt(store.repositories[0].name if store.repositories else None))
        if not store.repositories:
            self.missing.say("Your agent has nothing to search until you add a folder.")
        else:
            is_connected = store.connected_editors or self.is_done
            self.missing.say(None if is_connected else "No editor can reach Codetray until you connect one.")
        if self.is_done:
            self.tick.change("done", Tone.GOOD)
            self.state.setText("Your editor has reached Codetray")
            latest = store.activity.calls[0]
            self.advice.setText(f"{sentence(latest)}. {short_name(latest.error or '', 200)}".strip())
        else:
            self.state.setText("Waiting for its first request…")
            self.advice.setText("If none comes, restart the editor, so that it reads its new settings.")
