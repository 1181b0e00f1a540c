"""A rule that checks nothing does not pass in silence."""

import pytest

from codetray.rules.files.placeholders import placeholders
from codetray.rules.files.rulebook import Subjects
from tests.rules.checking import check, rule

FILES = {
    "web/src/components/Menu.ts": "import { call } from '../connect';\nimport z from 'express';\ncall();\n",
    "web/src/components/Page.tsx": "export function useThing() {}\n",
    "web/src/connect.ts": "export function call(url: string) {}\n",
    "go.mod": "module x.org/m\n",
    "server/api.go": 'package server\nimport "x.org/m/store"\n',
    "store/db.go": "package store\n",
    "tools/run.py": "eval('1')\n",
}


def said(rules, files=FILES):
    return [f"{one.message} {one.suggestion}" for one in check(rules, files).problems]


def test_every_rule_counts_its_subjects_and_how_often_it_applied():
    files = {"a.py": "import os\nclass A: ...\nclass B: ...\nos.sync()\n", "web/b.py": "import a\na.A()\n"}
    every = check(rule("refs", "kind != x"), files).rules[0].subjects
    rules = [
        ("python.class", "lines < 9", 2, 2),
        ("python.class", "name = A => lines < 9", 2, 1),
        ("python.class", "lines < 9 => (name = A => lines > 9)", 2, 1),
        ("java.class", "lines < 9", 0, 0),
        ("refs", "path ~ 'web/**' AND kind = imports_module => kind != calls", every, 1),
        ("refs", "target.name = sync => start_line = 4", every, 1),
    ]
    found = check("".join(rule(table, expr) for table, expr, *_ in rules), files)

    assert every >= 4
    assert [(one.subjects, one.applied) for one in found.rules] == [one[2:] for one in rules]


def test_a_rule_that_applied_to_nothing_is_told_unless_it_allows_that():
    rules = rule("ts.function", "name = cal => lines < 9", id="a") + rule("java.class", "lines < 9", id="b")
    assert check(rules, FILES).notices == (
        "ts.function.a checked nothing: its condition is true for none of its 1 subject.",
        "java.class.b checked nothing: it has no subjects here.",
    )
    found = check(rule("refs", "path ~ 'new/**' => kind = calls") + "allow_empty = true\n", FILES)
    assert (found.notices, found.problems) == ((), ())


@pytest.mark.parametrize(
    ("test", "nearest"),
    [
        ("source ~ '**/package:components/**'", "**/dir:components/**"),
        ("source ~ '**/dir:store/**'", "**/package:store/**"),
        ("source ~ '**/dir:componnets/**'", "**/dir:components/**"),
        ("source ~ '**/dir:components'", "**/dir:components/**"),
        ("source ~ '**/dir:web/dir:components/**'", "**/dir:web/**/dir:components/**"),
        ("source ~ '**/package:/^compo/**'", "**/dir:/^compo//**"),
        ("has_segment('package', 'web')", "**/dir:web/**"),
        ("target ~ '**/module:conect/**'", "**/module:connect/**"),
        ("target ~ '**/function:useThing'", r"**/function:/^useThing\(/"),
        ("target ~ 'external_pkg:expres/**'", "external_pkg:express/**"),
        ("source.path ~ 'web'", "web/**"),
        ("source.path ~ 'components/**'", "web/src/components/**"),
        ("target.path ~ './Stor/'", "store/**"),
        ("target.path ~ 'web\\src\\connect'", "web/src/connect.ts"),
        ("source.path ~ '*.go'", "**/*.go"),
    ],
)
def test_a_pattern_that_matches_nothing_is_told_with_the_nearest_that_does(test, nearest):
    (warning,) = said(rule("refs", test))
    assert warning.endswith(f"matches nothing in this repository. The nearest that matches is `{nearest}`.")
    assert said(rule("refs", f"{'target' if '~' not in test else test.split()[0]} ~ '{nearest}'")) == []


@pytest.mark.parametrize(
    "test",
    [
        "target ~ '**/package:store'",
        "target.parent ~ '**/module:connect'",
        "target ~ '**/*:eval'",
        "source ~ '**/dir:web/**' OR source ~ '**/package:web/**' OR source ~ '**/dir:mobile/**'",
        "source ~ '**/dir:src/module:connect/**' OR source ~ '**/lang:ts/module:connect'",
    ],
)
def test_no_warning_is_given_of_what_does_match(test):
    assert said(rule("refs", test)) == []


def test_a_typo_among_alternatives_and_a_pattern_for_another_table_are_told():
    assert (
        "`**/package:store/**`"
        in said(rule("refs", "source ~ '**/dir:web/**' OR source ~ '**/dir:stor/**'"))[0]
    )
    assert "It does in the `tsx` files" in said(rule("ts.function", "uri ~ '**/module:Page/**'"))[0]
    assert "allow_empty" in said(rule("refs", "NOT target ~ 'external_pkg:lodash/**'"))[0]


@pytest.mark.parametrize(
    ("test", "warning"),
    [
        ("target.path = 'store/**'", "a star is plain text. To match a glob, use `~`."),
        ("target.path != 'store/bd.go'", "in this repository. The nearest that matches is `store/db.go`."),
        ("target.path =~ '^stores/'", "The regular expression `^stores/` matches nothing"),
        ("source.path ~ 'wbe/**'", "The nearest that matches is `web/**`."),
        ("target.name != source.nmae", "is read as plain text. Did you mean `source.name`?"),
        ("target.path != source.pth", "is read as plain text. Did you mean `source.path`?"),
        ("target.visibility != privat", "Did you mean `private`?"),
    ],
)
def test_other_slips_that_would_pass_are_told(test, warning):
    assert [warning in one for one in said(rule("refs", test))] == [True]


@pytest.mark.parametrize(
    "test",
    ["target.path != ''", "target.path !~ '^$'", "path = store/db.go", "target.name != 'source.nmae'"],
)
def test_what_only_looks_like_a_slip_is_not_told(test):
    assert said(rule("refs", test)) == []


def test_a_rule_about_cycles_applies_to_the_imports_that_it_counts():
    files = {"a.py": "import b\nb.go()\n", "b.py": "def go():\n    import a\n"}
    filters = ("", "source.kind = module", "source.kind = class")
    found = check("".join(rule("refs", f"acyclic({one})") for one in filters), files)
    assert [one.applied for one in found.rules] == [2, 1, 0]


def test_sql_is_checked_beside_a_rule_that_names_no_language_and_by_it():
    rules = rule("sql.table", "name = x", id="a") + rule("shape.type", "name = x", id="b")
    found = check(rules, {"db/s.sql": "CREATE TABLE users (id int);\n"})
    assert [one.rule_id for one in found.violations] == ["shape.type.b", "sql.table.a"]


def test_a_table_refuses_a_kind_that_its_language_never_has():
    assert said(rule("sql.param", "name != x"))[0].startswith("Unknown kind `param`.")


def test_an_unknown_placeholder_is_told():
    (warning,) = said(rule("refs", "kind != reads", message="{target.nam} is not {} or {a b}"))
    assert warning == "Unknown placeholder `{target.nam}`. Did you mean `{target.name}`?"


@pytest.mark.parametrize(
    ("subjects", "text"),
    [
        (Subjects(), rule("refs", "kind = reads")),
        (Subjects(kind="function"), rule("ts.function", "lines = 0")),
        (
            Subjects(workspace="group"),
            rule("workspace.group", "count(member) = 0", members="depth > 0") + "group_by = ['kind']\n",
        ),
        (
            Subjects(workspace="path"),
            "[[workspace.path]]\nfrom = 'name = Menu'\nto = 'name = call'\nexpect = 'no_path'\n",
        ),
    ],
)
def test_every_known_placeholder_is_filled(subjects, text):
    found = check(text + f"message = '{' '.join(f'{{{name}}}' for name in placeholders(subjects))}'\n", FILES)
    assert found.problems == ()
    assert "{" not in found.violations[0].message


def test_an_ignore_that_names_no_rule_is_told_where_it_is():
    files = {"a.py": "\n# code-moniker: ignore[smal, small]\nclass A: ...\n"}
    (problem,) = check(rule("python.class", "lines < 9", id="small"), files).problems

    assert (problem.severity, problem.file_path, problem.line) == ("warn", "a.py", 2)
    assert (problem.message, problem.suggestion) == (
        "No rule is called `smal`, so it is not ignored.",
        "Did you mean `small`?",
    )
