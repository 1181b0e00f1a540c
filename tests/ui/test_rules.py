"""The Rules page."""

from codetray.contract.editors import OpenInEditor
from codetray.contract.errors import invalid
from codetray.contract.first_rules import DraftFirstRules
from codetray.contract.rules import ROOT_FILE, CheckRules
from codetray.ui.pages.rules import EXAMPLE
from tests.rules.checking import rule
from tests.rules.test_init import SHOP
from tests.support import repos


def test_from_no_folder_to_an_open_violation(ui, make_repo):
    page = ui.window.rules
    ui.window.turn_to(page)
    assert page.no_folders.isVisible()

    repo = make_repo({"a.py": "import b\n", "b.py": "\nimport a\n"})
    ui.index(repo)
    ui.window.turn_to(page)
    ui.until(page.no_rules.isVisible)

    repos.write(repo, {ROOT_FILE: EXAMPLE + "[[refs.where]]\nexpr = '$nope'\n"})
    ui.until(lambda: "1 error" in page.summary.text())
    rows = [row for row in page.list.rows if not row.heading]
    assert [(row.title, row.status) for row in rows] == [
        (f"{ROOT_FILE}:6", "Error"),
        ("a.py:1", "Error"),
        ("refs.no-import-cycles", "1 violation"),
        ("refs.where_1", "Broken"),
    ]
    assert rows[1].note == "import cycle: a.py → b.py → a.py"

    def no_editor(request):
        if isinstance(request, OpenInEditor):
            raise invalid("editor", "No editor")

    ui.service.before = no_editor
    ui.click_in_row(page.list, rows[1], "Open in editor")
    assert ui.until(lambda: ui.sent(OpenInEditor)) == [OpenInEditor(str(repo), "a.py", 1)]
    assert page.rationale.isVisible()
    assert page.rationale.text().startswith("Files that import each other")


def test_proposed_rules_are_shown_before_they_are_written(ui, make_repo, monkeypatch):
    ui.index(repo := make_repo(SHOP))
    page = ui.window.rules
    ui.window.turn_to(page)
    ui.until(page.no_rules.isVisible)
    monkeypatch.setattr(DraftFirstRules, "budget_seconds", 0)
    ui.click(page.propose_button)
    ui.until(lambda: any(one.cursor for one in ui.sent(DraftFirstRules)))
    monkeypatch.setattr(DraftFirstRules, "budget_seconds", 20)

    dialog = ui.until(ui.dialog)
    text = dialog.file.toPlainText()
    assert "store must not use server." in text
    assert not (repo / ROOT_FILE).exists()
    ui.click(dialog.write_button)
    ui.until(lambda: page.summary.text().startswith("No violations in"))
    assert (repo / ROOT_FILE).read_text(encoding="utf-8") == f"{text}\n"
    assert {row.status for row in page.list.rows if not row.heading} == {"Holds"}


def test_a_rule_that_applies_to_nothing_does_not_pass_for_one_that_holds(ui, make_repo):
    rules = rule("python.class", "lines < 9") + rule("python.class", "lines > 9 => name = Big")
    ui.index(make_repo({"a.py": "class Small: ...\n", ROOT_FILE: rules}))
    ui.window.turn_to(page := ui.window.rules)
    rows = ui.until(lambda: [row for row in page.list.rows if not row.heading])
    assert [(row.status, row.glyph, row.lines[1]) for row in rows] == [
        ("Holds", "done", "Applied to 1 of 1 subject"),
        ("Checks nothing", "warning", "Applied to 0 of 1 subject"),
    ]


def test_having_nothing_to_propose_is_said(ui, make_repo):
    ui.index(make_repo({"a.py": "x = 1\n"}))
    ui.window.turn_to(page := ui.window.rules)
    ui.until(page.no_rules.isVisible)
    ui.click(page.propose_button)
    ui.until(lambda: "no rules to propose" in page.notice.label.text())
    assert page.propose_button.isEnabled()


def test_a_check_that_runs_out_of_time_says_so_and_goes_on(ui, make_repo, monkeypatch):
    ui.index(make_repo({"a.py": "import b\n", "b.py": "\nimport a\n", ROOT_FILE: EXAMPLE}))
    monkeypatch.setattr(CheckRules, "budget_seconds", 0)
    page = ui.window.rules
    ui.window.turn_to(page)
    ui.until(lambda: "No violations so far" in page.summary.text())
    assert [(row.status, row.glyph) for row in page.list.rows if not row.heading] == [
        ("Unchecked", "waiting")
    ]

    monkeypatch.setattr(CheckRules, "budget_seconds", 20)
    ui.until(lambda: page.summary.text().startswith("1 error and 0 warnings in 2 files"))
