"""The dialogs behind an arrow: its lines, and the rule that would forbid it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from codetray.contract.code_map import AddRule, CodeLine, DraftBan, DraftRule, ListArrowLines, MapArrow
from codetray.contract.editors import OpenInEditor
from codetray.contract.errors import CodetrayError
from codetray.contract.phrases import count, listed
from codetray.contract.rules import ROOT_FILE
from codetray.ui.actions import Actions
from codetray.ui.dialogs import LIST_HEIGHT, MEDIUM_SHEET, WIDE_SHEET, ConfirmDialog, Sheet
from codetray.ui.kit.blocks import Notice
from codetray.ui.kit.controls import Button, TextBox
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row
from codetray.ui.kit.text import short_name
from codetray.ui.kit.theme import Tone
from codetray.ui.map.picture import MapPicture
from codetray.ui.map.wording import rule_names
from codetray.ui.state.bridge import Bridge, LatestTask

_RULE_HEIGHT = 130


class ArrowSheet(Sheet):
    def __init__(
        self,
        parent: QWidget,
        bridge: Bridge,
        actions: Actions,
        repo: str,
        picture: MapPicture,
        arrow: MapArrow,
    ) -> None:
        self._source, self._target = (picture.map.boxes[end] for end in (arrow.source, arrow.target))
        source, target = short_name(self._source.name), short_name(self._target.name)
        super().__init__(parent, f"Where “{source}” uses “{target}”", "Looking for the lines…", WIDE_SHEET)
        self._window, self._bridge, self._actions = parent, bridge, actions
        self._repo, self._arrow = repo, arrow
        self._loading, self._drafting = LatestTask(bridge), LatestTask(bridge)
        self.list = RowList("Lines behind the arrow", dense=True)
        self.list.setFixedHeight(LIST_HEIGHT)
        self.notice = Notice(Tone.WARNING)
        self.open_button = Button("Open in editor", self._open_current)
        self.forbid_button = Button("Forbid this…", lambda: self._drafting.run(self._draft()), "danger")
        self.body.addWidget(self.list)
        self.body.addWidget(self.notice)
        self.offer_close(self.open_button, self.forbid_button)
        self.finished.connect(self._loading.cancel)
        self.finished.connect(self._drafting.cancel)
        self._loading.run(self._load())

    async def _load(self) -> None:
        request = ListArrowLines(self._source.members, self._target.members, repo=self._repo)
        try:
            found = await self._bridge.ask(request)
        except CodetrayError as error:
            self._warn(error.message)
            return
        rules = rule_names(self._arrow)
        sentences = [
            f"{count(found.total_count, 'line')}{found.so_far}.",
            f"These are the first {len(found.lines):,}." * (len(found.lines) < found.total_count),
            f"This breaks {listed(rules)}." if rules else "",
            "The two are in a cycle: each leads back to the other." * self._arrow.in_cycle,
        ]
        self.say(" ".join(filter(None, sentences)))
        self.list.show_rows([*map(self._row, found.lines)])
        self.list.setCurrentIndex(self.list.row_model.index(0))

    def _row(self, one: CodeLine) -> Row:
        show = partial(self._actions.send, OpenInEditor(self._repo, one.file_path, one.line))
        return Row(where := f"{one.file_path}:{one.line}", where, code=one.text, open=show)

    def _open_current(self) -> None:
        if (row := self.list.current) and row.open:
            row.open()

    async def _draft(self) -> None:
        try:
            draft = await self._bridge.ask(
                DraftBan(self._source.members, self._target.members, repo=self._repo)
            )
        except CodetrayError as error:
            self._warn(error.message)
            return
        confirmation = ForbidDialog(self._window, draft)
        confirmation.confirmed.connect(partial(self._actions.tell, AddRule(self._repo, draft.text)))
        confirmation.confirmed.connect(partial(self._actions.rule_added.emit, self._repo))
        self.accept()
        confirmation.open()

    def _warn(self, message: str) -> None:
        self.notice.say(message)
        self._fit()


class ForbidDialog(ConfirmDialog):
    def __init__(self, parent: QWidget, draft: DraftRule) -> None:
        if draft.violations or draft.so_far:
            lines = count(draft.violations, "line") + draft.so_far
            effect = (
                f"It is broken on {lines}, counting tests and indirect uses. The Rules page will list them."
            )
        else:
            effect = "Be aware that it catches none of this arrow’s lines, since rules cannot follow those."
        text = f"This rule goes at the end of {ROOT_FILE}, in the repository’s top folder. {effect}"
        super().__init__(
            parent,
            title="Add this rule?",
            text=text,
            keep="Don’t add",
            confirm="Add rule",
            width=MEDIUM_SHEET,
        )
        self.rule = TextBox("The rule", draft.text.rstrip(), _RULE_HEIGHT)
        self.insert(self.rule)
