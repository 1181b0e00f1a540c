import pytest

from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import definition, graph_of, targets, users


def test_definitions():
    text = """namespace A.B { class Cart {
        int n; public int Total { get; } protected Cart(int n, params string[] rest) {} } }"""
    assert module("Shop/Cart.cs") == "lang:cs/package:Shop/module:Cart"
    assert definitions("Cart.cs", text) == {
        "class:Cart": "package",
        "class:Cart/field:n": "private",
        "class:Cart/property:Total": "public",
        "class:Cart/constructor:Cart(n:int,...)": "protected",
    }


def test_targets_as_written():
    assert set(targets("A.cs", "using System; using Foo.Bar; [Obsolete] class A {}")) == {
        "imports_module sdk:cs/path:System",
        "imports_module external_pkg:Foo/path:Bar",
        "annotates lang:cs/module:A/class:Obsolete",
    }


def test_a_method_is_found_through_namespaces():
    files = {
        "Util.cs": "namespace A.B; class Util { static void Go() {} }",
        "Inner.cs": "namespace A.B.C { class X { void F() { Util.Go(); } } } // certain",
        "Using.cs": "using A.B; class Y { void F() { Util.Go(); } } // certain",
        "Alias.cs": "using U = A.B.Util; class Z { void F() { U.Go(); } } // certain",
        "Static.cs": "using static A.B.Util; class V { void F() { Go(); } } // certain",
        "Foreign.cs": "using Other; class W { void F() { Util.Go(); } }",
    }
    assert_marked(files, "Util.cs", "Util.Go")


def test_a_method_is_found_through_types_and_partial_classes():
    files = {
        "Usings.cs": "global using N;",
        "Cart.cs": "namespace N; partial class Cart { void Save() {} }",
        "More.cs": "namespace N; partial class Cart { void F() { Save(); } } // certain",
        "Shop.cs": """class Shop : Cart {
            Cart Cart { get; }
            void A() { Cart?.Save(); } // certain
            void B() { base.Save(); } // certain
            void C(object o) { if (o is Cart it) it.Save(); } // certain
            void D(Stream Cart) { Cart.Save(); }
            void E() { Run(it => it.Save()); } // possible
            }""",
    }
    assert_marked(files, "Cart.cs", "Cart.Save")


def test_an_extension_method_may_be_called_on_a_foreign_type():
    text = """static class E { static void Shout(this string s) {} }
        class A { void F(string s) { s.Shout(); } } // possible"""
    assert_marked({"A.cs": text}, "A.cs", "E.Shout")


def test_an_attribute_is_not_its_namesake():
    text = """class Route {} class RouteAttribute {}
        [Route] class A {} // certain"""
    assert_marked({"A.cs": text}, "A.cs", "RouteAttribute")


def test_an_overload_is_no_override():
    text = """class A<T> { virtual void Put(int n, T item) {} }
        class B : A<string> { override void Put(int count, string item) {} } // certain
        class C : A<string> { void Put(bool b, string item) {} }"""
    assert_marked({"A.cs": text}, "A.cs", "A.Put")


def test_an_alias_and_a_static_using_are_uses_of_the_type():
    files = {
        "Time.cs": "namespace A.Time; class Clock { class Tick {} }",
        "Alias.cs": """using Watch = A.Time.Clock; // certain
            class X { Watch w; } // certain""",
        "Usings.cs": "global using Timer = A.Time.Clock; // certain",
        "Global.cs": "class Y { Timer t; } // certain",
        "Static.cs": "using static A.Time.Clock; // certain",
        "Relative.cs": "namespace A { using Time; class Z { Clock.Tick t; } } // certain",
    }
    assert_marked(files, "Time.cs", "Clock")


def test_a_project_has_global_usings_of_its_own():
    files = {
        "Sales/Sales.csproj": '<Project><ItemGroup><Using Include="Sales.Model" /></ItemGroup></Project>',
        "Sales/Model.cs": "namespace Sales.Model; class Order {}",
        "Sales/Till.cs": "class Till { Order o; } // certain",
        "Depot/Depot.csproj": "<Project />",
        "Depot/Usings.cs": "global using Depot.Model;",
        "Depot/Order.cs": "namespace Depot.Model; class Order {}",
        "Depot/Van.cs": "class Van { Order o; }",
    }
    assert_marked(files, "Sales/Model.cs", "Order")


def test_a_property_is_set_and_matched_by_its_name():
    text = """record Pin(int Depth, Pin Next);
        class Other { int Depth; }
        class A {
            int Depth;
            object B() => new Pin(Depth: 1, Next: null); // certain
            object C(Pin p) => p with { Depth = 2 }; // certain
            object D() { Pin p = new(0, null) { Depth = 3 }; } // certain
            bool E(object o) => o is Pin { Next.Depth: > 1 }; // certain
            bool F(Pin p) => p is { Next: { Depth: 1 } }; // certain
            string G() => nameof(Pin.Depth); // certain
            object H() => new { Depth = 1 };
            object I() => new Other { Depth = 1 };
            void J() => Run(Depth: 1);
        }"""
    assert_marked({"A.cs": text}, "A.cs", "Pin.Depth")


def test_a_constant_is_used_in_patterns_defaults_and_sizes():
    text = """class Limits { const int Most = 9; }
        class A {
            bool B(int n) => n is Limits.Most; // certain
            void C(int n = Limits.Most) {} // certain
            void D([Range(Limits.Most)] int n) {} // certain
            int[] e = new int[Limits.Most]; // certain
            void F(int n) { switch (n) { case 1: goto case Limits.Most; } } // certain
        }
        class G() : Sized(Limits.Most); // certain"""
    assert_marked({"A.cs": text}, "A.cs", "Limits.Most")


def test_an_attribute_runs_a_constructor_and_sets_properties():
    files = {
        "A.cs": """class RetryAttribute : Attribute { RetryAttribute(int n) {} RetryAttribute() {} int Wait; }
            [Retry(3)] class A {}
            [Retry(Wait = 1)] class B {}
            class Slow : Attribute {} class Fact {}
            [Slow, Fact] class C {}"""
    }
    graph = graph_of(files)
    assert users(graph, "A.cs", "RetryAttribute.RetryAttribute") == ["A.cs:2"]
    assert users(graph, "A.cs", "RetryAttribute.Wait") == ["A.cs:3"]
    assert users(graph, "A.cs", "Slow") == ["A.cs:5"]
    assert users(graph, "A.cs", "Fact") == []


def test_a_local_hides_a_member_only_within_its_block():
    text = """class A {
        void Step() {}
        void F(object o) {
            { void Step() {} Step(); }
            while (o is Action Step) Step();
            switch (o) { case Action Step: Step(); break;
                default: Step(); break; } // certain
            Step: Run(1);
            Run(Step); // certain
        } }"""
    assert_marked({"A.cs": text}, "A.cs", "A.Step")


def test_a_property_may_be_named_after_its_type():
    text = """class Shade { static Shade Dark; void Mix() {} }
        class A { Shade Shade { get; }
            object B() => Shade.Dark;
            void C() => Shade.Mix(); // certain
        }"""
    assert_marked({"A.cs": text}, "A.cs", "A.Shade")


def test_types_differ_by_their_number_of_type_parameters():
    files = {
        "Plain.cs": "namespace N; class Reply { static void Ok() {} }",
        "ReplyOfT.cs": """namespace N;
            class Reply<T> : Reply { // certain
                static void Ok() => Reply.Ok(); // certain
                Reply<int> a = new();
                object b = typeof(Reply<>);
                object c = Reply<int>.Ok;
            }""",
    }
    assert_marked(files, "Plain.cs", "Reply")


def test_what_a_generic_library_type_holds_may_be_ours():
    text = """class Settings { int Port; }
        class A {
            IOptions<Settings> options; Request request;
            int B() => options.Value.Port; // possible
            int C(Lazy<Settings> s) => s.Value.Port; // possible
            int D() => options.Port + request.Url.Port;
        }"""
    assert_marked({"A.cs": text}, "A.cs", "Settings.Port")


def test_an_extension_of_an_own_type_is_certain():
    files = {
        "E.cs": "namespace N; static class E { static void Wrap(this IGift g, int bows) {} }",
        "A.cs": """using N; interface IGift {} class Toy : IGift { void Wrap() {} }
            class A {
                void B(Toy t) => t.Wrap(2); // certain
                void C(Toy t) => E.Wrap(t, 2); // certain
                void D(Toy t) => t.Wrap();
            }""",
    }
    assert_marked(files, "E.cs", "E.Wrap")


def test_a_member_of_an_extension_block_may_be_read_on_a_foreign_type():
    text = """static class E { extension(string s) { bool IsLoud => true; } }
        class A { bool F(string s) => s.IsLoud; } // possible"""
    assert_marked({"A.cs": text}, "A.cs", "E.IsLoud")


def test_hiding_is_no_override():
    text = """class A { void Draw() {} }
        class B : A { new void Draw() {} void F() => Draw(); }"""
    assert_marked({"A.cs": text}, "A.cs", "A.Draw")


def test_the_parts_of_a_partial_class_are_one_thing():
    graph = graph_of({"Form.Designer.cs": "partial class Form {}", "Form.cs": "partial class Form {}"})
    part = definition(graph, "Form.Designer.cs", "Form")
    assert [one.unit.path for one in part.unit.resolver.declarations(part)] == ["Form.cs", "Form.Designer.cs"]


@pytest.mark.parametrize(
    ("header", "use"),
    [
        ("Add(int n)", "var made = new Bag { 1, 2 };"),
        ("Add(int key, int n)", "Bag made = new() { { 1, 2 } };"),
        ("Deconstruct(out int a, out int b)", "var (a, b) = bag;"),
        ("Deconstruct(out int a, out int b)", "if (bag is Bag(var a, > 2) found) {}"),
        ("GetEnumerator()", "foreach (var one in bag) {}"),
        ("Dispose()", "using var made = new Bag();"),
        ("DisposeAsync()", "await using (Bag made = Open()) {}"),
    ],
)
def test_the_compiler_calls_a_method_that_is_not_spelled(header, use):
    text = f"""class Bag {{ public void {header} {{}} }}
        class A {{ async void F(Bag bag) {{
            {use} // certain
            foreach (var other in Unknown()) {{}} }} }}"""
    assert_marked({"A.cs": text}, "A.cs", f"Bag.{header.partition('(')[0]}")


def test_a_property_is_overridden():
    text = """abstract class Base { public abstract int Size { get; } }
        class A : Base { public override int Size => 1; } // certain
        class B : A { public new int Size => 2; }"""
    assert_marked({"A.cs": text}, "A.cs", "Base.Size")


def test_a_constructor_that_calls_another_of_its_class_uses_it():
    text = """class Box<T> {
        Box(int size) {}
        Box() : this(1) {} // certain
    }"""
    assert_marked({"Box.cs": text}, "Box.cs", "Box.Box")
