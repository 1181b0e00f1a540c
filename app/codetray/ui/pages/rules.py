"""The Rules page: what breaks a repository's architecture rules now."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from codetray.contract.editors import OpenInEditor
from codetray.contract.errors import CodetrayError
from codetray.contract.first_rules import NOTHING_TO_PROPOSE, CreateRuleFile, DraftFirstRules, FirstRules
from codetray.contract.phrases import count, one_line
from codetray.contract.rule_text import location_text, status_text, summary_text
from codetray.contract.rules import (
    MAX_PAGE,
    ROOT_FILE,
    CheckRules,
    Problem,
    RuleReport,
    RuleStatus,
    Violation,
)
from codetray.ui.actions import Actions
from codetray.ui.dialogs import Sheet
from codetray.ui.kit.blocks import Card, EmptyState, Label, Notice, WindowPage
from codetray.ui.kit.controls import Button, CopyButton, Dropdown, TextBox
from codetray.ui.kit.layout import across, down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction, with_headings
from codetray.ui.kit.text import short_name, unique_labels
from codetray.ui.kit.theme import Tone
from codetray.ui.no_folders import NoFolders
from codetray.ui.state.bridge import Bridge, LatestTask, Reloader
from codetray.ui.state.store import UiStore

EXAMPLE = """\
[[refs.where]]
id = "no-import-cycles"
expr = "acyclic(NOT type_only())"
rationale = "Files that import each other cannot be read or tested apart."
"""

_LONGEST_NOTE = 600
_STILL_CHECKING = "Still checking. These are the findings so far."
_STILL_INDEXING = "Rules can be proposed once every file is indexed. Try again in a moment."
_PROPOSE = "Propose rules…"
_FILE_WIDTH, _FILE_HEIGHT = 820, 340
_NOT_FAILING = {
    "holds": ("done", Tone.GOOD),
    "unchecked": ("waiting", Tone.MUTED),
    "inconclusive": ("info", Tone.WARNING),
}
_SEVERITIES = {"error": ("Error", "failed", Tone.DANGER), "warn": ("Warning", "warning", Tone.WARNING)}


class RulesPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__(
            "Rules", "rules", "The architecture that your code should keep, checked as it changes."
        )
        self._bridge, self._store, self._actions = bridge, store, actions
        self._reload = Reloader(bridge, self._load)
        self.repository = Dropdown("Repository to check", {})
        self.summary = Label(scale=0.93, muted=True)
        self.notice = Notice(Tone.WARNING)
        self.list = RowList("Violations, problems and rules")
        self.rationale = Label()
        self._rationales: dict[str, str | None] = {}
        self._why = Card(down(Label("Why", strong=True), self.rationale, gap=3, margins=(18, 12, 18, 12)))
        self.no_folders = NoFolders("Nothing to check yet", actions)
        self._proposing = LatestTask(bridge)
        self.propose_button = Button(_PROPOSE, lambda: self._proposing.run(self._propose()), "primary")
        self.no_rules = EmptyState(
            "rules",
            "This repository has no rules",
            "Codetray can propose a few that your code keeps to already.\n"
            f"Or forbid an arrow on the map, or write {ROOT_FILE}.",
            self.propose_button,
            Button("Open the map", lambda: actions.map_wanted.emit(self.repository.value)),
            CopyButton("Copy an example", lambda: EXAMPLE),
        )
        self.body.addLayout(across(self.repository, self.summary, grow=self.summary, gap=14))
        self.body.addWidget(self.notice)
        for pane in (self.list, self.no_folders, self.no_rules):
            self.body.addWidget(pane, 1)
        self.body.addWidget(self._why)
        self.no_rules.hide()

        self.list.current_changed.connect(self._explain)
        self.repository.currentIndexChanged.connect(self._begin_anew)
        actions.rule_added.connect(self._turn_to)
        self.shown.connect(self._refresh)
        store.repositories_changed.connect(self._refresh)
        store.index_changed.connect(self._refresh)

    def _turn_to(self, repo_path: str) -> None:
        self._offer()
        self.repository.choose(repo_path)

    def _offer(self) -> None:
        self.repository.offer(unique_labels({one.path: one.name for one in self._store.repositories}))

    def _begin_anew(self) -> None:
        self._proposing.cancel()
        self._show([], "Checking…", None)
        self._reload()

    def _refresh(self) -> None:
        """A hidden page catches up when it is shown."""
        if not self.isVisible():
            return
        before = self.repository.value
        self._offer()
        self.repository.setVisible(bool(self.repository.value))
        self.no_folders.setVisible(not self.repository.value)
        if not self.repository.value:
            self._show([], "", None)
        elif self.repository.value != before:
            self._begin_anew()
        else:
            self._reload()

    async def _load(self) -> None:
        if not (repo := self.repository.value):
            return
        try:
            report = await self._bridge.ask(CheckRules(repo=repo, limit=MAX_PAGE))
            listed = await self._bridge.ask(CheckRules("list", repo=repo, limit=MAX_PAGE))
        except CodetrayError as error:
            if repo == self.repository.value:
                self._show([], "", error.message)
            return
        if repo != self.repository.value:
            return
        if rows := self._rows(report, listed):
            notice = _STILL_CHECKING if report.timed_out else " ".join(report.notices)
            self._show(rows, summary_text(report), notice)
            if report.timed_out and self.isVisible():
                self._reload()  # The host keeps what it has checked, so the next check goes on from there.
        else:
            self._show([], "", None)
            self.list.hide()
            self.no_rules.show()

    async def _propose(self) -> None:
        repo = self.repository.value
        self.notice.say(None)
        self.propose_button.setEnabled(False)
        self.propose_button.relabel("Reading the code…")
        try:
            draft = await self._bridge.ask(DraftFirstRules(repo=repo))
            while draft.timed_out:
                draft = await self._bridge.ask(DraftFirstRules(cursor=draft.next_cursor))
        except CodetrayError as error:
            self.notice.say(error.message)
            return
        finally:
            self.propose_button.setEnabled(True)
            self.propose_button.relabel(_PROPOSE)
        if draft.so_far or not draft.rules:  # What holds for some of the files may not hold for all.
            self.notice.say(_STILL_INDEXING if draft.so_far else NOTHING_TO_PROPOSE)
            return
        sheet = FirstRulesSheet(self.window(), draft)
        sheet.accepted.connect(partial(self._actions.tell, CreateRuleFile(repo, draft.text)))
        sheet.open()

    def _show(self, rows: list[Row], summary: str, notice: str | None) -> None:
        self.no_rules.hide()
        self.list.setVisible(bool(self.repository.value))
        self.list.show_rows(rows)
        if rows and not self.list.current:
            self.list.setCurrentIndex(self.list.row_model.index(1))  # The first is a heading.
        self._explain()
        self.summary.setText(summary)
        self.notice.say(notice)

    def _explain(self) -> None:
        """A rationale is shown once, for the chosen row, rather than under each of its violations."""
        rationale = self._rationales.get(self.list.current.key) if self.list.current else None
        self.rationale.setText(short_name(rationale or "", _LONGEST_NOTE))
        self._why.setVisible(bool(rationale))

    def _rows(self, report: RuleReport, listed: RuleReport) -> list[Row]:
        outcomes = {one.rule_id: one for one in report.rules}
        problems = [self._finding(f"problem:{n}", one) for n, one in enumerate(report.problems[:MAX_PAGE])]
        violations = {self._finding(f"violation:{n}", one): one for n, one in enumerate(report.violations)}
        rules = {self._rule(one, outcomes.get(one.rule_id, one)): one for one in listed.rules}
        self._rationales = {
            row.key: one.rationale for rows in (violations, rules) for row, one in rows.items()
        }
        shown = f": the first {MAX_PAGE}" if report.next_cursor else ""
        groups = {
            "Problems in the rule files": problems,
            f"Violations{shown}": [*violations],
            "Rules": [*rules],
        }
        return with_headings(groups)

    def _finding(self, key: str, one: Problem | Violation) -> Row:
        status, glyph, tone = _SEVERITIES[one.severity]
        where = location_text(one.file_path, one.line)
        advice = one.suggestion if isinstance(one, Problem) else None
        note = short_name(f"{one.message} {advice or ''}", _LONGEST_NOTE)
        lines = (one.rule_id,) if one.rule_id else ()
        row = Row(f"{key}:{where}", where, glyph=glyph, tone=tone, status=status, lines=lines, note=note)
        return self._openable(row, one.file_path, one.line)

    def _rule(self, one: RuleStatus, outcome: RuleStatus) -> Row:
        _, glyph, tone = _SEVERITIES["error" if outcome.status == "broken" else one.severity]
        glyph, tone = _NOT_FAILING.get(outcome.status, (glyph, tone))
        path, status = one.file_path or ROOT_FILE, status_text(outcome).capitalize()
        if outcome.status == "holds" and outcome.applied == 0:
            glyph, tone, status = "warning", Tone.WARNING, "Checks nothing"
        where = location_text(path, one.line)
        lines = (short_name(one_line(one.expr or ""), _LONGEST_NOTE), *_reach(outcome), where)
        row = Row(
            f"rule:{one.rule_id}:{where}", one.rule_id, glyph=glyph, tone=tone, status=status, lines=lines
        )
        return self._openable(row, path, one.line)

    def _openable(self, row: Row, path: str, line: int | None) -> Row:
        show = partial(self._actions.send, OpenInEditor(self.repository.value, path, line or 1))
        return replace(row, actions=(RowAction("Open in editor", show),), open=show)


class FirstRulesSheet(Sheet):
    def __init__(self, parent: QWidget, draft: FirstRules) -> None:
        text = f"This becomes {ROOT_FILE}, in the repository’s top folder. Your code keeps to it today."
        super().__init__(parent, f"Start with {count(len(draft.rules), 'rule')}?", text, _FILE_WIDTH)
        self.file = TextBox("The rule file", draft.text.rstrip(), _FILE_HEIGHT)
        self.write_button = Button("Write file", self.accept, "primary")
        self.body.addWidget(self.file)
        self.offer(Button("Cancel", self.reject), default=self.write_button)


def _reach(rule: RuleStatus) -> list[str]:
    if rule.subjects is None or rule.applied is None:
        return []
    return [f"Applied to {rule.applied:,} of {count(rule.subjects, 'subject')}"]
