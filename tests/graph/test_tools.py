"""find_symbols and find_usages, as an agent and the command line see them."""

import json

import pytest

from tests.support.repos import commit, git, git_repo, write

ZOO = {
    "zoo/pens.py": """\
class Pen:
    def fill(
        self, n: int,
        food,
    ):
        return check_gate(self)

    def save(self):
        pass


class Aviary(Pen):
    pass


def check_gate(pen):
    return pen


def check_gate_twice(pen):
    return check_gate(check_gate(pen))
""",
    "zoo/log.py": "class Log:\n    def save(self):\n        pass\n",
    "zoo/day.py": """\
from zoo.pens import Pen


def feed():
    pen = Pen()
    pen.fill(1, "hay")
    pen.save()


def close(thing):
    thing.save()
""",
    "tests/test_gate.py": "def check_gate():\n    pass\n",
    "web/gate.ts": "export function checkGate(): void {}\n",
    ".code-moniker.toml": '[exclude]\nuris = ["**/generated/**"]\n',
    "generated/stub.rb": "def stub\nend\n",
    "many.py": "".join(f"def keeper_{n}():\n    keeper_0()\n" for n in range(300)),
}
PENS = "code+moniker://./lang:python/package:zoo/module:pens"


@pytest.fixture(scope="module")
def zoo(shared_app, tmp_path_factory):
    folder = git_repo(tmp_path_factory.mktemp("zoo"), ZOO)
    shared_app.agent().wait(shared_app.agent().start(folder), lambda job: job["searchable"])
    return folder


@pytest.fixture(scope="module")
def agent(shared_app, zoo):
    return shared_app.agent()


def names(agent, **arguments):
    return [
        (one["file_path"], one["qualified_name"])
        for one in agent.call("find_symbols", **arguments)["symbols"]
    ]


def uses(agent, symbol, **arguments):
    found = agent.call("find_usages", symbol=symbol, **arguments)["usages"]
    return [(one["file_path"], one["line"], one["confidence"]) for one in found]


def test_exact_names_come_first_then_other_styles_prefixes_and_typos(agent):
    assert names(agent, name="check_gate") == [
        ("zoo/pens.py", "check_gate"),
        ("tests/test_gate.py", "check_gate"),
        ("web/gate.ts", "checkGate"),
        ("zoo/pens.py", "check_gate_twice"),
    ]
    assert names(agent, name="Aviray") == [("zoo/pens.py", "Aviary")]
    assert names(agent, name="Log.save") == [("zoo/log.py", "Log.save")]


def test_a_symbol_has_its_moniker_place_and_signature(agent):
    (fill,) = agent.call("find_symbols", name=f"{PENS}/class:Pen/method:fill(n:int,food)")["symbols"]
    assert (fill["name"], fill["kind"], fill["start_line"], fill["end_line"]) == ("fill", "method", 2, 6)
    assert fill["signature"] == "def fill(self, n: int, food)"


def test_a_path_alone_gives_the_outline(agent):
    assert [name for _, name in names(agent, path="zoo/log.py")] == ["log", "Log", "Log.save"]


def test_what_the_rules_exclude_is_found_only_when_asked_for(agent):
    assert names(agent, language="ruby") == []
    assert names(agent, name="stub", kind="function") == names(agent, path="generated", kind="function") != []


def test_callers_are_certain_only_when_resolved_and_those_come_first(agent):
    assert uses(agent, "Pen.save") == [("zoo/day.py", 7, "certain"), ("zoo/day.py", 11, "possible")]
    assert uses(agent, "Log.save") == [("zoo/day.py", 11, "possible")]


def test_kinds_directions_and_depth(agent):
    assert uses(agent, "Pen", kind="implements") == [("zoo/pens.py", 12, "certain")]
    assert uses(agent, "Pen", kind="imports") == uses(agent, "zoo/pens.py") == [("zoo/day.py", 1, "certain")]
    assert [line for _, line, _ in uses(agent, "pens.check_gate", kind="calls", depth=2)] == [6, 21, 6]
    callees = agent.call("find_usages", symbol="feed", direction="outgoing", kind="calls", depth=2)["usages"]
    assert [(one["depth"], one["target"].removeprefix(PENS)) for one in callees] == [
        (1, "/class:Pen"),
        (1, "/class:Pen/method:fill(n:int,food)"),
        (1, "/class:Pen/method:save()"),
        (2, "/function:check_gate(pen)"),
    ]


def test_an_ambiguous_name_lists_the_candidates_and_an_unknown_one_suggests(agent):
    error = agent.error("find_usages", symbol="save")
    assert (error["code"], len(error["details"]["choices"])) == ("AMBIGUOUS", 2)
    assert all(uses(agent, choice) for choice in error["details"]["choices"])
    assert "Did you mean Aviary?" in agent.error("find_usages", symbol="Aviray")["message"]


@pytest.mark.parametrize(
    ("tool", "arguments", "other"),
    [
        ("find_symbols", {"name": "check"}, {"name": "save"}),
        ("find_symbols", {"kind": "method"}, {"kind": "class"}),
        ("find_symbols", {"path": "zoo"}, {"path": "web"}),
        ("find_symbols", {"language": "ts"}, {"language": "py"}),
        ("find_symbols", {"name": "save", "branch": "main"}, {"branch": "HEAD"}),
        ("find_usages", {"symbol": "Pen.save"}, {"symbol": "Log.save"}),
        ("find_usages", {"symbol": "feed", "direction": "outgoing"}, {"direction": "incoming"}),
        ("find_usages", {"symbol": "pens.check_gate", "kind": "calls"}, {"kind": "imports"}),
        ("find_usages", {"symbol": "pens.check_gate", "depth": 2}, {"depth": 1}),
    ],
)
def test_paging_keeps_its_scope(agent, tool, arguments, other):
    field = tool.removeprefix("find_")
    whole = agent.call(tool, **arguments)[field]
    page = agent.call(tool, **arguments, limit=1)
    assert agent.error(tool, cursor=page["next_cursor"], **other)["code"] == "STALE_CURSOR"
    paged = page[field]
    while page["next_cursor"]:
        page = agent.call(tool, cursor=page["next_cursor"])
        paged += page[field]
    assert paged == whole


def test_a_long_answer_is_paged_to_fit(agent):
    reply = agent.raw("find_usages", symbol="keeper_0", limit=300)
    assert len(json.dumps(reply.structured_content)) < 16_000
    assert (reply.structured_content["total_count"], "More: find_usages" in reply.content[0].text) == (
        300,
        True,
    )


def test_the_graph_follows_edits_and_branches(agent, zoo):
    cursor = agent.call("find_symbols", name="keeper", limit=1)["next_cursor"]
    git(zoo, "branch", "before")
    commit(write(zoo, {"zoo/night.py": "from .pens import Aviary as Cage\n\nCage()\n"}))
    agent.settled(zoo.name)
    assert uses(agent, "Aviary") == [("zoo/night.py", 1, "certain"), ("zoo/night.py", 3, "certain")]
    assert uses(agent, "Aviary", branch="before") == []
    assert agent.error("find_symbols", cursor=cursor)["code"] == "STALE_CURSOR"


def test_the_command_line_asks_about_the_working_directory(shared_app, zoo, make_repo):
    shared_app.json("index", make_repo({"other.py": "def feed():\n    pass\n"}))
    assert shared_app.json("symbols", "feed", cwd=zoo / "zoo")["symbols"][0]["file_path"] == "zoo/day.py"
    printed = shared_app.run("usages", "Pen.fill", cwd=zoo).stdout
    assert 'zoo/day.py:6 day.feed method_call pens.Pen.fill  pen.fill(1, "hay")' in printed
    assert "several repositories" in shared_app.run("symbols", "feed", cwd=zoo.parent).stderr
