"""What a page shows until there is a folder."""

from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import EmptyState
from codetray.ui.kit.controls import Button


class NoFolders(EmptyState):
    def __init__(self, title: str, actions: Actions) -> None:
        advice = "Add a folder of code, or drop one on this window.\nCodetray never changes your code."
        super().__init__("folder", title, advice, Button("Add folder…", actions.add_folder, "primary"))
