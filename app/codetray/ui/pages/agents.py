"""The Agents page: who can reach Codetray, how, and what they have built."""

from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import WindowPage
from codetray.ui.kit.controls import Tabs
from codetray.ui.pages.builds import BuildsPane
from codetray.ui.pages.editors import EditorsPane
from codetray.ui.pages.endpoint import EndpointPane
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore


class AgentsPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__("Agents", "agents", "Connect an editor, and its agent can search your code.")
        self.editors = EditorsPane(bridge, store, actions)
        self.endpoint = EndpointPane(store, actions)
        self.builds = BuildsPane(bridge, store, actions)
        panes = {"Editors": self.editors, "Builds": self.builds, "Address and token": self.endpoint}
        self.tabs = Tabs("Sections of Agents", panes)
        self.body.addWidget(self.tabs, 1)
