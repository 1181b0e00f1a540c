import time

import pytest
from PySide6.QtGui import QGuiApplication

from codetray.contract.activity import GetActivity, RecordCall, ToolCall
from codetray.contract.editors import ConnectEditor
from codetray.contract.jobs import ON_BATTERY, CancelJob, Status
from codetray.contract.settings import ChangeSettings
from codetray.mcp.tools.table import TOOLS
from codetray.system.clock import ago, seconds_of
from codetray.ui.activity_wording import agent_of, sentence
from tests.ui.driver import AUTH, a_job


def titles(ui):
    return [row.title for row in ui.window.home.list.rows]


def titled(ui, title):
    return ui.until(lambda: next((row for row in ui.window.home.list.rows if row.title == title), None))


def a_call(client="claude-code", tool="search_code", seconds_ago=0, **fields):
    return ToolCall(client, tool, "flags", ago(seconds_ago), 5, **fields)


def test_what_an_agent_did_stands_on_the_page_on_its_row_and_in_the_tray(ui, make_repo, cursor):
    home = ui.window.home
    assert home.isVisible()
    ui.index(make_repo(AUTH, "cobra"))
    ui.until(lambda: home.status.headline.text() == "All is well")

    with ui.agent("cursor-vscode") as agent:
        error = agent.error("search_code", query="anything", repo="nowhere")
        agent.search("send_invoice", limit=1)

    answered = titled(ui, said := "Cursor searched cobra just now")
    assert answered.lines == ("“send_invoice”",)
    assert titled(ui, "Cursor could not search your code just now").note in error["message"]
    assert home.status.latest.text() == ui.menu()[1] == said
    assert home.requests.number.text() == "1 request"
    assert ui.until(lambda: ui.row(ui.window.agents.editors.list, "cursor")).lines == (said,)
    ui.click_in_row(home.list, answered, "1 file")
    assert ui.dialog().list.rows[0].title == "cobra/mail.py"


def test_repeats_are_one_row_and_clearing_asks_first(ui):
    for seconds in (150, 140, 130):
        ui.service.command(RecordCall(a_call(seconds_ago=seconds, repos=("cobra",))))
    ui.until(lambda: titled(ui, "Claude Code searched cobra 2 minutes ago").lines == ("“flags” · 3 times",))

    ui.click(ui.window.home.clear_button)
    assert len(ui.service.query(GetActivity()).calls) == 3
    ui.click(ui.dialog().confirm_button)

    ui.until(lambda: "Activity" not in titles(ui))
    assert ui.window.home.requests.number.text() == "0 requests"
    assert not any("searched" in item for item in ui.menu())


def test_a_refused_build_can_be_allowed_from_its_row(ui, make_repo):
    ui.index(make_repo(AUTH | {"Makefile": "all:\n\t@echo built\n"}, "cobra"))
    with ui.agent("claude-code") as agent:
        assert agent.error("make")["code"] == "NOT_ALLOWED"
        ui.until(lambda: ui.window.home.status.headline.text() == "Up to date")  # Not "All is well".

        ui.click_in_row(
            ui.window.home.list, titled(ui, "Claude Code asked to run a build in cobra just now"), "Allow…"
        )
        ui.click(ui.dialog().confirm_button)

        ui.until(lambda: "Waiting for you" not in titles(ui))
        assert "built" in agent.call("make")["output"]


def test_the_next_steps_lead_on_and_an_offer_can_be_declined(ui, make_repo, cursor):
    home = ui.window.home
    ui.index(make_repo(AUTH, "cobra"))
    ui.click_in_row(home.list, titled(ui, "Connect an editor"), "Choose an editor")
    assert ui.window.agents.isVisible()
    ui.service.command(ConnectEditor("cursor"))
    ui.desktop.store.reload_editors()
    ui.window.turn_to(home)

    ui.click_in_row(home.list, titled(ui, "Ask your agent about your code"), "Copy a prompt")
    assert "“cobra”" in QGuiApplication.clipboard().text()
    ui.click_in_row(home.list, titled(ui, "Start Codetray when you log in"), "No thanks")

    ui.until(lambda: "Start Codetray when you log in" not in titles(ui))
    assert not ui.settings().start_at_login


def test_a_job_is_cancelled_from_here_only_on_confirmation_and_the_queues_are_a_click_away(
    ui, gate, slow_repo
):
    gate.hold("parsing")
    job_id, home = ui.start(slow_repo()), ui.window.home

    ui.click_in_row(home.list, ui.until(lambda: ui.row(home.list, job_id)), "Cancel…")
    ui.click(ui.dialog().keep_button)
    assert ui.sent(CancelJob) == []

    ui.until(home.status.show_button.isVisible)
    ui.click(home.status.show_button)
    assert ui.window.jobs.isVisible()


def test_a_pause_for_an_hour_says_when_it_ends(ui, make_repo):
    ui.index(make_repo(AUTH))
    before = time.time()

    ui.choose("Pause for an hour")

    ui.until(lambda: ui.window.home.status.headline.text().startswith("Paused until "))
    assert before + 3599 < seconds_of(ui.settings().paused_until) < time.time() + 3601
    ui.click(ui.window.home.status.resume_button)
    ui.until(lambda: not ui.desktop.store.paused)
    assert ui.settings().paused_until == ""


def test_needing_attention_does_not_hide_a_pause(ui):
    ui.service.command(ChangeSettings(paused=True))
    ui.announce(a_job(status=Status.BLOCKED, error_type="DISK_FULL", error_message="No room"))

    ui.tray_says("Needs attention · Paused · 1 job blocked")
    assert ui.window.home.status.resume_button.isVisible()


def test_waiting_for_power_needs_no_attention(ui):
    ui.announce(job := a_job(status=Status.BLOCKED, error_type=ON_BATTERY, error_message="It waits."))

    ui.tray_says("Saving battery · Search by keyword works")
    assert ui.until(lambda: ui.job_row(job.job_id)).lines == ("Goes on when you plug in",)
    assert ui.notifications == []


@pytest.mark.parametrize(
    ("introduction", "name"),
    [
        ("claude-code", "Claude Code"),
        ("claude-ai", "Claude Desktop"),
        ("cursor-vscode", "Cursor"),
        ("Visual Studio Code - Insiders", "VS Code"),
        ("codex-mcp-client", "Codex"),
        ("gemini-cli-mcp-client", "Gemini CLI"),
        ("Roo-Code", "Roo Code"),
        ("chatroom-analyzed", "chatroom-analyzed"),
    ],
)
def test_editors_go_by_their_usual_names(introduction, name):
    assert agent_of(a_call(introduction)).name == name


def test_every_tool_has_a_sentence_of_its_own():
    sentences = {sentence(a_call(tool=name)) for name in (*(tool.name for tool in TOOLS), "a later one")}
    assert len(sentences) == len(TOOLS) + 1
