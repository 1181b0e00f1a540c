"""The rules that look at the whole repository at once."""

import json

import pytest

from codetray.contract.rules import ROOT_FILE
from tests.rules.checking import check, places, rule

SHOP = {
    "web.py": "import core, db\ndef submit():\n    core.place()\n"
    "def sneak():\n    db.save()\ndef idle(): ...\n",
    "core.py": "import db\ndef place():\n    validate()\ndef validate():\n    db.save()\n",
    "db.py": "import os\ndef save():\n    os.sync()\n    [].append(1)\n",
}


def table(name, **keys):
    return f"[[workspace.{name}]]\n" + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in keys.items()
    )


def path(source, expect, target, **keys):
    return table("path", **{"from": f"name =~ ^({source})$", "to": f"name = {target}"}, expect=expect, **keys)


@pytest.mark.parametrize(
    ("rules", "status", "where"),
    [
        (path("submit", "no_path", "save"), "violated", ["web.py:2"]),
        (path("submit|sneak|idle", "no_path", "save"), "violated", ["web.py:2", "web.py:4"]),
        (path("submit|validate", "no_path", "save"), "violated", ["core.py:4"]),
        (path("place", "no_path", "submit"), "holds", []),
        (path("submit", "no_path", "save", relation=["uses_type"]), "holds", []),
        (path("save", "no_path", "save"), "violated", ["db.py:2"]),
        (path("submit|idle", "reachable", "save"), "holds", []),
        (path("idle", "reachable", "save"), "violated", ["web.py:6"]),
        (path("submit", "all_paths_via", "save", via="name = 'validate()'"), "holds", []),
        (path("submit|sneak", "all_paths_via", "save", via="name = validate"), "violated", ["web.py:4"]),
        (path("submit|idle", "all_paths_via", "save", via="name = validate"), "violated", ["web.py:6"]),
        (path("submit", "reachable", "save", max_depth=3), "holds", []),
        (path("gone", "no_path", "save", require_non_empty=True), "violated", [f"{ROOT_FILE}:1"]),
    ],
)
def test_paths(rules, status, where):
    found = check(rules, SHOP)
    assert (found.rules[0].status, places(rules, SHOP), found.problems) == (status, where, ())


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        (path("submit", "no_path", "save", max_depth=2), "`max_depth`"),
        (path("submit", "reachable", "save", max_symbols=1), "`max_symbols`"),
        (path("submit", "no_path", "save", max_edges=1), "`max_edges`"),
        (path("gone", "no_path", "save"), "`from` selects no definition"),
        (path("submit", "no_path", "gone"), "`to` selects no definition"),
        (path("submit", "all_paths_via", "save", via="kind = function"), "one of the ends too"),
        (path("duck", "no_path", "save"), "such as the one at odd.py:2. The coverage is 0%"),
        (path("relay", "no_path", "save"), "odd.py:4"),
    ],
)
def test_a_search_that_proves_nothing_does_not_pass(rules, why):
    found = check(rules, SHOP | {"odd.py": "def duck(x):\n    x.save()\ndef relay(then):\n    then()\n"})
    assert (found.rules[0].status, found.violations) == ("inconclusive", ())
    assert [why in one.message for one in found.problems] == [True]


def test_the_coverage_that_is_needed_can_be_lowered():
    files = SHOP | {"odd.py": "import os\ndef duck(x):\n    x.save()\n    os.sync()\n"}
    rules = "[workspace]\nmin_linkage_coverage = 50\n" + path("duck", "no_path", "save")
    found = check(rules + path("duck", "no_path", "save", min_coverage=51), files)
    assert [one.status for one in found.rules] == ["holds", "inconclusive"]


def test_a_path_is_shown_and_goes_through_closures_and_constructors_but_no_excluded_file():
    files = SHOP | {
        "job.py": "import db\nclass Job:\n    def __init__(self):\n        db.save()\n"
        "def start():\n    def later():\n        Job()\n    return later\n"
    }
    rules = path(
        "start", "no_path", "save", relation=["calls", "instantiates", "method_call"], message="By {path}."
    )
    (found,) = check(rules, files).violations

    assert found.message == "By start → Job.__init__ → save. — `start` reaches `save`"
    assert [(one.file_path, one.line) for one in found.related] == [("job.py", 3), ("db.py", 2)]
    assert places("[exclude]\nuris = ['core.py']\n" + path("submit", "no_path", "save"), SHOP) == []
    assert places(rules, files | {"job.py": "# code-moniker: ignore-file\n" + files["job.py"]}) == []


def test_a_function_that_is_passed_on_is_followed_by_reads_alone():
    files = SHOP | {"job.py": "from db import save\ndef start(rows):\n    map(save, rows)\n"}
    assert places(path("start", "no_path", "save"), files) == []
    assert places(path("start", "no_path", "save", relation=["calls", "reads"]), files) == ["job.py:2"]


def test_an_empty_selection_that_is_a_violation_is_not_also_called_idle():
    assert check(path("gone", "no_path", "save", require_non_empty=True), SHOP).notices == ()


def test_a_symbols_references_come_from_every_file():
    unused = rule("workspace.symbol", "kind = function => count(in_refs) > 0")
    assert places(unused, SHOP) == ["web.py:2", "web.py:4", "web.py:6"]
    assert places(rule("workspace.symbol", "name = save => none(in_refs, path = web.py)"), SHOP) == [
        "db.py:2"
    ]


def test_a_method_that_may_be_called_is_neither_used_nor_unused():
    text = "class A:\n    def go(self): ...\nclass B(A):\n    def go(self): ...\n    def quack(self): ...\n"
    files = {"a.py": text, "b.py": "from a import A\ndef run(a: A, duck):\n    a.go()\n    duck.quack()\n"}
    found = check(rule("workspace.symbol", "kind = method => count(in_refs) > 0"), files)

    assert (found.rules[0].status, found.violations) == ("inconclusive", ())
    assert "for 2 definitions" in found.problems[0].message


def test_groups():
    files = {"a.py": "def go(): ...\ndef stop(): ...\n", "b.py": "\ndef go():\n    pass\n"}
    keys = {"members": "kind = function", "group_by": ["lang", "name"]}
    unique = table("group.where", **keys, expr="count(member) <= 1", message="{group} has {members}")
    found = check(unique, files)

    assert [(one.subjects, one.applied) for one in found.rules] == [(2, 2)]
    assert [one.message for one in found.violations] == [
        "python / go() has 2 members: `go` (a.py:1) and `go` (b.py:2) — "
        "the group `python / go()` fails `count(member) <= 1`; count(member) = 2"
    ]
    assert places(unique + "suppress = [{values = ['python', 'go()']}]", files) == []
    assert places(
        table("group.where", **keys, expr="count(member) > 1 => avg(member, lines) < 1.5"), files
    ) == ["a.py:1"]


def test_a_group_is_not_judged_by_some_of_its_members():
    rules = table("group.where", members="depth > 0", group_by=["source.path"], expr="max(member, lines) < 9")
    assert check(rules, {"a.py": "def go(): ...\n"}).rules[0].status == "inconclusive"


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (path("a", "nopath", "b"), "Did you mean `no_path`?"),
        (path("a", "all_paths_via", "b"), "`via` is missing"),
        (path("a", "no_path", "b", via="name = c"), "takes a `via`"),
        (path("a", "no_path", "b", relation=["call"]), "Did you mean `calls`?"),
        (path("a", "no_path", "b", max_depth=0), "a whole number from 1"),
        (path("a", "no_path", "b", min_coverage=True), "from 0 to 100"),
        (path("a", "no_path", "$b"), "`$b` is not defined"),
        (table("group.where", members="name = a", expr="count(member) < 2"), "`group_by` needs"),
        (
            table("group.where", members="name = a", group_by=["lines"], expr="count(member) < 2"),
            "grouped by",
        ),
        ("[workspace]\npaths = []\n", "Did you mean `path`?"),
        ("workspace = 1\n", "must be a table"),
    ],
)
def test_a_mistake_is_told(rules, said):
    (problem,) = check(rules, SHOP).problems
    assert problem.severity == "error"
    assert said in f"{problem.message} {problem.suggestion}"
