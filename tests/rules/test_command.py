"""`codetray check` with no host."""

import gc
import json

import pytest

from codetray.contract.rules import ROOT_FILE
from codetray.main import main
from tests.rules.checking import rule
from tests.support import repos

RULES = rule("python.class", "name =~ ^[A-Z]", id="capital", rationale="Types stand out.")


@pytest.fixture
def run(capsys):
    def run(*arguments):
        code = main(["check", *map(str, arguments)])
        gc.enable()
        return code, *capsys.readouterr()

    return run


def test_text_and_exit_codes_on_disk_and_on_a_branch(run, make_repo):
    repo = make_repo({ROOT_FILE: RULES, "a.py": "class Good: ...\n"})
    repos.write(repo, {"a.py": "class bad: ...\n"})

    code, out, _ = run(repo)
    assert code == 1
    assert out.startswith("a.py:1: error [python.class.capital] class `bad` fails")
    assert "Why: Types stand out." in out
    assert run(repo, "--branch", "HEAD")[:2] == (0, "No violations in 1 file, by 1 rule.\n")


def test_a_broken_rule_exits_2_with_the_other_results_as_sarif(run, tmp_path):
    repos.write(tmp_path, {"shop/a b.py": "\nclass bad: ...\n", "other.toml": RULES + rule("refs", "$nope")})
    code, out, _ = run(tmp_path / "shop", "--rules", tmp_path / "other.toml", "--sarif")
    (found,) = json.loads(out)["runs"]

    assert code == 2
    assert found["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.py"},
        "region": {"startLine": 2, "endLine": 2},
    }
    assert "$nope" in found["invocations"][0]["toolConfigurationNotifications"][0]["message"]["text"]


def test_a_file_that_cannot_be_parsed_fails_the_check_but_not_its_neighbours(run, tmp_path):
    deep = "".join(f"{' ' * level}if x:\n" for level in range(600))
    repos.write(tmp_path, {ROOT_FILE: RULES, "a.py": "class Good: ...\n", "deep.py": deep})
    code, out, _ = run(tmp_path, "--json", "--path", "*.py")
    found = json.loads(out)

    assert (code, found["files_checked"], found["index"]) == (1, 1, None)
    assert [one["path"] for one in found["unreadable"]] == ["deep.py"]


def test_bad_usage_exits_2_and_no_rules_is_said(run, tmp_path):
    for arguments in ([tmp_path / "gone"], [tmp_path, "--profile", "x"], [tmp_path, "--rules", "gone.toml"]):
        assert run(*arguments)[0] == 2
    code, _, said = run(tmp_path)
    assert code == 0
    assert "There are no rules" in said
