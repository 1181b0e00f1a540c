import pytest

from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import graph_of, targets


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/ship/mod.rs", "lang:rs/dir:src/module:ship"),
        ("src/ship/sail.rs", "lang:rs/dir:src/module:ship/module:sail"),
        ("a/src/lib.rs", "lang:rs/dir:a/dir:src/module:lib"),
        ("ship/mod.rs", "lang:rs/dir:ship/module:mod"),
    ],
)
def test_a_file_is_a_module(path, expected):
    assert module(path) == expected


def test_definitions():
    text = """
        impl Fuel { pub fn burn(&self, mut n: &mut Vec<u8>) {} }
        pub(crate) enum Fuel { Oil }
        pub use a::B as C;
        mod other;
        mod tests { #[test] fn runs() {} }"""
    assert definitions("src/a.rs", text) == {
        "enum:Fuel": "private",
        "enum:Fuel/enum_constant:Oil": "",
        "enum:Fuel/method:burn(n:&mutVec<u8>)": "public",
        "path:C": "public",
        "module:tests": "private",
        "module:tests/test:runs()": "private",
    }


def test_comments_in_a_row_are_one_definition():
    unit = graph_of({"a.rs": 'fn f() {\n// a\n// b\n"// c";\n}'}).unit("a.rs")
    comments = [(one.name, one.parent, one.end_line) for one in unit.symbols if one.kind == "comment"]
    assert comments == [("9", 1, 3)]


def test_targets_as_written():
    text = """use crate::hold::Box; use std::fs::File; pub use super::Mast;
        struct S { a: Box } fn f(b: rope::Bow) { File::new(); }"""
    assert set(targets("src/ship/sail.rs", text)) >= {
        "imports_module lang:rs/dir:src/module:hold",
        "imports_symbol lang:rs/dir:src/module:hold/path:Box",
        "typed_as lang:rs/dir:src/module:hold/path:Box",
        "reexports lang:rs/dir:src/module:ship/path:Mast",
        "uses_type external_pkg:rope/path:Bow",
        "instantiates sdk:rs/path:std/path:fs/path:File",
    }


def test_a_function_is_found_through_paths_reexports_and_crates():
    files = {
        "core/Cargo.toml": '[package]\nname = "ship-core"',
        "core/src/lib.rs": "mod lift; mod deck;\npub use lift::hoist; // certain",
        "core/src/lift.rs": "pub fn hoist() {}\nmod tests { use super::*; fn t() { hoist() } } // certain",
        "core/src/deck/mod.rs": """
            fn a() { crate::lift::hoist() } // certain
            fn b() { assert!(super::hoist()) } // certain
            fn c() { other::hoist() }""",
        "app/src/main.rs": """
            use ship_core::hoist as up; // certain
            fn a() { let up = up(); } // certain
            fn b(up: fn()) { up() }""",
    }
    assert_marked(files, "core/src/lift.rs", "hoist")


def test_a_method_is_found_through_types():
    files = {
        "src/lib.rs": """mod more;
            pub struct Cart { total: u8 }
            struct Shop { cart: Box<Cart> }
            impl Shop { fn f(&self) { self.cart.total(); } } // certain
            fn a() { let it = 1; let it = Cart::new(); it.total(); } // certain
            fn b(cart: &Cart) { cart.total; }
            fn c(rows: Vec<Cart>) { rows.total(); }
            fn d(rows: Vec<Cart>) { rows[0].total(); } // possible""",
        "src/more.rs": "use crate::Cart; impl Cart { fn new() -> Self {} fn total(&self) {} }",
    }
    assert_marked(files, "src/more.rs", "Cart.total")


def test_a_trait_method_has_implementers_and_callers():
    text = """trait Tool { fn run(&self); }
        struct Saw;
        impl Tool for Saw { fn run(&self) {} } // certain
        fn a(tool: &dyn Tool) { tool.run() } // certain
        fn b<T>(tool: T) where T: Tool { tool.run() } // certain
        fn c() { "foreign".run() } // possible"""
    assert_marked({"src/lib.rs": text}, "src/lib.rs", "Tool.run")
