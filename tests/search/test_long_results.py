"""One very long result leaves room for the others."""

import pytest

from tests.support.repos import write

FILLER = "e\u0301 " * 3000
FILES = {
    "a_wide.py": f"TABLE = '{FILLER} Señor beacon {FILLER}'\n",
    "b_tall.txt": "opening\n" + "a line of filler\n" * 2000 + "closing\n",
    "c_small.py": "def light():\n    return 'Señor beacon, opening and closing'\n",
    "chain.py": "built = query" + ".step()" * 3000 + "\n\ndef after_chain(): ...\n",
    "chain.js": "const built = query" + ".step()" * 3000 + ";\nfunction afterChain() {}\n",
}


@pytest.fixture(scope="module")
def agent(shared_app, tmp_path_factory):
    agent = shared_app.agent()
    agent.index(write(tmp_path_factory.mktemp("long"), FILES))
    return agent


@pytest.mark.parametrize(
    ("query", "mode"),
    [("beacon", "text"), ("Señor b", "text"), (r"bea\w+", "regex"), ("the Beacons", "keyword")],
)
def test_a_long_line_is_cut_around_the_match(agent, query, mode):
    found = agent.search(query, mode=mode)
    content = {one["file_path"]: one["content"] for one in found["results"]}
    assert content["c_small.py"] == FILES["c_small.py"].strip()
    assert "Señor beacon" in content["a_wide.py"][:160]
    assert content["a_wide.py"].startswith("[… 8,9")
    assert content["a_wide.py"].endswith(" characters …]")
    assert len(content["a_wide.py"]) < 600
    assert found["notices"][0].startswith("Very long lines are cut")


def test_a_match_of_many_lines_keeps_its_first_ones(agent):
    found = agent.search("(?s)opening.*closing", mode="regex")
    tall, small = found["results"]
    assert (tall["start_line"], tall["end_line"]) == (1, 2002)
    assert FILES["b_tall.txt"].startswith(tall["content"] + "\n")
    assert "beacon" in small["content"]
    assert found["notices"] == ["Cut to fit: only the first lines are shown of result 1."]


def test_what_follows_a_long_chain_of_calls_is_indexed(agent):
    found = agent.call("find_symbols", name="after_chain")["symbols"]
    assert {one["file_path"] for one in found} == {"chain.py", "chain.js"}
