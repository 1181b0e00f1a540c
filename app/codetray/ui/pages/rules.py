"""The Rules page: what breaks a repository's architecture rules now."""

from functools import partial

from codetray.contract.editors import OpenInEditor
from codetray.contract.errors import CodetrayError
from codetray.contract.findings import one_line, place, standing, tally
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
from codetray.ui.kit.blocks import EmptyState, Label, Notice, Page
from codetray.ui.kit.controls import Choice, CopyButton
from codetray.ui.kit.layout import across
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, short_name, told_apart
from codetray.ui.kit.theme import Tone
from codetray.ui.pages.no_folders import NoFolders
from codetray.ui.state.bridge import Bridge, Reloader
from codetray.ui.state.store import Store

EXAMPLE = """\
[[refs.where]]
id = "no-import-cycles"
expr = "acyclic()"
rationale = "Files that import each other cannot be read or tested apart."
"""

_LONGEST_NOTE = 600
_SEVERITIES = {"error": ("Error", "failed", Tone.DANGER), "warn": ("Warning", "warning", Tone.WARNING)}


class RulesPage(Page):
    def __init__(self, bridge: Bridge, store: Store, actions: Actions) -> None:
        super().__init__(
            "Rules", "rules", "The architecture that your code should keep, checked as it changes."
        )
        self._bridge, self._store, self._actions = bridge, store, actions
        self._reload = Reloader(bridge, self._load)
        self.repository = Choice("Repository to check", {})
        self.tally = Label(scale=0.93, muted=True)
        self.notice = Notice(Tone.WARNING)
        self.list = RowList("Violations, problems and rules")
        self.no_folders = NoFolders("Nothing to check yet", actions)
        self.no_rules = EmptyState(
            "rules",
            "This repository has no rules",
            f"Put a file named {ROOT_FILE} in its top folder.\nThe example forbids import cycles.",
            CopyButton("Copy an example", lambda: EXAMPLE),
        )
        self.body.addLayout(across(self.repository, self.tally, grow=self.tally, gap=14))
        self.body.addWidget(self.notice)
        for pane in (self.list, self.no_folders, self.no_rules):
            self.body.addWidget(pane, 1)
        self.no_rules.hide()

        self.repository.currentIndexChanged.connect(self._begin_anew)
        self.shown.connect(self._refresh)
        store.repositories_changed.connect(self._refresh)
        store.index_changed.connect(self._refresh)

    def _begin_anew(self) -> None:
        self._show([], "Checking…", None)
        self._reload()

    def _refresh(self) -> None:
        """A hidden page catches up when it is shown."""
        if not self.isVisible():
            return
        before = self.repository.value
        self.repository.offer(told_apart({one.path: one.name for one in self._store.repositories}))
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
            report = await self._bridge.query(CheckRules(repo=repo, limit=MAX_PAGE))
            listed = await self._bridge.query(CheckRules("list", repo=repo, limit=MAX_PAGE))
        except CodetrayError as error:
            if repo == self.repository.value:
                self._show([], "", error.message)
            return
        if repo != self.repository.value:
            return
        if rows := self._rows(report, listed):
            self._show(rows, tally(report), " ".join(report.notices))
        else:
            self._show([], "", None)
            self.list.hide()
            self.no_rules.show()

    def _show(self, rows: list[Row], summary: str, notice: str | None) -> None:
        self.no_rules.hide()
        self.list.setVisible(bool(self.repository.value))
        self.list.show_rows(rows)
        self.tally.setText(summary)
        self.notice.say(notice)

    def _rows(self, report: RuleReport, listed: RuleReport) -> list[Row]:
        outcomes = {one.rule_id: one for one in report.rules}
        total = report.errors + report.warnings
        violations = f"Violations: the first {MAX_PAGE} of {total:,}" if report.next_cursor else "Violations"
        groups = {
            "Problems in the rule files": [
                self._problem(*one) for one in enumerate(report.problems[:MAX_PAGE])
            ],
            violations: [self._violation(*one) for one in enumerate(report.violations)],
            "Rules": [self._rule(one, outcomes.get(one.rule_id, one)) for one in listed.rules],
        }
        return [
            row for title, rows in groups.items() if rows for row in (Row(title, title, heading=True), *rows)
        ]

    def _problem(self, number: int, one: Problem) -> Row:
        note = f"{one.message} {one.suggestion or ''}"
        look = _SEVERITIES[one.severity]
        return self._row(f"problem:{number}", None, one.file_path, one.line, look, one.rule_id, note)

    def _violation(self, number: int, one: Violation) -> Row:
        look, why = _SEVERITIES[one.severity], one.rationale and f"Why: {one.rationale}"
        return self._row(
            f"violation:{number}", None, one.file_path, one.line, look, one.rule_id, one.message, why
        )

    def _rule(self, one: RuleStatus, outcome: RuleStatus) -> Row:
        _, glyph, tone = _SEVERITIES["error" if outcome.status == "broken" else one.severity]
        look = (
            ("Holds", "done", Tone.GOOD)
            if outcome.status == "holds"
            else (standing(outcome).capitalize(), glyph, tone)
        )
        path = one.file_path or ROOT_FILE
        return self._row(f"rule:{one.rule_id}", one.rule_id, path, one.line, look, one.expr, one.rationale)

    def _row(
        self,
        key: str,
        title: str | None,
        path: str,
        line: int | None,
        look: tuple[str, str, Tone],
        detail: str | None,
        *paragraphs: str | None,
    ) -> Row:
        """With no `title`, its place is that."""
        status, glyph, tone = look
        show = partial(self._actions.send, OpenInEditor(self.repository.value, path, line or 1))
        details = joined(title and place(path, line), detail and one_line(detail))
        return Row(
            f"{key}:{path}:{line}",
            title or place(path, line),
            glyph=glyph,
            tone=tone,
            status=status,
            lines=(details,) if details else (),
            note="\n".join(short_name(one, _LONGEST_NOTE) for one in paragraphs if one),
            actions=(RowAction("Open in editor", show),),
            open=show,
        )
