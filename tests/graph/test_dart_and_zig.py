import pytest

from codetray.graph.units import Definition
from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import graph_of, incoming


def importers(files, path):
    graph = graph_of(files)
    return sorted(use.source.unit.path for use in incoming(graph, Definition(graph.unit(path))))


@pytest.mark.parametrize(
    "use",
    [
        "Oven? spare;",
        "class Big extends Oven {}",
        "void f() { Oven.preheat(); }",
        "void f(x) { if (x is Oven) {} }",
        "final all = <Oven>[];",
        "@Oven() void f() {}",
        "final made = kitchen.Oven();",
        "import 'oven.dart' show Oven;",
        "final text = 'an $Oven';",
        "final make = Oven.new;",
    ],
)
def test_every_use_of_a_dart_name_counts(use):
    assert_marked(
        {"oven.dart": "class Oven {}", "b.dart": f"{use} // possible\n// Oven"}, "oven.dart", "Oven"
    )


def test_a_dart_field_is_used_by_arguments_and_patterns_but_not_by_a_local():
    user = """void f(Oven o) {
      Oven(heat: 1); // possible
      o..heat = 2; // possible
      print('${o?.heat}'); // possible
      final Oven(:heat) = o; // possible
    }
    int g(int heat) => heat + 1;"""
    oven = "class Oven {\n  Oven({this.heat}); // possible\n  int heat;\n}"
    assert_marked({"oven.dart": oven, "b.dart": user}, "oven.dart", "Oven.heat")


def test_a_named_constructor_runs_only_where_it_is_named():
    oven = "class Oven {\n  Oven();\n  Oven.hot();\n}"
    files = {"oven.dart": oven, "b.dart": "final a = Oven();\nfinal b = Oven.hot(); // possible"}
    assert_marked(files, "oven.dart", "Oven.hot")


def test_a_package_address_leads_to_the_package_of_that_name():
    files = {
        "bake/pubspec.yaml": "name: bakery\n",
        "bake/lib/src/oven.dart": "",
        "bake/lib/all.dart": "export 'src/oven.dart';",
        "app/lib/main.dart": "import 'package:bakery/src/oven.dart';",
        "app/lib/other.dart": "import 'package:foundry/src/oven.dart';",
    }
    assert importers(files, "bake/lib/src/oven.dart") == ["app/lib/main.dart", "bake/lib/all.dart"]


@pytest.mark.parametrize(
    "use",
    [
        "fn f(a: *const oven.Oven) void {}",
        "const Shop = struct { first: ?Oven };",
        "const made = Oven{};",
        "const size = @sizeOf(Oven);",
        "const made = Oven.init();",
        'const has = @hasDecl(oven, "Oven");',
        'const Stove = @import("oven.zig").Oven; // possible\nvar spare: Stove = undefined;',
        "fn f() void {\n const Oven = oven.Oven; // possible\n _ = Oven; // possible\n}\nconst x = Oven;",
    ],
)
def test_every_use_of_a_zig_name_counts(use):
    files = {"oven.zig": "pub const Oven = struct {};", "b.zig": f"{use} // possible\n// Oven"}
    assert_marked(files, "oven.zig", "Oven")


def test_a_zig_local_hides_a_field_but_an_assignment_declares_nothing():
    user = """fn f(o: Oven) void {
        heat = 1; // possible
        set(heat); // possible
        set(.{ .heat = 2 }); // possible
    }
    fn g(all: []u8) void { for (all) |heat| set(heat); }"""
    assert_marked({"oven.zig": "var heat: u8 = 0;", "b.zig": user}, "oven.zig", "heat")


def test_a_zig_import_defines_nothing():
    files = {"a/oven.zig": "", "b.zig": 'const oven = @import("a/oven.zig");\nconst bake = oven.bake;'}
    assert importers(files, "a/oven.zig") == ["b.zig"]
    assert definitions("b.zig", files["b.zig"]) == {}


def test_a_zig_alias_of_an_imported_member_is_followed():
    files = {
        "a.zig": "pub const Conf = struct {};\npub fn parseIt() void {}",
        "b.zig": """\
fn early() void { parse(); } // possible
const a = @import("a.zig");
pub const parse = a.parseIt; // possible
const Reader = struct {
    const read = a.parseIt; // possible
    fn go() void { read(); } // possible
};
fn inner(self: Reader) void {
    const run = a.parseIt; // possible
    run(); // possible
    const copy = self.parseIt; // possible
    _ = copy;
}
fn other() void { run(); }
""",
    }
    assert_marked(files, "a.zig", "parseIt")
    files["b.zig"] = (
        'const a = @import("a.zig");\nconst Cfg = a.Conf; // possible\nfn go(c: Cfg) void {} // possible'
    )
    assert_marked(files, "a.zig", "Conf")
