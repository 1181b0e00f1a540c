from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import targets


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
