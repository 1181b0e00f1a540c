"""The Search page."""

from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import WindowPage
from codetray.ui.search.search_panel import SearchPanel
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore


class SearchPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__("Search", "search", None)
        self.search_panel = SearchPanel(bridge, store, actions)
        self.body.addWidget(self.search_panel, 1)
