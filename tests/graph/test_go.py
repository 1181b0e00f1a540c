from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import graph_of, targets, users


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


def test_a_library_receiver_reaches_only_what_could_stand_behind_it():
    text = """package a
        import ("io"; "net/http"; "os"; "b.org/queue")
        type Spool struct { file *os.File }
        type Log struct { *os.File }
        func (s *Spool) Close() error { return s.file.Close() }
        func a(l Log) { l.Close() }
        func b() { f, _ := os.Open("x"); f.Close() }
        func c(w io.Writer, q *queue.Client) { q.Close() }
        func d(r io.ReadCloser) { r.Close() } // possible
        func e(q queue.Consumer) { q.Close() } // possible
        func f() { r, _ := http.Get("x"); r.Body.Close() } // possible
        """
    assert_marked({"go.mod": "module a.org/a", "a.go": text}, "a.go", "Spool.Close")


def test_a_local_hides_a_name_only_within_its_block():
    text = """package a
        var limit = 3
        func f(x any) {
            if limit := 1; x != nil {
                print(limit)
            }
            print(limit) // certain
            switch limit := x.(type) { case int: print(limit) }
            for limit := range 4 { print(limit) }
            limit := limit + 1 // certain
            print(limit)
        }"""
    assert_marked({"a.go": text}, "a.go", "limit")


KEYS = """package a
    const size = 1
    type Box struct { size int }
    type Sizes map[int]string
    var a = Box{size: 2}
    var b = []*Box{{size: 2}}
    var c = map[int]Box{size: {}}
    var d = Sizes{size: "s"}
    var e = struct{ size int }{size: 2}
    """


def test_a_key_is_a_field_in_a_struct_and_a_value_in_a_map():
    graph = graph_of({"a.go": KEYS})
    assert users(graph, "a.go", "Box.size") == ["a.go:5", "a.go:6"]
    assert users(graph, "a.go", "size") == ["a.go:7", "a.go:8"]


def test_a_method_is_used_as_a_value():
    text = """package a
        type Bell struct{}
        func (b *Bell) Ring() {}
        func f(b *Bell) { later(b.Ring) } // certain
        var ring = (*Bell).Ring // certain
        """
    assert_marked({"a.go": text}, "a.go", "Bell.Ring")


def test_a_function_for_each_system_is_one_thing():
    files = {
        "lock_unix.go": "package a\nfunc lock() {}\n",
        "lock_windows.go": "package a\nfunc lock() {}\n",
        "a.go": "package a\nfunc f() { lock() } // certain\n",
    }
    assert_marked(files, "lock_unix.go", "lock")
