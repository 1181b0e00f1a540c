import pytest

from codetray.languages.registry import language_of
from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, incoming, targets, users

CART_H = """#pragma once
namespace shop {
class Cart {
 public:
  int total() const;
  Cart &self();
  static Cart *current();
  int size;
};
struct Bag { int total(); int size; };
struct Customer { Cart cart; std::unique_ptr<Cart> held; };
template <class T> struct Box { T *operator->(); T value; };
struct Handle { Cart *operator->(); Cart &operator[](int); int total(); };
}"""


def certainty(code, name):
    """Of the use that one line of code makes of a definition in cart.h."""
    graph = graph_of({"cart.h": CART_H, "a.cc": f'#include "cart.h"\nusing namespace shop;\n{code}'})
    uses = incoming(graph, definition(graph, "cart.h", name))
    certain = [use.certain for use in uses if (use.source.unit.path, use.line) == ("a.cc", 3)]
    return "certain" if any(certain) else "possible" if certain else None


def test_definitions():
    text = """namespace shop::detail {
        enum class Size { Small };
        using Lines = std::vector<Line>;
        template <class T> concept Priced = true;
        template <class T> class Cart : Base<T> {
          Cart(); ~Cart() {} operator bool() const; bool operator==(const Cart &) const { return true; }
          friend class Clerk; friend void swap(Cart &, Cart &);
          static const int kMost = 9; int count_ = 0; struct Line { int price; }; };
        template <class T> int Cart<T>::total() const { Lock guard(mutex); return 0; }
        }
        extern "C" { void start(void); }
        TEST(Cart, Empties) {}"""
    assert list(definitions("a.cc", text)) == [
        "enum:Size",
        "enum:Size/enum_constant:Small",
        "type:Lines",
        "interface:Priced",
        "class:Cart",
        "class:Cart/prototype:Cart",
        "class:Cart/method:~Cart",
        "class:Cart/prototype:operator",
        "class:Cart/method:operator==",
        "class:Cart/constant:kMost",
        "class:Cart/field:count_",
        "class:Cart/struct:Line",
        "class:Cart/struct:Line/field:price",
        "class:Cart/method:total",
        "prototype:start",
        "function:TEST",
    ]


def test_targets_as_written():
    assert "imports_symbol external_pkg:std/path:vector" in targets("a.cc", "using std::vector;")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("class Cart {};", "cpp"),
        ("#include <vector>", "cpp"),
        ("struct Cart {\n  virtual int total() const = 0;\n};", "cpp"),
        ("enum class Size { Small };", "cpp"),
        ("std::string name_of(const Cart &cart);", "cpp"),
        ('#ifdef __cplusplus\nextern "C" {\n#endif\nint class;', "c"),
    ],
)
def test_a_header_is_known_by_its_text(text, language):
    assert language_of("a.h", text) == language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("#ifdef OP\nOP(add)\n#endif", "c"),
        ('#include "a.h"\nnamespace shop {}', "cpp"),
        ("<?php\n#define the cart\nclass Cart {}", "php"),
        ('#include "a.h"\n.macro enter\n.endm', "text"),
        ("EXPORTS\n  start", "text"),
    ],
)
def test_a_fragment_is_known_by_its_directives(text, language):
    assert language_of("a.inc", text) == language


def test_a_name_is_found_through_namespaces():
    files = {
        "a.h": """namespace shop { inline namespace v2 { namespace tax { int rate(); } } }
            namespace bank { int rate(); }""",
        "a.cc": """#include "a.h"
            namespace shop::tax { int a = rate(); } // certain
            namespace shop { int b = tax::rate(); } // certain
            namespace bank { int c = rate(); }
            namespace bank { int d = ::shop::tax::rate(); } // certain
            namespace st = shop::tax;
            int e = st::rate(); // certain
            int f() { using namespace shop::tax; return rate(); } // certain
            int g() { using shop::tax::rate; // certain
                return rate(); } // certain
            int h = shop::v2::tax::rate(); // possible
            int i = std::rate();
            namespace { using namespace shop; int j = tax::rate(); } // certain""",
        "again.h": '#include "a.h"\nnamespace api { using shop::tax::rate; } // certain',
        "b.cc": '#include "again.h"\nint k = api::rate(); // certain',
    }
    assert_marked(files, "a.h", "rate")


def test_a_directive_in_a_header_and_a_lookup_by_arguments_lose_no_use():
    files = {
        "a.h": "namespace shop { struct Cart {}; void empty(Cart &); }",
        "all.h": '#include "a.h"\nusing namespace shop;',
        "a.cc": '#include "all.h"\nvoid f(Cart c) { empty(c); } // possible',
        "b.cc": '#include "a.h"\nvoid g(shop::Cart c) { using std::empty; empty(c); } // possible',
        "c.cc": """#include "a.h"
            static void empty(int, int) {}
            void h(shop::Cart c) { empty(c); } // possible""",
    }
    assert_marked(files, "a.h", "empty")


def test_a_nameless_namespace_is_its_files_own():
    files = {
        "a.cc": "namespace { void reset() {} }\nvoid f() { reset(); } // certain",
        "b.cc": "namespace { void reset() {} }\nvoid g() { reset(); }",
    }
    assert_marked(files, "a.cc", "reset")


def test_overloads_are_told_apart_by_the_number_of_arguments():
    files = {
        "a.h": "#include <string>\nvoid add(int, int = 0);\nvoid add(std::string);\nvoid add();",
        "a.cc": """#include "a.h"
            void add(int a, int b) {}
            void f() { add(1, 2); // certain
                add(1); // possible
                add();
                call(&add); } // possible""",
    }
    assert_marked(files, "a.cc", "add")


def test_a_variadic_overload_takes_any_number():
    text = """void log(); template <class... Ts> void log(int, Ts... rest);
        void log(char, char, char, char, ...);
        void f() { log(1, 2, 3); }"""
    graph = graph_of({"a.cc": text})
    unit = graph.unit("a.cc")
    (call,) = unit.references_to("log")
    assert [one.symbol.start for one in graph.linker.link(unit, call)] == [text.index("void log(int")]


def test_a_header_that_looks_like_c_can_have_overloads():
    files = {
        "a.h": "void add(int);\nvoid add();",
        "a.cc": '#include "a.h"\nvoid add(int a) {}\nvoid f() { add(); }\nvoid g() { add(1); } // certain',
    }
    assert_marked(files, "a.cc", "add")


def test_a_method_is_one_with_its_definition_outside_the_class():
    files = {
        "a.h": "namespace shop { struct Cart { int total(Cents tax) const; int twice(); }; }",
        "a.cc": """#include "a.h"
            int shop::Cart::total(long tax) const { return 1; }
            using namespace shop;
            int Cart::twice() { return total(1) // certain
                + this->total(2); } // certain""",
    }
    assert_marked(files, "a.cc", "shop.Cart.total")


@pytest.mark.parametrize(
    "code",
    [
        "int f(const Cart &c) { return c.total(); }",
        "int f(Customer *c) { return c->cart.self().total(); }",
        "int f(Customer c) { return c.held->total(); }",
        "int f(std::optional<Cart> c) { return (*c).total(); }",
        "int f() { auto c = std::make_unique<Cart>(); return c->total(); }",
        "int f() { auto *c = new Cart; return c->total(); }",
        "int f() { return Cart().total(); }",
        "int f() { return Cart{}.total(); }",
        "int f() { return Cart::current()->total(); }",
        "int f(void *p) { return static_cast<Cart *>(p)->total(); }",
        "int f(Handle h) { return h->total(); }",
        "int f(Handle *h) { return (*h)[0].total(); }",
        "using Ptr = std::shared_ptr<Cart>; int f(Ptr c) { return c->total(); }",
        "void f(Cart *c) { emit c->total(); }",
        "struct Big : Cart { void f(int a) { if (a) Q_EMIT total(); } };",
        "Handle *last; int f() { return (*last)->total(); }",
        "int f() { Cart c(1); return c.total(); }",
        "int f() { Cart c(owner); return c.total(); }",
        "void f() { for (const Cart &c : all) c.total(); }",
        "void f() { if (auto *c = Cart::current()) c->total(); }",
        "void f() { try {} catch (Cart &c) { c.total(); } }",
        "auto f = [](Cart c) { return c.total(); };",
        "auto f = [c = Cart()] { return c.total(); };",
        "auto make() -> Cart; int f() { return make().total(); }",
        "int f(Cart c) { return c.Cart::total(); }",
        "int f(Cart c) { return [&c] { return c.total(); }(); }",
        "template <Cart *c> int f() { return c->total(); }",
        "namespace shop::detail { using namespace ::shop; int f(Cart c) { return c.total(); } }",
        "auto member = &Cart::total;",
        "using Trolley = Cart; int f(Trolley t) { return t.total(); }",
        "struct Big : Cart { int f() { return total(); } };",
        "struct Big : Cart { int total() { return Cart::total(); } };",
        "TEST(Cart, Adds) { Cart c; EXPECT_EQ(c.total(), 1); }",
        'TEST_CASE("adds") { Cart c; SECTION("one") { CHECK(c.total()); } }',
    ],
)
def test_a_method_is_found_through_types(code):
    assert (certainty(code, "Cart.total"), certainty(code, "Bag.total")) == ("certain", None)


@pytest.mark.parametrize(
    "code",
    [
        "template <class T> int f(T t) { return t.total(); }",
        "template <class Bag> int f(Bag t) { return t.total(); }",
        "template <class T> struct Big : T { int f() { return this->total(); } };",
        "template <class Bag> int f(typename Bag::Item t) { return t.total(); }",
        "int f(Cart c) { return decltype(c)::total(); }",
        "int f(Box<Cart> b) { return b->total(); }",
        "int f(Box<Cart> b) { return b.value.total(); }",
        "int f(std::vector<Cart> all) { return all[0].total(); }",
        "int f(std::vector<Cart> all) { return all.front().total(); }",
        "int f(std::vector<Cart>::iterator it) { return it->total(); }",
        "int f(std::pair<int, Cart> p) { return p.second.total(); }",
        "int f(std::unique_ptr<Cart> c) { return c.get()->total(); }",
        "int f(QPointer<Cart> c) { return c->total(); }",
        "void f() { for (auto &[name, c] : all) c.total(); }",
        "#define TOTAL(c) (c).total()",
    ],
)
def test_a_method_of_an_unknown_type_is_possible(code):
    assert certainty(code, "Cart.total") == "possible"


@pytest.mark.parametrize(
    "code",
    [
        "std::map<int, std::vector<shop::Cart *>> all;",
        "struct Big final : public virtual Cart {};",
        "struct Clerk { friend class Cart; };",
        "template <class T = Cart> struct Holder;",
        "template <> struct std::hash<Cart> {};",
        "template class Box<Cart>;",
        "int f() noexcept(sizeof(Cart) > 1);",
        "static_assert(std::is_class_v<Cart>);",
        "void f() { throw Cart(); }",
        "void f() { auto g = []() -> Cart { return {}; }; }",
        "void f() { CONST_INIT static Cart cart; }",
        "Q_DECLARE_METATYPE(Cart)",
        "struct Fake { MOCK_METHOD(Cart, make, (int), (override)); };",
    ],
)
def test_a_class_is_used_wherever_a_type_can_stand(code):
    assert certainty(code, "Cart") == "certain"


@pytest.mark.parametrize("code", ["h->total()", "(*h).total()", "all[0].total()", "first()->total()"])
def test_a_pointer_runs_no_operator_of_its_class(code):
    code = f"Handle all[2], *first(); int f(Handle *h) {{ return {code}; }}"
    assert (certainty(code, "Handle.total"), certainty(code, "Cart.total")) == ("certain", None)


def test_a_smart_pointer_has_methods_of_its_own():
    text = """struct Cart { void reset(); }; using Ptr = std::unique_ptr<Cart>;
        void f(Ptr c) { c.reset(); } // possible
        void g(Ptr c) { c->reset(); } // certain
        struct Customer { Cart own; Ptr shared; };
        void h(Customer c) { c.own.reset(); // certain
            c.shared.reset(); } // possible"""
    assert_marked({"a.cc": text}, "a.cc", "Cart.reset")


def test_a_field_and_a_subclass_may_run_a_constructor():
    text = """struct Cart { Cart() {} };
        struct Big : Cart {}; // possible
        struct Customer { Cart cart; // possible
            Cart *last; std::unique_ptr<Cart> next; };"""
    assert_marked({"a.cc": text}, "a.cc", "Cart.Cart")


def test_a_constructor_is_run_by_every_way_to_make_an_object():
    text = """struct Cart { Cart(int size) {} Cart(int, int) {} };
        struct Big : Cart { // possible
            Big() : Cart(1) {} }; // certain
        Cart global(1); // certain
        void f(int size) { Cart a(1); // certain
            Cart b{1}; // certain
            Cart c(size); // certain
            new Cart(1); // certain
            use(Cart(1)); // certain
            std::make_shared<Cart>(1); // certain
            Cart d(1, 2); Cart *e; }"""
    assert_marked({"a.cc": text}, "a.cc", "Cart.Cart")


def test_a_field_is_written_by_an_initializer():
    text = """struct Cart { int size;
        Cart(int size) : size(1) { // certain
            use(size); }
        int get(); };
        int Cart::get() { return size; } // certain
        Cart c = { .size = 1 }; // certain
        Cart d{ .size = 1 }; // certain"""
    assert_marked({"a.cc": text}, "a.cc", "Cart.size")


def test_a_virtual_call_may_run_an_override():
    text = """struct Shape { virtual int area() const = 0; int name(); };
        struct Square : Shape { int area() const override { return 1; } int name(); };
        int f(Shape &s) { return s.area() + s.name(); } // possible
        int g(Square &s) { return s.area(); } // certain"""
    assert_marked({"a.cc": text}, "a.cc", "Square.area")
    graph = graph_of({"a.cc": text})
    assert users(graph, "a.cc", "Shape.area") == ["a.cc:2", "a.cc:3"]
    assert users(graph, "a.cc", "Square.name", certain=False) == []


def test_using_keeps_a_bases_overloads_in_reach():
    text = """struct Base { void add(int); };
        struct Cart : Base { using Base::add; // certain
            void add(); };
        void f(Cart c) { c.add(1); // certain
            c.add(); }"""
    assert_marked({"a.cc": text}, "a.cc", "Base.add")


def test_enums_scoped_and_plain():
    text = """struct Cart { enum State { Open }; }; enum class Door { Open };
        auto a = Cart::Open; // certain
        auto b = Cart::State::Open; // certain
        auto c = Door::Open;
        Array<int, Cart::Open> d; // certain"""
    assert_marked({"a.cc": text}, "a.cc", "Cart.State.Open")


def test_a_template_is_one_with_its_specializations():
    text = """template <class T> struct Traits { static int size(); };
        template <> struct Traits<int> { static int width(); };
        int a = Traits<int>::width(); // certain
        template <class T> int b = Traits<T>::template width<1>(); // certain"""
    assert_marked({"a.cc": text}, "a.cc", "Traits.width")


def test_a_friend_that_is_defined_in_a_class_is_no_member():
    text = """struct Cart { friend void swap(Cart &, Cart &) {} };
        void f(Cart a) { swap(a, a); } // possible"""
    assert_marked({"a.cc": text}, "a.cc", "Cart.swap")


def test_a_test_may_use_its_fixtures_members():
    text = """class CartTest : public testing::Test { protected: void fill() {} };
        TEST_F(CartTest, Adds) { fill(); } // possible"""
    assert_marked({"a.cc": text}, "a.cc", "CartTest.fill")
    assert users(graph_of({"a.cc": text}), "a.cc", "CartTest") == ["a.cc:2"]


def test_a_slot_that_a_macro_names_is_possible():
    text = """class Window : public QObject { Q_OBJECT
        public slots: void refresh() {} };
        void f(Window *w) { connect(t, SIGNAL(timeout()), w, SLOT(refresh())); } // possible"""
    assert_marked({"a.cc": text}, "a.cc", "Window.refresh")


def test_c_and_cpp_use_each_other():
    files = {
        "api.h": '#ifdef __cplusplus\nextern "C" {\n#endif\nint start(void);\n#ifdef __cplusplus\n}\n#endif',
        "api.cc": '#include "api.h"\nextern "C" int start() { return 0; }',
        "a.c": '#include "api.h"\nint f(void) { return start(); } // certain',
        "b.cc": 'extern "C" {\n#include "api.h"\n}\nint g() { return ::start(); } // certain',
    }
    assert_marked(files, "api.cc", "start")
