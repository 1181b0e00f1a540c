"""`codetray rules init`."""

import gc
import json

import pytest

from codetray.contract.rules import ROOT_FILE
from codetray.main import main
from tests.support import repos

SHOP = {
    "src/shop/__init__.py": "",
    "src/shop/server/__init__.py": "",
    "src/shop/server/routes.py": "from shop.store import rows\n\n\ndef show():\n    return rows.load()\n",
    "src/shop/store/__init__.py": "",
    "src/shop/store/rows.py": "def load():\n    return list()\n",
    "tests/test_routes.py": "from shop.server import routes\n",
}
BAN = "source.path ~ 'src/shop/store/**' => NOT target.path ~ 'src/shop/server/**'"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        code = main(list(map(str, arguments)))
        gc.enable()
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def init(run, tmp_path):
    def init(files):
        out = run("rules", "init", repos.write(tmp_path, files), "--json")[1]
        return {one["rule_id"].removeprefix("refs."): one for one in json.loads(out)["rules"]}

    return init


def test_the_rules_hold_today_and_catch_what_they_are_for(run, init, tmp_path):
    rules = init(SHOP)
    assert list(rules) == ["store-does-not-use-server", "source-does-not-use-tests", "no-import-cycles"]
    assert all(one["applied"] for one in rules.values())
    assert rules["store-does-not-use-server"]["expr"] == BAN
    assert "server used store in 2 places" in rules["store-does-not-use-server"]["rationale"]
    assert run("check", tmp_path)[::2] == (0, "")

    repos.write(
        tmp_path, {"src/shop/store/rows.py": "from shop.server import routes\nimport tests.test_routes\n"}
    )
    found = json.loads(run("check", tmp_path, "--json")[1])
    assert {one["status"] for one in found["rules"]} == {"violated"}


def test_tests_may_reach_upwards(init):
    rules = init(SHOP | {"src/shop/store/test_rows.py": "from shop.server import routes\n"})
    assert "AND NOT source.path ~ '**/test_*.py'" in rules["store-does-not-use-server"]["expr"]


def test_no_rule_is_proposed_that_the_code_breaks(init):
    rules = init(SHOP | {"src/shop/store/rows.py": "from shop.server import routes\ndef load(): ...\n"})
    assert list(rules) == ["source-does-not-use-tests"]


def test_cycles_are_forbidden_where_there_are_none(init):
    rules = init(SHOP | {"tool/a.py": "from tool import b\n", "tool/b.py": "from tool import a\n"})
    assert [one for one in rules if "cycles" in one] == ["no-import-cycles-in-src-shop"]


def test_a_cycle_that_a_function_closes_leaves_the_rule_about_the_others(init):
    rules = init({"a.py": "import b\n", "b.py": "def late():\n    import a\n"})
    assert list(rules) == ["no-import-cycles-at-load-time"]


def test_a_folders_name_stays_text(init):
    use = 'import { load } from "../store/load";\nload();\n'
    rules = init({"it's $a/page.ts": use, "store/load.ts": "export function load() { load() }\n"})
    assert "target.path ~ 'it?s ?a/**'" in rules["store-does-not-use-it-s-a"]["expr"]


def test_nothing_is_overwritten_and_no_empty_file_is_written(run, tmp_path):
    code, _, said = run("rules", "init", repos.write(tmp_path, {"a.py": "x = 1\n"}))
    assert (code, "no rules to propose" in said, (tmp_path / ROOT_FILE).exists()) == (1, True, False)

    code, _, said = run("rules", "init", repos.write(tmp_path, SHOP | {ROOT_FILE: "# Mine.\n"}))
    assert (code, "exists already" in said, (tmp_path / ROOT_FILE).read_text()) == (1, True, "# Mine.\n")
