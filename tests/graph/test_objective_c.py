import pytest

from codetray.graph.units import Definition
from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, incoming

HEADER = """NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, Heat) { HeatLow NS_SWIFT_NAME(low), HeatHigh };
OVEN_FINAL
@interface Oven : NSObject
@property (nonatomic, getter=isOpen) BOOL open API_AVAILABLE(ios(13.0));
- (void)bake:(id)dough;
- (void)bake:(id)dough at:(Heat)heat;
@end
NS_ASSUME_NONNULL_END"""
IMPLEMENTATION = """#import <Kitchen/Oven.h>
@implementation Oven
- (void)bake:(id)dough {}
- (void)bake:(id)dough
          at:(Heat)heat {}
@end"""


def test_apples_macros_hide_no_definition():
    assert list(definitions("Oven.h", HEADER)) == [
        "enum:Heat",
        "enum:Heat/constant:HeatLow",
        "enum:Heat/constant:HeatHigh",
        "class:Oven",
        "class:Oven/property:open",
        "class:Oven/prototype:bake(_:)",
        "class:Oven/prototype:bake(_:at:)",
    ]


def test_a_message_is_matched_by_its_whole_selector():
    user = """#define BAKE(x) [x bake:nil] // possible
    void f(Oven *o) {
      [o bake:nil]; // possible
      [o bake:nil at:HeatLow];
      [o bake:[self dough:1 at:2]]; // possible
      [o run:@selector(bake:)]; // possible
      [o run:@selector(bake:at:)];
      [o run:1 bake:2];
    }"""
    assert_marked({"Oven.m": IMPLEMENTATION, "b.m": user}, "Oven.m", "Oven.bake")


def test_a_property_is_used_through_its_accessors_and_its_variable():
    user = """void f(Oven *o) {
      o.open = YES; // possible
      [o setOpen:NO]; // possible
      [o isOpen]; // possible
      log(_open); // possible
      [o initWithSize:1 open:NO]; // possible
      [o knock:1 open:NO];
      [o open:door];
    }
    void g(int open) { log(open); }"""
    assert_marked({"Oven.h": HEADER, "b.m": user}, "Oven.h", "Oven.open")


@pytest.mark.parametrize("accessor", ["isLit", "light"])
def test_a_property_uses_the_accessors_that_it_names(accessor):
    header = "@interface Oven\n@property (getter = isLit, setter=light:) BOOL lit; // possible\n@end"
    oven = "@implementation Oven\n- (BOOL)isLit {}\n- (void)light:(BOOL)on {}\n@end"
    assert_marked({"Oven.h": header, "Oven.m": oven}, "Oven.m", f"Oven.{accessor}")


def test_a_projects_macro_after_a_member_is_used_and_hides_nothing():
    header = """@interface Oven : NSObject
    @property (copy) Heat heat OVEN_SINCE(ios(10), macosx(10.12)); // possible
    - (void)bake:(id)dough
              at:(Heat)heat OVEN_OLD OVEN_SINCE(1); // possible
    - (void)cool;
    @end"""
    members = ("property:heat", "prototype:bake(_:at:)", "prototype:cool")
    assert list(definitions("Oven.h", header))[1:] == [f"class:Oven/{one}" for one in members]
    assert_marked({"a.m": "#define OVEN_SINCE(...)", "Oven.h": header}, "a.m", "OVEN_SINCE")


def test_a_setter_is_used_by_an_assignment_to_its_property():
    oven = "@implementation Oven\n- (void)setHeat:(int)heat {}\n@end"
    user = "void f(Oven *o) {\n o.heat = 1; // possible\n log(o.heat);\n}"
    assert_marked({"Oven.m": oven, "b.m": user}, "Oven.m", "Oven.setHeat")


@pytest.mark.parametrize(
    "use",
    [
        "@class Oven;",
        "static NSArray<Oven *> *all;",
        "id f() { return [Oven new]; }",
        "@interface Oven (Loud) // possible\n@end\nOven *spare;",
        "#if A\nint a;\n#else\nOven *b; // possible\n#endif\nOven *c;",
    ],
)
def test_every_use_of_a_class_counts(use):
    assert_marked({"Api.h": HEADER, "b.m": f"{use} // possible\n// Oven"}, "Api.h", "Oven")


@pytest.mark.parametrize(
    ("name", "places"), [("Oven", ["Api.h:4", "Api.m:2"]), ("Oven.bake", ["Api.m:3", "Api.h:6"])]
)
@pytest.mark.parametrize("has_twin", [False, True])
def test_a_declaration_and_its_implementation_are_one_symbol(name, places, has_twin):
    files = {"Api.h": HEADER, "Api.m": IMPLEMENTATION}
    graph = graph_of(files | {f"demo/{path}": text for path, text in files.items() if has_twin})
    for path in files:
        one = definition(graph, path, name)
        assert [f"{twin.unit.path}:{twin.line}" for twin in one.unit.resolver.declarations(one)] == places


def test_a_header_is_found_by_its_name_alone():
    graph = graph_of({"core/Oven.h": HEADER, "app/Oven.m": IMPLEMENTATION})
    assert [use.source.unit.path for use in incoming(graph, Definition(graph.unit("core/Oven.h")))] == [
        "app/Oven.m"
    ]


def test_c_and_objective_c_use_each_other():
    files = {"a.c": "int heat(void) { return 1; }", "b.m": "int f() { return heat(); } // possible"}
    assert_marked(files, "a.c", "heat")
    files = {"a.m": "int heat(void) { return 1; }", "b.c": "int f() { return heat(); } // possible"}
    assert_marked(files, "a.m", "heat")
