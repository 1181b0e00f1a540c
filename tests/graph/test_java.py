import pytest

from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import definition, graph_of, incoming, targets


def test_definitions():
    text = """package org.depot;
        public class Shelf { private int a; Shelf() {} protected void stow(String s, int n) {} }"""
    assert (
        module("src/main/Shelf.java", text) == "srcset:main/lang:java/package:org/package:depot/module:Shelf"
    )
    assert definitions("Shelf.java", text) == {
        "class:Shelf": "public",
        "class:Shelf/field:a": "private",
        "class:Shelf/constructor:Shelf()": "package",
        "class:Shelf/method:stow(String,int)": "protected",
    }


def test_targets_as_written():
    text = "import java.util.Map; import org.x.Y; class A extends Y { org.z.W w; }"
    assert set(targets("src/main/A.java", text)) >= {
        "imports_symbol sdk:java/path:java/path:util/path:Map",
        "extends srcset:main/lang:java/package:org/package:x/module:Y/path:Y",
        "typed_as srcset:main/lang:java/package:org/package:z/module:W/path:W",
    }


def test_a_method_is_found_through_packages_and_imports():
    files = {
        "Util.java": "package org.a; class Util { static void go() {} void go(int n) {} }",
        "Near.java": "package org.a; class Near { void f() { Util.go(); } } // certain",
        "All.java": "package b; import org.a.*; class All { void f() { Util.go(); } } // certain",
        "Star.java": "package b; import static org.a.Util.*; class Star { void f() { go(); } } // certain",
        "Full.java": "package b; class Full { void f() { org.a.Util.go(); } } // certain",
        "Overload.java": "package org.a; class Overload { void f() { Util.go(1); } }",
        "Foreign.java": "package b; import org.c.Util; class Foreign { void f() { Util.go(); } }",
    }
    assert_marked(files, "Util.java", "Util.go")


def test_a_method_is_found_through_types_and_inheritance():
    text = """class Base { int size() {} int size; }
        class Cart extends Base {
            Cart other;
            int a() { return size(); } // certain
            int b() { return super.size(); } // certain
            int c() { return other.size(); } // certain
            int d() { var it = new Cart(); return it.size(); } // certain
            int e(List<Cart> other) { return other.size() + size; }
            int f(List<Cart> all) { return all.get(0).size(); } // possible
            Object g() { return new Base() { int size() {} }; } // certain
        }"""
    assert_marked({"A.java": text}, "A.java", "Base.size")


def test_a_constructor_is_told_from_its_overloads():
    text = """class A { A(int n) {}
        A() { this(1); } // certain
        Object a = new A(1); // certain
        Object b = new A(); }
        class B extends A { B() { super(1); } } // certain"""
    assert_marked({"A.java": text}, "A.java", "A.A")


def test_a_record_component_is_one_symbol():
    graph = graph_of(
        {"A.java": "record A(@Min(1) int size, int... rest) { int size(int n) { return size; } }"}
    )
    overload = definition(graph, "A.java", "A.size")
    [field] = [one for one in graph.linker.member(overload.parent, "size") if one.symbol.kind == "field"]
    declarations = field.unit.resolver.declarations
    assert [one.moniker[-1] for one in declarations(field)] == [("field", "size"), ("method", "size()")]
    assert list(declarations(overload)) == [overload]
    assert "record:A/method:rest()" in definitions("A.java", graph.sources.text("A.java"))


@pytest.mark.parametrize(
    ("on_class", "field", "uses"),
    [
        ("@Data", "String seat", ["t.getSeat()", 't.setSeat("a")', 't.setRow(1).setSeat("a")']),
        ("@Value", "boolean seat", ["t.isSeat()"]),
        ("@Getter", "Boolean seat", ["t.getSeat()"]),
        ("", "@Getter @With String seat", ["t.getSeat()", 't.withSeat("a").withSeat("b")']),
        ("@Data @Accessors(fluent = true)", "String seat", ["t.seat()", 't.seat("a")']),
        (
            "@Builder(toBuilder = true)",
            "String seat",
            ['T.builder().row(1).seat("a")', 't.toBuilder().seat("a")'],
        ),
        ('@Builder(setterPrefix = "with") @Getter', "String seat", ["T.builder().build().getSeat()"]),
        (
            "@Builder",
            '@Singular("one") List<String> seat',
            ['T.builder().one("a")', "T.builder().clearSeat()"],
        ),
    ],
)
def test_lombok_generates_accessors(on_class, field, uses):
    body = "".join(f"{use}; // certain\n" for use in uses)
    files = {
        "T.java": f"import lombok.*; {on_class} class T {{ private {field}; int row; }}",
        "U.java": f"class U {{ void f(T t) {{\n{body}t.getRow(); }} }}",
    }
    assert_marked(files, "T.java", "T.seat")


def test_lombok_leaves_out_what_is_written_or_refused():
    text = """import lombok.*;
        @Data class T { int a; @Getter(AccessLevel.NONE) int b; static int c; int d;
            int getA() { return 0; } }
        class U { void f(T t, List<T> all) {
            t.getA(); t.getB(); t.getC();
            all.get(0).getD(); // {d}
        } }"""
    for name in "abcd":
        assert_marked({"T.java": text.replace(f"{{{name}}}", "possible")}, "T.java", f"T.{name}")


def test_a_field_is_the_source_of_its_annotations_type_and_initialiser():
    graph = graph_of({"A.java": "class A { @Inject Clock clock = make(new Runnable() { void run() {} }); }"})
    unit = graph.unit("A.java")
    assert {
        (one.kind, one.chain) for one in unit.facts.references if unit.symbols[one.source].name == "clock"
    } == {
        ("annotates", "Inject"),
        ("typed_as", "Clock"),
        ("calls", "make"),
        ("instantiates", "Runnable"),
    }
    assert definition(graph, "A.java", "A.Runnable.run")


@pytest.mark.parametrize("element", ["value", "limit"])
def test_an_annotation_uses_its_elements(element):
    text = """@interface Tag { String value(); int limit(); }
        @Tag("a") class A {} // {value}
        @Tag(limit = 1) class B {} // {limit}
        @Other(limit = 1, value = 2) class C {}"""
    assert_marked({"A.java": text.replace(f"{{{element}}}", "certain")}, "A.java", f"Tag.{element}")


def test_a_case_label_is_a_constant_of_the_subject():
    text = """enum Side { LEFT } enum Turn { LEFT }
        class A { static final int LEFT = 1; Side side() {}
            void a() { switch (side()) { case LEFT: break; } } // certain
            int b(Side side) { return switch (side) { case LEFT -> 1; }; } // certain
            void c(Turn turn) { switch (turn) { case LEFT: } }
            void d(int n) { switch (n) { case LEFT: } }
        }
        class B { void e(List<Side> all) { switch (all.get(0)) { case LEFT: } } } // possible"""
    assert_marked({"A.java": text}, "A.java", "Side.LEFT")


def test_a_type_is_used_by_the_names_that_pass_through_it():
    files = {
        "Out.java": "package p; public class Out<T> { class In {} static int N; }",
        "A.java": "import p.Out.In; // certain\nimport static p.Out.*; // certain",
        "B.java": "package p; class B { Out.In a; } // certain",
        "C.java": "package p; class C { Out<String>.In a; } // certain",
        "D.java": "package p; class D { boolean f(Object o) { return o instanceof Out(int n); } } // certain",
        "module-info.java": "module m { provides a.B with p.Out; } // certain",
    }
    assert_marked(files, "Out.java", "Out")


def test_a_constructor_is_run_without_new():
    text = """class A { A() {} }
        class B extends A {} // certain
        class C extends A { C() {} } // certain
        class D { Supplier<A> make = A::new; } // certain"""
    assert_marked({"A.java": text}, "A.java", "A.A")
    assert_marked({"A.java": "enum A { X(1), // certain\nY; A(int n) {} A() {} }"}, "A.java", "A.A")


def test_a_method_that_a_library_passes_down_is_not_the_namesake_here():
    text = """class A extends Writer { int size; void write(char[] all, int from, int to) {}
        void f(A a) { a.write(1); } // {write}
        int g(A a) { return a.size(); } }"""
    for name in ("write", "size"):
        assert_marked({"A.java": text.replace(f"{{{name}}}", "possible")}, "A.java", f"A.{name}")


def test_one_constructor_that_calls_another_does_not_use_the_class():
    text = """class A { A(int n) {} A() { this(1); } }
        class B extends A { // certain
            B() { super(1); } }"""
    assert_marked({"Both.java": text}, "Both.java", "A")


def test_a_compact_constructor_has_parameters_in_place_of_the_fields():
    text = """record Span(int width) {
        Span { width += 5; }
        int twice() { return 2 * width; } // certain
        }"""
    graph = graph_of({"A.java": text})
    field = graph.unit("A.java").resolver.declarations(definition(graph, "A.java", "Span.width"))[0]
    assert [use.line for use in incoming(graph, field)] == [3]


def test_an_inner_class_sees_a_field_past_a_method_or_a_private_namesake():
    text = """class Outer { int size;
        class Keys extends AbstractSet<K> { public int size() { return size; } } // certain
        class Values extends Base { int count() { return size; } } // certain
        }
        class Base { private int size; }"""
    assert_marked({"A.java": text}, "A.java", "Outer.size")


def test_an_inherited_field_hides_a_local_around_the_class():
    text = """class Base { String label; }
        class Maker { Base make(String label) { use(label);
            return new Base() {
                String a() { return label; } // certain
                String b(String label) { return label; }
            }; }
            Runnable task(String label) { return new Runnable() { void run() { use(label); } }; } }"""
    assert_marked({"A.java": text}, "A.java", "Base.label")


def test_an_inner_class_has_the_methods_of_object_itself():
    text = """class Outer { public String toString() { return ""; }
        String a() { return toString(); } // certain
        class Inner { String b() { return toString(); } } }"""
    assert_marked({"A.java": text}, "A.java", "Outer.toString")


@pytest.mark.parametrize(
    ("wanted", "other", "arguments", "mark"),
    [
        ("String s, Class<T> c", "String s, Type t", "text, A.class", "certain"),
        ("Reader r, Class<T> c", "Reader r, Type t", "open(), A.class", "certain"),
        ("String s", "Throwable t", '"no " + open()', "certain"),
        ("String s", "Throwable t", "new IOException()", ""),
        ("long n", "double n", "1", "certain"),
        ("long n", "Integer n", "1", "certain"),
        ("long n", "double n", "1.5f", ""),
        ("int n", "Object o", "boxed", "possible"),
        ("int n", "Object o", "null", ""),
        ("int[] row", "int n", "row", "possible"),
        ("String all[]", "String s", "text", ""),
        ("String... all", "String s", "text", ""),
        ("int... all", "long a, long b", "null", "certain"),
        ("Item... all", "int a, int b", "text, text", "certain"),
        ("Object o", "String s", "open()", "possible"),
        ("Shape s", "Object o", "new Circle()", "possible"),
    ],
)
def test_the_evident_types_of_arguments_rule_overloads_out(wanted, other, arguments, mark):
    text = f"""class A<Item> {{ void put({wanted}) {{}} void put({other}) {{}}
        void f(String text, Integer boxed, int row[]) {{ put({arguments}); }} }} // {mark}"""
    assert_marked({"A.java": text}, "A.java", "A.put")


def test_a_class_may_have_the_name_of_a_final_one():
    files = {
        "Character.java": "class Character {} class Hero extends Character {}",
        "A.java": "class A { void add(Character c) {} void f() { add(new Hero()); } } // certain",
    }
    assert_marked(files, "A.java", "A.add")


@pytest.mark.parametrize(
    ("on_class", "member", "name"),
    [
        ("", "@Builder private Mail(String to) {}", "Mail"),
        ("@Builder", "private Mail(String to) {}", "Mail"),
        ("", "@Builder static Mail make(String to) {}", "make"),
        ("@Builder", "void send() {}", "send"),
    ],
)
def test_a_builder_calls_what_it_is_made_for(on_class, member, name):
    text = f"""import lombok.*; {on_class} class Mail {{ String to; {member} }}
        class U {{ void f() {{ Mail.builder().to("a").build().send(); }} }} // certain"""
    assert_marked({"A.java": text}, "A.java", f"Mail.{name}")


def test_lombok_fills_in_a_builder_that_is_written_by_hand():
    text = """import lombok.*; @Builder class Mail { String to;
        static class MailBuilder { MailBuilder toAll() { return to("*"); } } } // certain
        class U { void f() { val made = Mail.builder().toAll();
            made.to("a"); } } // certain"""
    assert_marked({"A.java": text}, "A.java", "Mail.to")


def test_a_pattern_variable_hides_a_field_only_where_it_is_known_to_match():
    text = """class A { Shape shape; void f(Object o) {
        if (o instanceof Circle shape) { shape.draw(); }
        switch (o) { case Square shape -> shape.draw(); }
        shape.draw(); // certain
        if (!(o instanceof Circle shape)) { return; }
        shape.draw(); } }"""
    assert_marked({"A.java": text}, "A.java", "A.shape")


def test_the_field_of_a_library_type_may_hold_anything():
    text = """class A { Pair<A, A> both; void print() {}
        void a(Pair<A, A> pair) { pair.first.print(); } // possible
        void b() { both.second.print(); } // possible
        void c() { System.out.print(); } }"""
    assert_marked({"A.java": text}, "A.java", "A.print")


def test_a_record_pattern_reads_the_components():
    text = """record Line(Point from, Point to) {} record Point(int x, int y) {}
        class U { void f(Object o) {
            if (o instanceof Point(int a, int b)) {}
            if (o instanceof Line(Point(var a, var b), Point end)) {}
            if (o instanceof Line(Point start, Point end)) {} } }"""
    graph = graph_of({"A.java": text})
    field = graph.unit("A.java").resolver.declarations(definition(graph, "A.java", "Point.y"))[0]
    assert [(use.line, use.certain) for use in incoming(graph, field)] == [(3, True), (4, True)]


def test_a_static_import_of_a_lombok_getter_uses_its_field():
    files = {
        "a/Conf.java": "package a;\nimport lombok.Getter;\npublic class Conf { @Getter static int limit; }",
        "b/Use.java": """\
package b;
import static a.Conf.getLimit; // certain
class Use { int f() { return getLimit(); } } // certain
""",
    }
    assert_marked(files, "a/Conf.java", "Conf.limit")
