"""What expressions and patterns mean."""

import pytest

from codetray.graph.monikers import from_uri
from codetray.rules.language.patterns import Matcher, parse_pattern
from tests.rules.checking import check, places, rule

CART = """\
import os


class ShopCart(Base):
    limit = 3

    def add(self, item, count):
        return os.getcwd()

    def _drop(self):
        self.add(1, 2)
"""
UNKNOWN = "confidence = local"  # No definition has one.


def verdict(expr):
    """Return what `expr` says of the class. Asking the opposite too tells unknown from true."""
    failed = [places(rule("python.class", one), {"shop/cart.py": CART}) for one in (expr, f"NOT ({expr})")]
    return False if failed[0] else True if failed[1] else None


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        ("name = ShopCart AND kind = 'class' AND shape = type AND visibility = public", True),
        ("lines = 8 AND start_line = 4 AND end_line >= 11 AND depth = 4 AND srcset = ''", True),
        ("parent.name = cart AND parent.kind = module AND parent.shape = namespace", True),
        ("segment('package') = shop AND segment('dir') = '' AND has_segment('module', 'cart')", True),
        ("name =~ ^(Shop|Till)Cart$ AND name !~ (x) AND text =~ 'limit = 3'", True),
        ("uri = 'code+moniker://./lang:python/package:shop/module:cart/class:ShopCart'", True),
        ("path = shop/cart.py AND path ~ 'shop/**' AND path ~ '**/c?rt.*' AND path =~ [.]py$", True),
        ("path ~ 'cart.py' OR path ~ '*' OR path ~ 'shop'", False),
        ("name = parent.name", False),
        ("name != 'name'", True),
        ("lines < count(method)", False),
        ("name = a OR name = ShopCart AND lines = 0", False),
        ("name = ShopCart OR name = a AND lines = 0", True),
        ("NOT name = a AND name = b", False),
        ("name = a => lines = 0", True),
        ("name = ShopCart disjoint lines = 0 disjoint lines = 8", False),
        ("name = ShopCart disjoint lines = 0 AND lines = 8", True),
        (UNKNOWN, None),
        (f"{UNKNOWN} AND lines = 0", False),
        (f"{UNKNOWN} AND lines = 8", None),
        (f"{UNKNOWN} OR lines = 8", True),
        (f"{UNKNOWN} => lines = 8", None),
        (f"{UNKNOWN} disjoint lines = 8", None),
        (f"any(method, {UNKNOWN})", False),
        (f"all(method, {UNKNOWN})", False),
        ("count(method) = 2 AND count(shape:value) = 1 AND count(method, visibility = public) = 1", True),
        ("count(param) = 0 AND count(descendants(param), name != self) = 2", True),
        ("all(function, name = x) AND none(function, name = x) AND NOT any(function, name = x)", True),
        ("any(out_refs, kind = extends AND target.name = Base)", True),
        (
            "any(method, name = add AND any(in_refs, source.name = _drop AND target.visibility = public))",
            True,
        ),
        ("any(segment, segment.kind = package AND segment.name = shop)", True),
        ("count(pairs(method)) = 1 AND all(pairs(method), a.parent = b.parent AND a.name != b.name)", True),
        ("any(pairs(method), a.name = b.name)", False),
        ("start_byte = 12 AND end_byte > 100 AND name != self AND name != a AND name != current", True),
        ("all(method, parent = self AND lines < current.lines AND parent.name = current.name)", True),
        ("any(method, any(param, parent.name = current.name AND current.name = add))", True),
        ("all(pairs(method), a != b AND a.parent = self) AND uri = self", True),
        ("uri <@ 'code+moniker://./lang:python/package:shop' AND uri <@ uri AND NOT parent <@ uri", True),
        ("parent @> uri AND NOT uri @> 'code+moniker://./lang:python/package:shop'", True),
        ("any(method, uri ?= 'lang:python/package:shop/module:cart/class:ShopCart/path:add')", True),
        ("uri ?= 'lang:python/package:shop/module:till/class:ShopCart'", False),
        (
            "any(method, any(out_refs, count(target.in_refs) = 1 AND any(target.out_refs, text =~ getcwd)))",
            True,
        ),
        ("all(out_refs, count(target.in_refs) = 0 AND count(source.out_refs) = 1 AND shape = type)", True),
        (
            "all(out_refs, any(source.ancestors.out_refs, target.name = os AND target != current.target))",
            True,
        ),
    ],
)
def test_verdicts(expr, expected):
    assert verdict(expr) is expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("**", True),
        ("**/module:sail/**", True),
        ("**/fn:hoist(n:u8)/**", True),
        ("lang:rs/*/*:sail/fn:*", True),
        ("lang:rs/**/**/fn:/^hoist\\(/", True),
        ("**/module:/^(sail|oar)$/**", True),
        ("**/module:/ai//fn:*", True),
        ("**/dir:/a\\/b/**", False),
        ("**/fn:hoist", False),
        ("**/module:sa*/**", False),
        ("**/module:sail", False),
        ("**/fn:/^hoist", True),
        ("dir:src/**", False),
    ],
)
def test_patterns(pattern, expected):
    moniker = from_uri("lang:rs/dir:src/module:sail/fn:hoist(n:u8)")
    assert Matcher(parse_pattern(pattern)).matches(moniker) is expected


def test_a_file_module_has_no_lines():
    assert places(rule("python.module", "lines < 1"), {"a.py": CART}) == []
    assert places(rule("python.module", "name = b"), {"a.py": CART}) == ["a.py:None"]


def test_rust_methods_belong_to_their_type_and_files_to_their_module():
    files = {
        "src/boat.rs": "pub struct Boat;\nimpl Boat { fn row(&self) {} }\nfn moor() {}\n",
        "src/boat/oar.rs": "\nfn moor(depth: u8) {}\n",
        "src/dock.rs": "fn moor() {}\n",
    }
    assert places(rule("rust.struct", "count(method) = 0"), files) == ["src/boat.rs:1"]

    (twins,) = check(rule("rust.module", "none(pairs(descendants(fn)), a.name = b.name)"), files).violations
    assert "`moor` (src/boat.rs:3) and `moor` (src/boat/oar.rs:2)" in twins.message
    assert [(one.file_path, one.line) for one in twins.related] == [
        ("src/boat.rs", 3),
        ("src/boat/oar.rs", 2),
    ]


def test_a_target_matches_as_written_or_as_linked():
    files = {
        "app/db/store.py": "def save(): ...\n",
        "app/facade.py": "from app.db.store import save\n",
        "app/web/a.py": "from ..db import store\n",
        "app/web/b.py": "from app.facade import save\n\nsave()\n",
        "app/web/c.py": "import app.facade\n",
    }
    layers = rule("refs", "source ~ '**/package:web/**' => NOT target ~ '**/package:db/**'")
    assert places(layers, files) == ["app/web/a.py:1", "app/web/b.py:1", "app/web/b.py:3"]
    assert "package:db/module:store/function:save()" in check(layers, files).violations[1].message


def test_a_go_import_links_to_its_package():
    files = {
        "go.mod": "module x.org/shop\n",
        "db/db.go": "package db\n",
        "web/web.go": 'package web\n\nimport "x.org/shop/db"\n',
    }
    assert places(rule("go.refs", "NOT target ~ '**/package:db/**'"), files) == ["web/web.go:3"]


def test_messages_fill_their_templates_and_carry_the_rationale():
    rules = rule(
        "python.class",
        "name =~ Cart => count(method) <= 1",
        message="{kind} {name.snake} has {count}, over {limit} {other}",
        rationale="Small is plain.",
    ) + rule("refs", "kind != imports_module", message="{source.name} {kind} {target.moniker}: {atom}")
    reference, definition = check(rules, {"cart.py": CART}).violations

    assert definition.message.startswith("class shop_cart has 2, over 1 {other} — ")
    assert definition.message.endswith("`add` (cart.py:7); `_drop` (cart.py:10)")
    assert (definition.line, definition.end_line, definition.rationale) == (4, 11, "Small is plain.")
    assert reference.message.startswith(
        "cart imports_module code+moniker://./sdk:python/path:os: kind != imports_module"
    )


def test_suppression_comments():
    text = """\
# code-moniker: ignore[other, class.named]
class A: ...
class B: ...
# code-moniker: ignore[amed]
class C: ...
# code-moniker: ignore
class D:
    class E: ...
NOTE = "# code-moniker: ignore-file"
"""
    files = {"a.py": text, "b.py": "class F: ...\n# code-moniker: ignore-file[named]\n"}
    assert places(rule("python.class", "name = x", id="named"), files) == ["a.py:3", "a.py:5"]


def test_a_rule_that_asks_too_much_is_stopped_and_the_others_run():
    deep = "all(folder(function), " * 5 + "name != x" + ")" * 5
    rules = rule("python.module", deep, id="greedy") + rule("python.module", "name = x")
    found = check(rules, {"a.py": "".join(f"def f{n}(): ...\n" for n in range(400))})

    assert [one.status for one in found.rules] == ["broken", "violated"]
    assert "was stopped" in found.problems[0].message


def test_a_regex_cannot_hang():
    assert places(rule("python.function", "name =~ ^(a+)+$"), {"a.py": f"def {'a' * 80}b(): ...\n"})


def test_a_reference_has_the_path_of_each_end_and_a_library_has_none():
    files = {
        "web/page.py": "import os\nfrom db.store import load\nfrom gen.db.store import save\n",
        "db/store.py": "from web import page\ndef load(): pass\n",
        "gen/db/store.py": "def save(): pass\n",
    }

    def broken(expr):
        return places(rule("refs", f"source.path ~ 'web/**' => {expr}"), files)

    assert broken("NOT target.path ~ 'db/**'") == ["web/page.py:2"]
    assert broken("target.path !~ store") == ["web/page.py:2", "web/page.py:3"]
    assert broken("target.path != ''") == ["web/page.py:1"]


def test_the_bare_word_path_is_still_a_value():
    assert places(rule("python.function", "name != path"), {"a.py": "def path(): pass\n"}) == ["a.py:1"]


def test_a_failing_all_points_at_the_first_item_that_fails():
    text = "class A:\n    def ok(self): ...\n    def Bad(self, Worse): ...\n    def Also(self): ...\n"
    (one,) = check(rule("python.class", "all(method, $snake)", message="{name}!"), {"a.py": text}).violations

    assert (one.line, [place.line for place in one.related]) == (3, [4])
    assert one.message.startswith("Bad! — method `Bad` of `A` fails")
    assert one.message.endswith("It also fails for `Also` (a.py:4)")
    (inner,) = check(rule("python.class", "all(method, all(param, $snake))"), {"a.py": text}).violations
    assert inner.message.startswith("param `Worse` of `A` fails")


def test_the_uses_of_a_local_are_listed_under_the_line_that_broke_the_rule():
    files = {
        "db.py": "class Table:\n    def get(self): ...\n",
        "core.py": "from db import Table\ndef make() -> Table: ...\n",
        "web.py": "import core, db\ndef a():\n    t = db.Table()\n    t.get()\n"
        "def b():\n    t = core.make()\n    t.get()\n",
    }
    found = check(rule("refs", "path = web.py => NOT target ~ '**/module:db/**'"), files).violations
    assert [(one.line, [place.line for place in one.related]) for one in found] == [
        (1, []),
        (3, [4]),
        (7, []),
    ]


def test_c_and_sql_have_tables_with_code_monikers_words():
    files = {"a.c": "int Limit;\nvoid Run(void) {}\n", "a.sql": 'CREATE TABLE shop."Carts" (id int);\n'}
    rules = rule("c.func", "$snake") + rule("c.module", "none(var, kind = var AND uri ~ '**/var:Limit')")
    rules += rule("sql.table", "uri ~ '**/schema:shop/**' => $snake")

    assert [one.rule_id for one in check(rules, files).violations] == [
        "c.module.where_0",
        "c.func.where_0",
        "sql.table.where_0",
    ]
