"""The hidden worktrees in which agents read and build other branches, and the disk that they take."""

from functools import partial

from codetray.contract.base import Event
from codetray.contract.checkouts import HiddenWorktree, ListWorktrees, WorktreesChanged
from codetray.contract.phrases import count, on_branch
from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import EmptyState, Pane
from codetray.ui.kit.layout import down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, moment, size
from codetray.ui.kit.theme import Tone
from codetray.ui.state.bridge import Bridge, Reloader


class WorktreesPane(Pane):
    """The list of hidden worktrees. Measuring them is slow, so it loads only while it is in view."""

    def __init__(self, bridge: Bridge, actions: Actions) -> None:
        super().__init__()
        self._bridge, self._actions = bridge, actions
        self._reload = Reloader(bridge, self._load)
        self.list = RowList("Hidden worktrees")
        self.empty = EmptyState(
            "folder",
            "No hidden worktrees",
            "When an agent reads or builds another branch, Codetray checks it out in a folder of its own. "
            "Your checkout stays as it is.",
        )
        self.empty.hide()
        self.setLayout(down(self.list, self.empty))
        self.shown.connect(lambda: self._reload())
        bridge.event_received.connect(self._on_event)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, WorktreesChanged) and self.isVisible():
            self._reload()

    async def _load(self) -> None:
        worktrees = (await self._bridge.query(ListWorktrees())).worktrees
        total = joined(
            count(len(worktrees), "hidden worktree"), size(sum(one.size_bytes for one in worktrees))
        )
        heading = [Row("total", total, heading=True)] if worktrees else []
        self.list.show_rows([*heading, *map(self._row, worktrees)])
        self.list.setVisible(bool(worktrees))
        self.empty.setVisible(not worktrees)

    def _row(self, worktree: HiddenWorktree) -> Row:
        open_folder = RowAction(
            "Open folder", partial(self._actions.open_folder, worktree.path), menu_only=True
        )
        remove = RowAction("Remove…", partial(self._actions.remove_worktree, worktree), destructive=True)
        commit = f"commit {worktree.commit[:7]}" if worktree.commit else "not checked out yet"
        use = "building now" if worktree.building else f"last used {moment(worktree.used_at)}"
        return Row(
            worktree.worktree_id,
            on_branch(worktree.repo, worktree.branch),
            glyph="running" if worktree.building else "folder",
            tone=Tone.ACCENT if worktree.building else Tone.MUTED,
            status=size(worktree.size_bytes),
            lines=(joined(commit, use),),
            actions=(open_folder,) if worktree.building else (open_folder, remove),
            open=open_folder.run,
        )
