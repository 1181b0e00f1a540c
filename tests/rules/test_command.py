"""`codetray check` with no host."""

import gc
import json
import sys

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


def test_a_rule_file_that_cannot_be_read_is_not_summed_up_as_a_pass(run, make_repo):
    code, out, _ = run(make_repo({ROOT_FILE: f"```toml\n{RULES}```\n", "a.py": "class bad: ...\n"}))
    assert code == 2
    assert out.endswith("by 0 rules. Part of the rule files could not be read.\n")


def test_a_profile_that_selects_no_rule_says_so(run, make_repo):
    repo = make_repo(
        {ROOT_FILE: RULES + "[profiles.quick]\nenable = ['^pyhton']\n", "a.py": "class a: ...\n"}
    )
    assert "No rule was run" in run(repo, "--profile", "quick")[2]


def test_a_path_rule_shows_where_an_alias_leads(run, make_repo):
    config = '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'
    files = {"src/a.ts": "import { get } from '@/db';\n", "src/db.ts": "export const get = 1;\n"}
    out = run(make_repo(files | {"tsconfig.json": config}), "--expr", "NOT target.path ~ 'src/db.ts'")[1]
    assert "imports_symbol `lang:ts/dir:src/module:db/const:get`" in out


def test_a_message_may_hold_what_file_names_cannot(run, make_repo, monkeypatch):
    repo = make_repo({ROOT_FILE: rule("python.class", "lines > 9", message="Café"), "a.py": "class A: ...\n"})
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "ascii")
    assert "Café" in run(repo)[1]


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


BAN = "source.path ~ 'web/**' => NOT target.path ~ 'db/**'"
LAYERS = {"web/page.py": "from db import rows\n", "db/__init__.py": "", "db/rows.py": "class bad: ...\n"}


def places(out):
    return [f"{one['file_path']}:{one['line']}" for one in json.loads(out)["violations"]]


def sarif_run(run, *arguments):
    return json.loads(run(*arguments, "--sarif")[1])["runs"][0]


def test_an_expr_runs_alone_with_the_aliases_and_excludes(run, tmp_path):
    own = f'[aliases]\nban = "{BAN}"\n[exclude]\nuris = ["web/old.py"]\n{RULES}{rule("refs", "$nope")}'
    repos.write(tmp_path, LAYERS | {ROOT_FILE: own, "web/old.py": LAYERS["web/page.py"]})

    code, out, _ = run(tmp_path, "--expr", "$ban", "--json")
    assert (code, places(out), json.loads(out)["problems"]) == (1, ["web/page.py:1"], [])
    for table in ("python.class", "python.class.where", "[[python.class.where]]"):
        assert places(run(tmp_path, "--expr", "name != bad", "--table", table, "--json")[1]) == [
            "db/rows.py:1"
        ]


def test_an_expr_never_becomes_toml(run, tmp_path):
    expr = '''name = x"""\nseverity = "warn"\n[[refs.where]]\nexpr = """\\\x7f'''
    out = run(repos.write(tmp_path, LAYERS), "--expr", expr, "--table", "python.class", "--json")[1]
    assert [(one["rule_id"], one["severity"]) for one in json.loads(out)["rules"]] == [
        ("python.class.expr", "error")
    ]


@pytest.mark.parametrize(
    ("arguments", "field", "cause"),
    [
        (["--expr", "name =~"], "expr", "Invalid expr"),
        (["--expr", "$nope"], "expr", "`$nope` is not defined"),
        (["--expr", " "], "expr", "empty"),
        (["--expr", "lines < 9", "--table", "python.clas"], "table", "Did you mean `class`?"),
        (["--expr", "lines < 9", "--table", "aliases"], "table", "Invalid table"),
        (["--expr", "lines < 9", "--table", "refs.where]]\nexpr = 'x'\n[[refs"], "table", "such as refs"),
        (["--table", "python.class"], "table", "needs an expr"),
        (["--expr", BAN, "--rule", "capital"], "expr", "tried alone"),
        (["--path", "wep/page.py"], "path", "Did you mean web/page.py?"),
        (["--path", "rows.py"], "path", "Did you mean db/rows.py?"),
        (["--path", "shop/web/**"], "path", "Did you mean web?"),
    ],
)
def test_a_bad_argument_is_named(run, tmp_path, arguments, field, cause):
    code, out, said = run(repos.write(tmp_path, LAYERS | {ROOT_FILE: RULES}), "--json", *arguments)
    assert (code, json.loads(out)["error"]["details"]["field"]) == (2, field)
    assert cause in said


def test_a_path_with_nothing_to_check_is_no_pass_in_sarif(run, tmp_path):
    repos.write(tmp_path, LAYERS | {ROOT_FILE: RULES, "notes.md": "Hello.\n"})
    failed, idle = (sarif_run(run, tmp_path, "--path", path) for path in ("nope", "notes.md"))

    assert ("results" in failed, failed["invocations"][0]["executionSuccessful"]) == (False, False)
    assert "No file that the rules apply to" in json.dumps(
        idle["invocations"][0]["toolExecutionNotifications"]
    )


def test_sarif_has_paths_from_the_top_and_fingerprints_that_outlive_a_move(run, make_repo):
    twice = "class bad: ...\nclass bad: ...\nclass worse: ...\n"
    repo = make_repo({f"shop/{ROOT_FILE}": RULES, "shop/a.py": twice})

    def prints(*arguments):
        results = sarif_run(run, repo / "shop", *arguments)["results"]
        return [one["partialFingerprints"]["primaryLocationLineHash"] for one in results]

    found, before = sarif_run(run, repo / "shop"), prints()
    assert found["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "shop/a.py"}
    (described,) = found["tool"]["driver"]["rules"]
    assert described["shortDescription"] == {"text": "python.class.capital"}
    assert described["help"] == {"text": "Types stand out.\n\nMust hold: name =~ ^[A-Z]"}

    repos.write(repo, {"shop/a.py": "import os\nclass worse: ...\n" + "class bad: ...\n" * 3})
    *old, new = prints()
    assert (len({*before, new}), set(old)) == (4, set(before))
    assert prints("--base", "HEAD") == [new]


def test_the_options_of_code_moniker(run, tmp_path, monkeypatch):
    repos.write(
        tmp_path / "src", LAYERS | {ROOT_FILE: RULES, "[a].py": "class x: ...\n", "a.py": "class y: ...\n"}
    )
    monkeypatch.chdir(tmp_path)
    inline = ["--rules-inline", rule("refs", BAN, id="ban", severity="warn")]

    files = ["--file", "src/[a].py", "--file", "web/page.py", "--file", "gone.py"]
    assert places(run("src", *inline, *files, "--json")[1]) == ["[a].py:1", "web/page.py:1"]
    assert run("src", "--file", "gone.py", "--default-rules", "off")[0] == 0

    code, out, said = run("src", *inline, "--max-violations", 1, "--report", "--default-rules", "on")
    assert (code, out.count(": error ["), out.count(": warn [")) == (1, 1, 0)
    assert "3 errors and 1 warning" in out
    assert "Only 1 of the 4 is shown." in out
    assert "no built-in rules" in said
    assert out.splitlines()[-2].split() == ["python.class.capital", "3", "3", "3", "violations"]


LARGE = "class Large:\n    a = 1\n    b = 2\n    c = 3\n"
USE = "def old():\n    rows.load()\n"
OLD_CODE = {
    "shop/web/page.py": f"from db import rows\n{USE}",
    "shop/web/large.py": LARGE,
    "shop/db/__init__.py": "",
    "shop/db/rows.py": "def load(): ...\n",
}
ADOPTED = {f"shop/{ROOT_FILE}": rule("refs", BAN, id="ban") + rule("python.class", "lines < 3", id="small")}


def test_old_code_adopts_a_rule_and_may_be_moved_renamed_and_edited(run, make_repo):
    repo = make_repo(OLD_CODE)
    (repo / "shop/web/large.py").unlink()
    grown = LARGE.replace("Large", "Large(dict)") + "    d = 4\n"
    moved = {"shop/web/page.py": f"\n\n{OLD_CODE['shop/web/page.py']}", "shop/web/big.py": grown}
    repos.write(repo, ADOPTED | moved)

    code, out, said = run(repo / "shop", "--base", "HEAD")
    assert (code, run(repo / "shop")[0]) == (0, 1)
    assert out.startswith("New since HEAD: no violations")
    assert "Left out 3 old violations" in said


def test_a_second_identical_offence_is_new_since_the_merge_base(run, make_repo):
    repo = make_repo(OLD_CODE | ADOPTED)
    repos.git(repo, "branch", "work")
    repos.write(repo, {"shop/web/page.py": ""})  # The base has mended what the branch still has.
    repos.git(repo, "commit", "-am", "Mend")
    repos.git(repo, "tag", "mended")
    repos.git(repo, "switch", "work")
    repos.write(repo, {"shop/web/page.py": f"from db import rows\n{USE.replace('old', 'new')}{USE}"})
    repos.git(repo, "commit", "-am", "Offend")
    repos.write(repo, {"shop/web/copy.py": LARGE})

    def new(*arguments):
        return places(run(repo / "shop", "--base", "mended", "--json", *arguments)[1])

    assert new() == ["web/copy.py:1", "web/page.py:3"]
    assert new("--branch", "work") == new("--path", "web/page.py") == ["web/page.py:3"]
    assert json.loads(run(repo / "shop", "--base", "mended", "--json")[1])["old_violations"] == 3


def test_an_old_cycle_is_not_new_when_its_finding_moves(run, make_repo):
    ring = {
        "b.py": "import c\n",
        "c.py": "import d\n",
        "d.py": "import b\nimport e\nx = 1\ny = 2\n",
        "e.py": "",
    }
    repo = make_repo(ring | {ROOT_FILE: rule("refs", "acyclic()")})
    (repo / "d.py").rename(repo / "a.py")
    repos.write(repo, {"c.py": "import a\n"})
    assert (places(run(repo, "--json")[1]), run(repo, "--base", "HEAD")[0]) == (["a.py:1"], 0)

    repos.write(repo, {"e.py": "import c\n"})
    found = run(repo, "--base", "HEAD", "--json")[1]
    assert (places(found), json.loads(found)["old_violations"]) == (["e.py:1"], 1)


def test_an_old_group_is_not_new_when_its_first_member_goes(run, make_repo):
    group = (
        rule("workspace.group", "count(member) <= 1", id="unique", members="kind = class")
        + "group_by = ['name']"
    )
    repo = make_repo({ROOT_FILE: group} | dict.fromkeys(("a.py", "b.py", "c.py"), "class Twin: ...\n"))
    repos.write(repo, {"a.py": ""})
    assert (places(run(repo, "--json")[1]), run(repo, "--base", "HEAD")[0]) == (["b.py:1"], 0)


def test_a_base_that_cannot_be_had_is_bad_usage(run, make_repo, tmp_path):
    repo = make_repo(OLD_CODE)
    repos.git(repo, "commit", "--allow-empty", "-m", "More")
    repos.git(tmp_path, "clone", "--depth", "1", repo.as_uri(), "shallow")
    plain = repos.write(tmp_path / "plain", LAYERS)

    for folder, base, cause in (
        (repo, "nope", "No branch, tag or commit is named nope"),
        (repo, "HEAD~2", "is named HEAD~2"),
        (tmp_path / "shallow", "HEAD^", "shallow"),
        (tmp_path / "shallow", "origin/other", "shallow"),
        (plain, "main", "not a git repository"),
    ):
        code, _, said = run(folder, "--base", base)
        assert (code, cause in said) == (2, True), said
