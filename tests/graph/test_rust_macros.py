"""What stands inside Rust's macros and attributes."""

import pytest

from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, users


def check(text, name):
    assert_marked({"src/lib.rs": text}, "src/lib.rs", name)


def test_items_in_macros_are_definitions():
    text = """
        on_deck! { #![feature = "x"] when_dry! { pub fn swab() {} } struct Mop; }
        impl Mop { on_deck! { fn wring(&self) {} } }
        pin_project! { pub struct Winch { #[pin] rope: Rope } }
        thread_local!(static WATCH: u8 = const { 0 });
        lazy_static! { static ref CHART: Map = Map::new(); }
        cfg_if! { if #[cfg(unix)] { fn tide() {} } else { const TIDE: u8 = 0; } }
        bitflags! { #[derive(Clone)] pub struct Lamps: u8 { const PORT = 1; } }"""
    assert definitions("src/a.rs", text) == {
        "fn:swab()": "public",
        "struct:Mop": "private",
        "struct:Mop/method:wring()": "private",
        "struct:Winch": "public",
        "struct:Winch/field:rope": "private",
        "static:WATCH": "private",
        "static:CHART": "private",
        "fn:tide()": "private",
        "const:TIDE": "private",
        "struct:Lamps": "public",
        "struct:Lamps/const:PORT": "public",
    }


def test_an_item_in_a_macro_has_its_own_place():
    text = "// é\nouter! {\n  inner! {\n    fn swab() {\n    }\n  }\n}"
    symbol = definition(graph_of({"a.rs": text}), "a.rs", "swab").symbol
    assert (symbol.start_line, symbol.end_line) == (4, 5)
    assert text.encode()[symbol.start : symbol.end] == b"fn swab() {\n    }"


def test_a_macro_of_the_same_file_may_name_an_item_after_an_argument():
    text = """macro_rules! signal { ($(#[$m:meta])* $code:expr, $name:ident) => { pub fn $name() {} } }
        signal!(#[inline] FLAG, mayday);
        fn a() { mayday() } // certain"""
    assert definitions("a.rs", text) == {"macro:signal": "", "fn:mayday": "public", "fn:a()": "private"}
    check(text, "mayday")


def test_a_half_typed_function_hides_no_other():
    assert "fn:swab()" in definitions("a.rs", "on_deck! { fn scrub() { let x = ; } fn swab() {} }")


def test_code_to_be_written_elsewhere_defines_nothing():
    text = "macro_rules! make { () => { fn a() {} } } const _: () = { quote! { struct B; }; };"
    assert set(definitions("a.rs", text)) == {"macro:make", "const:_"}


def test_modules_and_reexports_in_macros_are_followed():
    files = {
        "Cargo.toml": '[package]\nname = "ship"',
        "src/lib.rs": "on_deck! { pub mod crew;\npub use crew::muster; } // certain",
        "src/crew/mod.rs": "on_deck! { mod roll;\npub use roll::muster; } // certain",
        "src/crew/roll.rs": "on_deck! { pub fn muster() {} }",
        "tests/a.rs": "fn a() { ship::muster(); } // certain",
    }
    assert_marked(files, "src/crew/roll.rs", "muster")


def test_names_in_arguments_are_uses():
    text = """const DEPTH: u8 = 9;
        fn a() { assert_eq!(sound(), DEPTH, "off"); } // certain
        fn b() { vec![0; DEPTH]; } // certain
        fn c() { println!("{{DEPTH}} of
            {DEPTH:>4}"); } // certain
        fn d() { matches!(sound(), Some(DEPTH) if calm); } // certain
        fn e() { json!({ "depth": crate::DEPTH }); } // certain
        fn f() { info!("DEPTH", DEPTH = 1); }
        fn g() { json!({ "depth": other::DEPTH }); }"""
    check(text, "DEPTH")


def test_locals_keep_their_types_in_arguments_unless_an_arm_binds_them():
    text = """struct Bell; impl Bell { fn ring(&self) {} }
        fn a(bell: Bell) { assert!([1].iter().all(|_| bell.ring())); } // certain
        fn b(bell: Bell) { select! {
            _ = bell.ring() => {} // certain
            Some(bell) = next() => { bell.ring() } // possible
        } }"""
    check(text, "Bell.ring")


def test_only_a_path_from_the_crate_is_certain_in_a_macros_body():
    text = """pub fn log() {}
        macro_rules! note { ($log:expr) => {
            $crate::log(); // certain
            $( log($log); )* // possible
            other::log();
            $log.log();
        } }"""
    check(text, "log")


def test_a_macro_and_a_function_may_share_a_name():
    files = {
        "src/lib.rs": "#[macro_use] mod macros; mod deck;",
        "src/macros.rs": "macro_rules! hail { () => {} }",
        "src/deck.rs": "fn hail() {}\nfn a() { hail(); }\nfn b() { hail!(); }",
    }
    graph = graph_of(files)
    assert users(graph, "src/deck.rs", "hail") == ["src/deck.rs:2"]
    assert users(graph, "src/macros.rs", "hail") == ["src/deck.rs:3"]


def test_a_key_to_a_value_has_not_its_methods():
    text = """struct Log; impl Log { fn with(&self) {} }
        thread_local! { static LOG: Log = Log; }
        fn a() { LOG.with() } // possible"""
    check(text, "Log.with")


def test_a_trait_is_used_where_it_is_derived():
    text = """trait Stow {}
        #[derive(
            Clone,
            Stow, // certain
        )] struct Crate;
        #[cfg_attr(test, derive(crate::Stow))] // certain
        struct Barrel;"""
    check(text, "Stow")


def test_attributes_name_functions():
    text = """fn usual() {}
        struct Order {
            #[serde(default = "usual")] a: u8, // certain
            #[arg(value_parser = usual)] b: u8, // possible
            #[serde(rename = "usual")] c: u8,
            #[cfg(usual)] d: u8,
        }"""
    check(text, "usual")


def test_procedural_macros_are_used_by_attributes():
    files = {
        "m/Cargo.toml": '[package]\nname = "ship-macros"',
        "m/src/lib.rs": """#[proc_macro_attribute] pub fn timed() {}
            #[proc_macro_derive(Stow)] pub fn stow() {}""",
        "src/lib.rs": "#[ship_macros::timed]\nfn a() {}\n#[derive(ship_macros::Stow)]\nstruct B;",
    }
    graph = graph_of(files)
    assert users(graph, "m/src/lib.rs", "timed") == ["src/lib.rs:1"]
    assert users(graph, "m/src/lib.rs", "stow") == ["src/lib.rs:3"]


@pytest.mark.parametrize(("opening", "closing"), [("a!(", ")"), ("a!{", "}"), ("a!{b => {", "}}")])
def test_a_call_is_found_under_any_number_of_macros(opening, closing):
    check(f"fn run() {{}}\nfn f() {{ {opening * 600} run() {closing * 600}; }} // certain", "run")


def test_a_macro_that_is_handed_to_another_is_possibly_used():
    files = {
        "src/lib.rs": "#[macro_use] mod rigging; mod deck; fn a(hoist: u8) { log!(hoist); }",
        "src/rigging.rs": "macro_rules! hoist { () => {} }\nfor_each_mast!(hoist); // possible",
        "src/deck.rs": "for_each_mast!(1, hoist); // possible",
    }
    assert_marked(files, "src/rigging.rs", "hoist")


def test_the_items_under_a_label_are_definitions():
    text = """struct Log;
        impl Log { by_build! { debug: { fn note(&self) {} }, release: { /* Nothing. */ fn note(&self) {} } } }
        fn a(log: Log) { log.note() } // certain"""
    check(text, "Log.note")
