from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import targets


def test_definitions():
    text = """package shop
        func (c *Cart) Add(a, b int, rest ...string) {}
        type Cart struct { Base; n int }
        type Saver interface { Save(string) error }
        const Max = 1
        """
    assert module("a/shop/cart.go") == "lang:go/package:a/package:shop/module:cart"
    assert definitions("cart.go", text) == {
        "struct:Cart": "public",
        "struct:Cart/field:n": "module",
        "struct:Cart/method:Add(a:int,b:int,...)": "public",
        "interface:Saver": "public",
        "interface:Saver/method:Save(string)": "public",
        "const:Max": "public",
    }


def test_targets_as_written():
    assert set(targets("a.go", 'package a\nimport ("net/http"; "a.org/b/c")\nfunc f() { c.Open() }\n')) == {
        "imports_module sdk:go/path:net/path:http",
        "imports_module external_pkg:a.org/path:b/path:c",
        "calls external_pkg:a.org/path:b/path:c/func:Open",
    }


def test_a_function_is_found_through_module_paths():
    files = {
        "go.mod": "module a.org/shop/v2",
        "store/open.go": "package store\nfunc Open() {}\n",
        "store/more.go": "package store\nfunc f() { Open() } // certain\n",
        "main.go": """package main
            import ("a.org/shop/v2/store"; db "a.org/shop/v2/store"; other "b.org/store")
            func a() { store := store.Open() } // certain
            func b() { db.Open() } // certain
            func c() { other.Open() }
            func d(store Thing) { store.Open() }
            """,
    }
    assert_marked(files, "store/open.go", "Open")


def test_a_method_is_found_through_types_and_embedding():
    files = {
        "save.go": "package a\nfunc (b *Base) Save() {}\n",
        "a.go": """package a
            type Base struct {}
            type Cart struct { *Base }
            type Other struct {}
            type Saver interface { Save() }
            func (o Other) Save() {}
            func New() (*Cart, error) {}
            func a() { c, err := New(); c.Save() } // certain
            func (c Cart) b() { c.Base.Save() } // certain
            func c() { o := &Other{}; o.Save() }
            func d(s Saver) { s.Save() } // possible
            """,
    }
    assert_marked(files, "save.go", "Base.Save")
