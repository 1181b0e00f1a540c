from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import targets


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
