"""The Search page."""

from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import Page
from codetray.ui.search.finder import Finder
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import Store


class SearchPage(Page):
    def __init__(self, bridge: Bridge, store: Store, actions: Actions) -> None:
        super().__init__("Search", "search", "The same answers that your agents get.")
        self.finder = Finder(bridge, store, actions)
        self.body.addWidget(self.finder, 1)
