"""A review reports only the violations that the change brings in."""

from codetray.contract.rules import ROOT_FILE

RULES = """\
[[python.function.where]]
id = "no-temp"
expr = "name !~ ^temp_"

[[python.class.where]]
id = "small"
expr = "lines < 3"

[[refs.where]]
id = "no-cycles"
expr = "acyclic()"
"""
OLD = "def temp_old():\n    return 1\n"
LARGE = "class Large:\n    a = 1\n    b = 2\n    c = 3\n"
FILES = {ROOT_FILE: RULES, "a.py": OLD, "b.py": "import a\n", "large.py": LARGE}


def violations(repo):
    return [
        (one["rule_id"].rpartition(".")[2], one["file_path"], one["line"])
        for one in repo.review()["violations"]
    ]


def test_a_new_violation_is_reported_and_an_old_one_beside_it_is_not(repo_of):
    repo = repo_of(FILES).edit({"a.py": f"def temp_new():\n    return 1\n\n\n{OLD}"})
    assert violations(repo) == [("no-temp", "a.py", 1)]
    assert "no-temp" in repo.text()


def test_a_violation_that_moves_is_renamed_or_grows_is_not_new(repo_of):
    repo = repo_of(FILES).edit({"a.py": "", "c.py": f"\n\n{OLD}", "large.py": f"{LARGE}    d = 4\n"})
    assert violations(repo) == []
    repo.edit({"c.py": None, "a.py": OLD.replace("temp_old", "temp_older")})
    assert violations(repo) == []


def test_an_import_that_closes_a_cycle_is_new(repo_of):
    repo = repo_of(FILES).edit({"a.py": f"import b\n{OLD}"})
    assert violations(repo) == [("no-cycles", "a.py", 1)]


def test_a_cycle_is_new_only_if_one_of_its_imports_was_on_none(repo_of):
    repo = repo_of(FILES | {"x.py": "import y\n", "y.py": "import z\n", "z.py": "import x\nimport b\n"})
    repo.edit({"x.py": "\nimport y\n", "z.py": "import b\nimport x\n"})
    assert violations(repo) == []
    repo.edit({"y.py": "import z\nimport x\n"})
    assert violations(repo) == [("no-cycles", "y.py", 2)]


def test_a_workspace_rule_is_broken_in_a_file_that_did_not_change(repo_of):
    rule = """\
[[workspace.path]]
id = "pure"
from = "name = price"
to = "name = save"
expect = "no_path"
"""
    files = {
        "core/cart.py": "from lib.tax import rate\n\n\ndef price():\n    return rate()\n",
        "lib/tax.py": "from db.rows import save\n\n\ndef rate():\n    return 1\n",
        "db/rows.py": "def save(): ...\n",
    }
    repo = repo_of(files | {ROOT_FILE: rule}).edit({"lib/tax.py": files["lib/tax.py"].replace("1", "save()")})
    assert violations(repo) == [("pure", "core/cart.py", 4)]


def test_a_new_rule_reports_the_files_that_did_not_change(repo_of):
    repo = repo_of(FILES | {ROOT_FILE: RULES.replace("^temp_", "^never")}).edit({ROOT_FILE: RULES})
    assert violations(repo) == [("no-temp", "a.py", 1)]
