"""What rules are told of a file: who holds a reference, which variables count, and targets as written."""

import pytest

from codetray.graph.units import Definition
from tests.graph.sources import definition, graph_of, incoming, monikers, targets


def holders(path, text, kind):
    """The name of the definition that holds each reference of a kind, by the name that it uses."""
    unit = graph_of({path: text}).unit(path)
    found = {}
    for one in unit.facts.references:
        if one.kind == kind:
            name = one.chain.rpartition(".")[2].removesuffix("Attribute")
            found.setdefault(name, []).append(Definition(unit, one.source).name)
    return found


def local_names(path, text):
    return [one.rpartition(":")[2] for one in monikers(path, text) if "/local:" in one]


def target_of(path, text, name):
    """The written target of the one call of a name."""
    [found] = (one.split()[1] for one in targets(path, text) if "call" in one and one.endswith(f":{name}"))
    return found


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "A.java",
            "class A { @F int a, b; @M void m(@P int p) { @L int l; for (@E int e : p) {} } }",
            {"F": ["a", "b"], "M": ["m"], "P": ["p"], "L": ["l"], "E": ["e"]},
        ),
        (
            "A.cs",
            "class A { [F] int a, b; [G] int G { get; } [E] event H e; [M] void m([P] int p = 1) {} }",
            {"F": ["a", "b"], "G": ["G"], "E": ["e"], "M": ["m"], "P": ["p"]},
        ),
        (
            "A.kt",
            "class A(@C val c: Int) {\n  @F val a = 1\n  @M fun m(@P p: Int, q: Int) {}\n}\n",
            {"C": ["c"], "F": ["a"], "M": ["m"], "P": ["p"]},
        ),
        (
            "a.ts",
            "class A { @F() a = 1; @M m(q, @P() p: T) {} constructor(@C() private c: T) {} }",
            {"F": ["a"], "M": ["m"], "P": ["p"], "C": ["c"]},
        ),
        (
            "A.php",
            "<?php class A { #[F] public $a; #[K] const K = 1; function __construct(#[C] public $c) {} }",
            {"F": ["a"], "K": ["K"], "C": ["c"]},
        ),
    ],
)
def test_an_annotation_belongs_to_what_it_stands_before(path, text, expected):
    assert holders(path, text, "annotates") == expected


def test_a_parameters_annotation_is_listed_as_a_use_by_its_method():
    graph = graph_of({"P.java": "@interface P {}", "A.java": "class A { void m(@P int p) {} }"})
    assert [use.source.name for use in incoming(graph, definition(graph, "P.java", "P"))] == ["m"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.java", "class A { Store a, b; }"),
        ("A.java", "record A(Store a) { static Store b; }"),
        ("A.cs", "class A { Store a; Store b { get; } }"),
        ("a.go", "package p\ntype A struct { a, b *s.Store }"),
    ],
)
def test_a_class_uses_the_type_that_its_member_is_typed_as(path, text):
    assert set(holders(path, text, "uses_type")["Store"]) == {"A"}
    assert sorted(holders(path, text, "typed_as")["Store"]) == ["a", "b"]


@pytest.mark.parametrize("extension", ["java", "cs"])
def test_a_type_argument_still_leads_to_its_field(extension):
    path = f"Store.{extension}"
    graph = graph_of({path: "class Store {}", f"A.{extension}": "class A { List<Store> all; }"})
    assert {use.source.name for use in incoming(graph, definition(graph, path, "Store"))} == {"A", "all"}


def test_a_type_alias_holds_the_uses_in_its_members():
    text = "type A = { b: B; c: { d(e: E): D } }; function f(g: { h: H }) {}"
    assert holders("a.ts", text, "uses_type") == {"B": ["A"], "D": ["A"], "E": ["A"], "H": ["f"]}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.rs",
            """fn f(p: T) { let a = 1; let a = 2; for b in p { match b { Some(m) => m, n => n } }
            if let Some(i) = p {} while let Some(w) = p {} p.map(|c, d: u8| c); }""",
        ),
        (
            "A.java",
            """class A { void f(T p) { { int a; } { int a; } for (T b : p) {} if (p instanceof T i) {}
            switch (p) { case T m -> {} } p.map(c -> 1, (T d) -> 1); try {} catch (E e) {} } }""",
        ),
        (
            "A.cs",
            """class A { void F(T p) { { int a; } { int a; } foreach (var b in p) {} if (p is T i) {}
            if (p is { X: 1 } m) {} p.Map(c => 1, (T d) => 1); try {} catch (E e) {} } }""",
        ),
        (
            "a.go",
            """package p
            func f(p T) { a := 1; { a := 2 }; for b := range p {}; switch m := p.(type) {}
            g(func(c int) {}) }""",
        ),
        ("a.py", "def f(p):\n a = 1\n match p:\n  case [m, *n] | T(x=m) as i: b = m\n"),
    ],
)
def test_only_a_declaration_makes_a_local_and_each_name_counts_once(path, text):
    assert local_names(path, text) == ["a", "b"]


def test_a_binding_still_hides_its_namesake_and_leads_to_members():
    text = """struct Cart { pen: Pen } struct Pen; impl Pen { fn write(&self) {} }
    fn pen() {}
    fn f(cart: Cart) { match cart { Cart { pen } => pen.write() } }"""
    graph = graph_of({"src/lib.rs": text})
    assert [use.certain for use in incoming(graph, definition(graph, "src/lib.rs", "Pen.write"))] == [True]
    functions = Definition(graph.unit("src/lib.rs"), graph.unit("src/lib.rs").children[0, "pen"][0])
    assert list(incoming(graph, functions)) == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("s.pay()", "external_pkg:q/path:Store/method:pay"),
        ("Store::open().pay()", "external_pkg:q/path:Store/method:pay"),
        ("s.field.pay()", "lang:rs/module:a/method:pay"),
        ("s.make().pay()", "lang:rs/module:a/method:pay"),
        ("q::open().pay()", "lang:rs/module:a/method:pay"),
        ("use Store::Inner; Inner::pay()", "external_pkg:q/path:Store/path:Inner/path:pay"),
    ],
)
def test_a_rust_method_is_written_under_a_type_only_if_its_receiver_has_that_type(code, expected):
    assert target_of("a.rs", f"use q::Store; fn f(s: Store) {{ {code}; }}", "pay") == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("s.get()", "package:q/module:Store/path:Store"),
        ("store.get()", "package:q/module:Store/path:Store"),
        ("this.store.get()", "package:q/module:Store/path:Store"),
        ("own().get()", "package:q/module:Store/path:Store"),
        ("s.field.get()", "module:A"),
        ("store.make().get()", "module:A"),
        ("Store.open().get()", "module:A"),
    ],
)
def test_a_java_method_is_written_under_the_declared_type_of_its_receiver(code, expected):
    text = f"import q.Store; class A {{ Store store; Store own() {{}} void f(Store s) {{ {code}; }} }}"
    assert target_of("A.java", text, "get") == f"lang:java/{expected}/method:get"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "from q import load\nload().get()", "lang:python/module:a/method:get"),
        ("a.py", "def f():\n get = 1\nf().get()", "lang:python/module:a/method:get"),
        ("a.py", "import os\nos.get()", "sdk:python/path:os/function:get"),
        ("a.ts", "import {load} from 'q'; load().get()", "lang:ts/module:a/method:get"),
        ("a.ts", "import {Cart} from 'q'; new Cart().get()", "external_pkg:q/path:Cart/method:get"),
        ("a.ts", "import {Cart} from 'q'; new Cart().x.get()", "lang:ts/module:a/method:get"),
        (
            "a.go",
            'package p\nimport "log"\ntype A struct { log *log.Logger }\nfunc (a A) f() { a.log.get() }',
            "sdk:go/path:log/path:Logger/method:get",
        ),
    ],
)
def test_so_is_a_method_in_the_other_languages(path, text, expected):
    assert target_of(path, text, "get") == expected


def test_a_member_does_not_hide_the_module_that_it_is_named_after():
    text = "use std::fmt; impl A { fn fmt(&self) -> fmt::Result {} }"
    assert "returns_type sdk:rs/path:std/path:fmt/path:Result" in targets("a.rs", text)


def test_rusts_own_attributes_traits_and_macros_lie_in_its_library():
    text = "#[derive(Eq)] struct A; #[test] fn f() { write!(); write(); env::var(); own!(); a[0].unwrap(); }"
    assert targets("a.rs", text) == [
        "implements sdk:rs/path:std/path:cmp/trait:Eq",
        "annotates sdk:rs/path:std/path:attributes/fn:test",
        "calls sdk:rs/path:std/path:macros/macro:write",
        "calls lang:rs/module:a/fn:write",
        "calls external_pkg:env/path:var",
        "calls lang:rs/module:a/macro:own",
        "reads lang:rs/module:a/path:a",
        "method_call sdk:rs/path:std/path:prelude/method:unwrap",
    ]


def test_c_has_visibilities_parameters_locals_and_a_library():
    text = """#include <stdio.h>
    #include <zlib.h>
    static int hidden; int announced(int unused);
    int shown(int a, char *(*b)(int inner)) { int c, *d = 0; for (int c;;) {} puts(""); }
    static int old(e) int e; { return e; }"""
    symbols = graph_of({"a.c": text}).unit("a.c").symbols[1:]
    assert [f"{one.kind} {one.name} {one.visibility}".strip() for one in symbols if not one.hidden] == [
        *("variable hidden module", "prototype announced public", "function shown public"),
        *("param a", "param b", "local c", "local d", "function old module", "param e"),
    ]
    assert sorted(targets("a.c", text)) == [
        "calls sdk:c/path:libc/function:puts",
        "imports_module external_pkg:zlib",
        "imports_module sdk:c/path:stdio",
    ]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("select Private.Fetch(o.id) from t o", ["calls namespace:private/function:fetch", "reads table:t"]),
        ('select 1 from a."Big"', ["reads namespace:a/table:Big"]),
        (
            "select 1 from t join policy p on p.id = t.id, a.b where x in (1, o.c)",
            ["reads table:t", "reads table:policy", "reads namespace:a/table:b"],
        ),
        ("select x is distinct from o.y, 1 from a.f(1)", ["calls namespace:a/function:f"]),
        ("select extract(year from o.day) for update skip locked", ["calls function:extract"]),
        ("delete from only a.b using a.c", ["writes namespace:a/table:b", "reads namespace:a/table:c"]),
        ("insert into a.b (c) values (1)", ["writes namespace:a/table:b"]),
        ("truncate table a.b", ["writes namespace:a/table:b"]),
        ("call a.pay(x::a.money)", ["calls namespace:a/procedure:pay", "uses_type namespace:a/type:money"]),
        (
            "create table t (m a.mood, u int references a.users (id) on update cascade)",
            ["uses_type namespace:a/type:mood", "references namespace:a/table:users"],
        ),
        (
            "create trigger g after update on a.b for each row execute function a.f()",
            ["references namespace:a/table:b", "calls namespace:a/function:f"],
        ),
        ("create view a.v as select 1; select 1 from A.V", ["reads namespace:a/view:v"]),
    ],
)
def test_sql_names_the_schema_of_a_table_a_routine_or_a_type(statement, expected):
    found = (one.replace("lang:sql/module:a/", "") for one in targets("a.sql", statement))
    assert [one for one in found if " path:" not in one] == expected


def test_schemas_and_comments_of_sql_are_definitions():
    text = """create schema if not exists shop; create schema authorization clerk;
    create table shop.t (-- Why.
    a int);"""
    assert monikers("a.sql", text) == [
        *("namespace:shop", "namespace:clerk", "namespace:shop/table:t", "namespace:shop/table:t/column:a"),
        f"namespace:shop/table:t/comment:{text.index('--')}",
    ]


@pytest.mark.parametrize(
    ("path", "mark", "code"),
    [
        ("a.py", "#", "f()"),
        ("a.ts", "//", "f();"),
        ("a.rs", "//", "use a;"),
        ("a.tf", "#", "a = 1"),
        ("a.sql", "--", "go;"),
    ],
)
def test_comments_on_consecutive_lines_are_one(path, mark, code):
    text = f"{mark} a\n{mark} b\n\n{mark} c\n{code} {mark} d\n{mark} e\n"
    comments = (one for one in graph_of({path: text}).unit(path).symbols if one.kind == "comment")
    assert [(one.start_line, one.end_line) for one in comments] == [(1, 2), (4, 4), (5, 6)]


def test_a_literal_of_self_instantiates_its_type():
    text = "struct A {} impl A { fn new() { Self {} } }"
    assert targets("a.rs", text).count("instantiates lang:rs/module:a/struct:A") == 1


def test_sql_compares_a_name_without_quotes_in_lower_case():
    unit = graph_of({"Shop.sql": 'CREATE TABLE Orders (Id int, "Who" int);'}).unit("Shop.sql")
    names = [unit.resolver.compared_name(Definition(unit, number)) for number in range(len(unit.symbols))]
    assert names == ["Shop", "orders", "id", "Who"]
