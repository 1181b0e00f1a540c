"""Aggregates, multisets, metrics, and the tests of layout and existence."""

import pytest

from tests.rules.checking import check, places, rule

TILL = """\
class Base {}
class Till extends Base {
  private total = 0;
  private open = false;
  add(amount: number, note: string) {
    this.total += amount;
    this.log(note);
  }
  private log(note: string) {}
  sum() { return this.total; }
  open(note: string) {
    new Drawer().pull();
  }
}
class Kiosk extends Till {}
class Booth extends Till {}
class Drawer { pull() {} }
"""


def value_of(operand, name="Till"):
    """Return what an operand gives for a class, as a message shows it, or None if it has no value."""
    expr = f"name = {name} => {operand} = {'none' if operand.startswith('mode') else -1}"
    found = check(rule("ts.class", expr, message="{value}"), {"till.ts": TILL})
    assert found.problems == ()
    return found.violations[0].message.partition(" — ")[0] if found.violations else None


# The methods have 4, 1, 1 and 3 lines.
@pytest.mark.parametrize(
    ("operand", "expected"),
    [
        ("sum(method, lines)", "9"),
        ("sum(method, lines, visibility = public)", "8"),
        ("min(method, lines)", "1"),
        ("max(method, count(param))", "2"),
        ("avg(method, lines)", "2.25"),
        ("median(method, lines)", "2"),
        ("percentile(method, lines, 90)", "3.7"),
        ("var(method, lines)", "1.688"),
        ("stddev(method, lines)", "1.299"),
        ("cv(method, lines)", "0.577"),
        ("gini(method, lines)", "0.306"),
        ("entropy(method, visibility)", "0.811"),
        ("entropy(method.kind)", "0"),
        ("mode(method, visibility)", "public"),
        ("mode(method.name)", "add"),
        ("sum(constructor, lines)", "0"),
        ("avg(constructor, lines)", None),
        ("cv(method, count(comment))", None),
        ("size(method.param.name)", "4"),
        ("size(unique(method.param.name))", "2"),
        ("size(method.name intersect field.name)", "1"),
        ("size(method.name union field.name)", "5"),
        ("size(method.name union field.name diff field.name)", "3"),
        ("count(pairs(method), size(a.param.name intersect b.param.name) > 0)", "3"),
        ("wmc(self)", "4"),
        ("sum(method, wmc(self))", "16"),
        ("lcom4(self)", "2"),
        ("dit(self)", "1"),
        ("noc(self)", "2"),
        ("rfc(self)", "5"),
        ("fan_in(self)", "2"),
        ("fan_out(self)", "1"),
        ("max(method, fan_in(each))", "1"),
    ],
)
def test_values(operand, expected):
    assert value_of(operand) == expected


def test_coupling_goes_both_ways_and_depth_follows_the_chain():
    assert (value_of("cbo(self)", "Base"), value_of("cbo(self)", "Kiosk")) == ("1", "1")
    assert value_of("dit(self)", "Kiosk") == "2"


def test_fan_out_leaves_out_the_fields_of_the_methods_own_type():
    code = "class A {\n int n;\n int own() { return n; }\n int other() { return B.n + own(); }\n}"
    code += "\nclass B { static int n; }\n"
    found = check(rule("java.method", "fan_out(self) < 0", message="{name} {value}"), {"A.java": code})
    assert [one.message.partition(" — ")[0] for one in found.violations] == [
        "own 0",
        "other 3",
    ]  # B, n and own


def test_a_subset_says_what_is_left_over():
    (found,) = check(rule("ts.class", "field.name subset method.name"), {"till.ts": TILL}).violations
    assert found.message.endswith("left over: total")


def test_a_long_filter_is_stopped_on_fewer_items_than_a_short_one():
    files = {"a.py": "class A:\n" + "".join(f"    def m{number}(): ...\n" for number in range(100))}
    rules = (
        rule("python.class", f"count(pairs(method), {'a.lines = 0 AND ' * n}a != b) = 0") for n in (1, 2000)
    )
    assert [one.status for one in check("".join(rules), files).rules] == ["holds", "broken"]


def test_a_multiset_that_asks_too_much_is_stopped():
    expr = "size(folder(function).folder(function).folder(function).name) = 0"
    found = check(rule("python.module", expr), {"a.py": "".join(f"def f{n}(): ...\n" for n in range(200))})
    assert [one.status for one in found.rules] == ["broken"]


@pytest.mark.parametrize(
    ("members", "policy", "said"),
    [
        (["a() { h(); }", "private h() {}", "b() {}"], "public_first", "`h` comes before `b`"),
        (["a() { h(); }", "b() {}", "private h() {}"], "public_first, private_after_first_use", None),
        (["private h() {}", "a() { h(); }"], "private_after_first_use", "before its first user, `a`"),
        (["private h() { h(); }", "a() {}"], "private_after_first_use", None),
        (["a() { h(); }", "b() {}", "private h() {}"], "private_after_first_use, max_gap = 2", None),
        (
            ["a() { h(); }", "b() {}", "private h() {}"],
            "private_after_first_use, max_gap = 1",
            "2 lines after",
        ),
    ],
)
def test_vertical_layout(members, policy, said):
    body = "\n".join(
        one.replace("private", "private void") if "private" in one else f"void {one}" for one in members
    )
    found = check(
        rule("java.class", f"vertical_layout(method, {policy})"), {"A.java": f"class A {{\n{body}\n}}"}
    )
    assert [said in one.message for one in found.violations] == [True] * bool(said)


def test_require_looks_in_every_file_and_takes_a_name_as_text():
    files = {
        "src/args.rs": "enum Command {\n    ShowAll,\n    Quit,\n}\n",
        "src/commands/show_all.rs": "",
        "a.ts": "class A$ { makeA$() {} }\nclass B$ { makeB() {} }\n",
    }
    modules = rule("rust.enum", "all(enum_constant, require('**/module:commands/module:{name.snake}'))")
    (missing,) = check(modules, files).violations

    assert missing.line == 3
    assert missing.message.endswith("no definition matches `**/module:commands/module:quit`")
    assert places(rule("ts.class", "require('**/method:/^make{name}/')"), files) == ["a.ts:2"]


def test_a_doc_comment_is_just_above_a_definition_or_its_attributes_or_is_a_docstring():
    files = {
        "a.py": 'class A:\n    """Doc."""\nclass B: ...  # Beside.\nclass C: ...\n# Doc.\n@x\nclass D: ...\n',
        "a.rs": "/// Doc.\n#[derive(Debug)]\npub struct A;\n// Far.\n\npub struct B;\nstruct C;\n",
    }
    rules = "[python.class]\nrequire_doc_comment = 'any'\n[rust.struct]\nrequire_doc_comment = 'public'\n"

    assert places(rules, files) == ["a.py:3", "a.py:4", "a.rs:6"]
    assert check(rules, files).rules[0].rule_id == "python.class.require_doc_comment"
