"""Loading and merging rule files, and what is said of their mistakes."""

import pytest

from codetray.contract.errors import CodetrayError
from codetray.contract.rules import FRAGMENT_FILE, ROOT_FILE
from codetray.rules.files.loading import load
from codetray.rules.selectors import best_matches
from tests.rules.checking import check, graph_of, places, rule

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
    assert broken(general) == ["python.class.usual", "shape.type.fails"]
    assert broken(general + rule("python.shape.type", "name = A", id="fails")) == ["python.class.usual"]
    assert broken(general + FAILING) == ["python.class.fails"]


def test_a_default_rule_goes_by_its_own_id_and_by_its_languages():
    rules = "[profiles.java]\nenable = ['^java']\n[profiles.rest]\ndisable = ['^java']\n"
    rules += "[profiles.none]\ndisable = ['^default']\n" + rule("default.class", "name = B", id="x")
    files = CODE | {"A.java": "class A {}\n"}
    both = ["java.class.x", "python.class.x"]

    assert broken(rules, files) == broken(rules, files, name="default.class.x") == both
    assert broken(rules, files, name="java.class.x") == broken(rules, files, profile="java") == both[:1]
    assert (broken(rules, files, profile="rest"), broken(rules, files, profile="none")) == (both[1:], [])
    assert [(one.rule_id, one.violations) for one in check(rules, files).rules] == [("default.class.x", 2)]
    for name in ("default.class.x", "python.class.x"):
        found = check(rules, {"a.py": f"# code-moniker: ignore[{name}]\nclass A: ...\n"})
        assert (found.violations, found.problems) == ((), ())


def test_what_code_moniker_has_ready_needs_no_definition():
    settings = "[telemetry]\nenabled = true\n[rules.taxonomy]\npatterns = ['a']\n"
    settings += "[[workspace.source_group]]\nroots = ['a', 'b']\n"
    found = check(settings + rule("python.class", "$snake", id="names.snake@shop"), CODE)

    assert ([one.rule_id for one in found.violations], found.problems) == (
        ["python.class.names.snake@shop"],
        (),
    )
    assert broken(rule("python.class", "$pascal AND $screaming AND $go_id AND NOT $camel")) == []
    assert broken("[aliases]\nsnake = 'name = A'\n" + rule("python.class", "$snake")) == []


def test_an_inline_rule_replaces_the_files_and_sees_its_aliases():
    book = load(
        {ROOT_FILE: "[aliases]\nis_a = 'name = A'\n" + FAILING}, [FAILING.replace("name = B", "$is_a")]
    )
    assert ([one.text for one in book.rules.values()], book.problems) == (["$is_a"], [])


@pytest.mark.parametrize(("scope", "found"), [("ship", 3), ("ship/", 1), ("shi", 3), ("dock", 0)])
def test_a_views_scope_is_the_start_of_a_path(scope, found):
    view = f"[[views]]\nid = 'v'\nscope = '{scope}'\n[[views.gotchas]]\nid = 'g'\nrationale = 'r'\n"
    (selector,) = load({ROOT_FILE: view + "symbols = ['fn:go']"}).selectors
    files = dict.fromkeys(["ship.rs", "ship/sail.rs", "shipping/cost.rs", "port/ship.rs"], "fn go() {}")
    assert len(best_matches(graph_of(files), selector)) == found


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
        (rule("yaml.key", "name = a"), 1, "does not support code-moniker's table `yaml`"),
        ("[[workspace.source_group]]\nroots = [{path = 'a', srcset = 'main'}]\n", 2, "group `srcset`"),
        (rule("refs", "kind <@ source"), 2, "`<@` cannot be used on text"),
        (rule("python.class", "any(method, name = current.nane)"), 2, "Did you mean `current.name`?"),
        (rule("python.class", "maxx(method, lines) < 9"), 2, "Did you mean `max`?"),
        (rule("python.class", "avg(method, name) < 9"), 2, "needs a number for each item"),
        (rule("python.class", "percentile(method, lines, 101) < 9"), 2, "from 0 to 100"),
        (rule("python.class", "mode(method, name) =~ a"), 2, "Use = or !=."),
        (rule("python.class", "lcom4(this) < 2"), 2, "Expected `self` or `each`"),
        (rule("python.class", "method.nane subset path.name"), 2, "Did you mean `name`?"),
        (rule("python.class", "size(method.method.method.method.method.name) = 0"), 1, "at most 4 domains"),
        (rule("python.class", "require('**/class:{nam}')"), 2, "Unknown placeholder `nam`"),
        (rule("python.class", "vertical_layout(method)"), 2, "needs a kind and a policy"),
        (rule("python.class", "count(member) = 1"), 2, "Unknown domain `member`"),
        (rule("sql.constraint", "name = a"), 1, "Unknown kind `constraint`"),
        ("[rust.fn]\nrequire_doc_comment = 'publik'\n", 2, "Did you mean `public`?"),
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
        ("documented()", "never decided"),
        ("count(out_refs) = 0", "always empty"),
        ("any(source.out_refs, kind = current.name)", "never decided"),
        ("size(source.out_refs.name) = 0", "never decided"),
    ],
)
def test_a_test_that_can_never_hold_is_a_warning(expr, said):
    (problem,) = check(rule("refs", expr), CODE).problems
    assert (problem.severity, problem.line) == ("warn", 2)
    assert said in f"{problem.message} {problem.suggestion}"
