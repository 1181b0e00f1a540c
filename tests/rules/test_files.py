"""Loading and merging rule files, and what is said of their mistakes."""

import pytest

from codetray.contract.errors import CodetrayError
from codetray.contract.rules import FRAGMENT_FILE, ROOT_FILE
from tests.rules.checking import check, places, rule

CODE = {"a.py": "class A: ...\n"}
FAILING = rule("python.class", "name = B", id="fails")


def fragment(folder, text, name=None):
    return {f"{folder}/{FRAGMENT_FILE}": f"fragment = '{name or folder}'\n{text}"}


def broken(rules, files=CODE, **filters):
    return [one.rule_id for one in check(rules, files, **filters).violations]


def test_fragments_need_no_root_file_and_apply_everywhere():
    files = CODE | fragment("till-side", FAILING) | fragment(".hidden", FAILING, "x")
    files |= fragment("off", f"enabled = false\n{FAILING}")
    assert broken(None, files) == ["python.class.till-side.fails"]


def test_a_later_root_rule_replaces_an_earlier_one_and_missing_ids_are_numbered():
    rules = FAILING + rule("python.class", "name = A", id="fails") + rule("python.class", "name = C")
    assert broken(rules) == ["python.class.where_2"]


def test_specific_tables_hide_general_ones():
    general = rule("shape.type", "name = B", id="fails") + rule("default.class", "name = B", id="usual")
    assert broken(general) == ["default.class.usual", "shape.type.fails"]
    assert broken(general + rule("python.shape.type", "name = A", id="fails")) == ["default.class.usual"]
    assert broken(general + FAILING) == ["python.class.fails"]


def test_aliases_nest_and_a_fragment_sees_only_its_own_and_the_roots():
    root = "[aliases]\nis_b = 'name = B'\nmost = '0'\n" + rule("python.class", "lines <= $most", id="size")
    own = fragment("one", "[aliases]\nnear = '$is_b OR name =~ Z$'\n" + rule("python.class", "$near", id="r"))
    other = fragment("two", rule("python.class", "$near", id="r"))
    found = check(root, CODE | own | other)

    assert [one.rule_id for one in found.violations] == ["python.class.one.r", "python.class.size"]
    assert [(one.file_path, one.line) for one in found.problems] == [(f"two/{FRAGMENT_FILE}", 4)]


def test_an_undefined_alias_disables_only_its_rules():
    rules = "[aliases]\nis_small = 'lines < 9'\nvia = '$is_smal'\n" + rule("python.class", "$via", id="uses")
    found = check(rules + FAILING, CODE)
    (problem,) = found.problems

    assert (problem.severity, problem.line, problem.rule_id) == ("error", 3, "python.class.uses")
    assert "Did you mean `$is_small`?" in problem.suggestion
    assert [one.status for one in found.rules] == ["broken", "violated"]


def test_profiles_filters_and_excludes():
    rules = "[profiles.quick]\nenable = ['class']\ndisable = ['slow$']\n[exclude]\nuris = ['**/made/*.py']\n"
    rules += FAILING + rule("python.class", "name = B", id="slow", severity="warn")
    files = CODE | {"made/b.py": "class C: ...\n", ".venv/c.py": "class C: ...\n"}

    assert places(rules, files, profile="quick") == ["a.py:1"]
    assert broken(rules, severity="warn") == broken(rules, name="class.slow") == ["python.class.slow"]
    for filters, advice in (({"profile": "quik"}, "`quick`"), ({"name": "fail"}, "`fails`")):
        with pytest.raises(CodetrayError, match=f"Did you mean {advice}"):
            check(rules, files, **filters)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (rule("refs", "target <@ source"), 2, "operator `<@` belongs to code-moniker's extended"),
        (rule("refs", "start_byte > 1"), 2, "`start_byte` belongs"),
        (rule("refs", "count(source.out_refs) > 1"), 2, "`source.out_refs` belongs"),
        (rule("python.class", "any(method, name = current.name)"), 2, "`current.name` belongs"),
        (rule("python.class", "max(method, lines) < 9"), 2, "function `max` belongs"),
        (rule("python.class", "lines < avg(method, lines)"), 2, "function `avg` belongs"),
        (rule("python.class", "lcom4(self) < 2"), 2, "`lcom4` belongs"),
        (rule("python.class", "require('**')"), 2, "`require` belongs"),
        (rule("python.class", "method.name subset path.name"), 2, "`method.name` belongs"),
        (rule("workspace.symbol", "name = a"), 1, "`workspace.symbol` belongs"),
        (rule("sql.table", "name = a"), 1, "`sql` belongs"),
        ("[rust.fn]\nrequire_doc_comment = 'public'\n", 2, "`require_doc_comment` belongs"),
        (rule("python.klass", "name = a"), 1, "Did you mean `class`?"),
        (rule("rs.fn", "name = a"), 1, "Did you mean `rust`?"),
        (rule("shape.calable", "name = a"), 1, "Did you mean `callable`?"),
        (rule("python.class", "name = a\nAND nane = b"), 3, "Did you mean `name`?"),
        (rule("python.class", "count(fn) = 1"), 2, "Unknown domain `fn`"),
        (rule("python.class", "name < 3"), 2, "cannot be used on text"),
        (rule("python.class", "lines = many"), 2, "must be a number"),
        (rule("python.class", "name = a => name = b => name = c"), 1, "cannot be chained"),
        (rule("python.class", "name =~ (?=a)"), 2, "no look-around"),
        (rule("refs", "source ~ '**/db'"), 2, "bad step `db`"),
        (rule("refs", "kind = calls", severity="fatal"), 2, "Unknown severity"),
        (rule("refs", "kind = calls", mesage="x"), 2, "Did you mean `message`?"),
        ("[[refs.where]]\nexpr = 3\n", 2, "must be text"),
        ("[refs.where]\nexpr = 'kind = calls'\n", 1, "[[refs.where]]"),
        ("[aliases]\na = '$b'\nb = '$a'\n", 2, "in a circle"),
        ("[[views]]\nid = 'v'\n[[views.gotchas]]\nid = 'g'\nrationale = 'r'\n", 3, "needs one of"),
        (rule("refs", "(" * 5000 + "kind = calls" + ")" * 5000), 1, "nests more than"),
    ],
)
def test_a_mistake_is_located_and_the_rest_still_runs(text, line, said):
    found = check(text + FAILING, CODE)
    (problem,) = found.problems

    assert (problem.severity, problem.file_path, problem.line) == ("error", ROOT_FILE, line)
    assert said in f"{problem.message} {problem.suggestion}"
    assert found.errors == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\n\nnot toml", "line 3"),
        ("#" * 300_000, "longer than"),
        ("a = " + "[" * 100_000, "nests too deeply"),
        ("a." * 100_000 + "a = 1", "dots"),
        (
            "[aliases]\na0 = 'x'\n" + "".join(f"a{n + 1} = '$a{n} $a{n} $a{n}'\n" for n in range(25)),
            "too long",
        ),
    ],
    ids=range(5),
)
def test_a_rule_file_is_bounded(text, said):
    found = check(text, CODE | fragment("f", FAILING))
    assert said in found.problems[0].message
    assert found.errors == 1


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({f"f/{FRAGMENT_FILE}": FAILING}, "`fragment` is missing"),
        (fragment("f", rule("refs", "kind = calls")), "`id` is missing"),
        (fragment("f", FAILING + FAILING), "already at"),
        (fragment("f", "") | fragment("g", "", "f"), "already in"),
        (fragment("f", "[profiles.x]"), "cannot have `profiles`"),
        (fragment("f", "[aliases]\nmine = 'name = a'"), "hides another"),
    ],
)
def test_mistakes_of_fragments(files, said):
    (problem,) = check("[aliases]\nmine = 'name = b'", files).problems
    assert said in problem.message


@pytest.mark.parametrize(
    ("expr", "said"),
    [
        ("source ~ '**/pakage:db/**'", "Did you mean `package`?"),
        ("source ~ 'package:db/**'", "Start it with `**/`"),
        ("source ~ '**/module:test_*'", "module:/^test_.*$/"),
        ("source ~ '**/fn:go'", "fn:/^go\\(/"),
        ("source ~ 'lang:rust/**'", "Did you mean `rs`?"),
        ("source ~ 'sdk:python/**'", "only a target"),
        ("kind = call", "Did you mean `calls`?"),
        ("name = a", "never decided"),
    ],
)
def test_a_test_that_can_never_hold_is_a_warning(expr, said):
    (problem,) = check(rule("refs", expr), CODE).problems
    assert (problem.severity, problem.line) == ("warn", 2)
    assert said in f"{problem.message} {problem.suggestion}"
