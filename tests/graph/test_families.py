"""Uses across the languages of one family."""

import pytest

from tests.graph.marks import assert_marked
from tests.graph.sources import definition, graph_of

JAVA_CART = "package shop;\npublic class Cart {\npublic int total() { return 0; }\n}"
KOTLIN_CART = "package shop\nopen class Cart {\nfun total() = 0\n}\nfun emptyCart() = 1\n"
SCALA_CART = "package shop\nclass Cart {\ndef total() = 0\n}"


def test_kotlin_and_scala_call_a_java_method():
    files = {
        "Shop.java": JAVA_CART,
        "Till.java": "package shop;\nclass Till { int pay(Cart cart) { return cart.total(); } } // certain",
        "pay.kt": "import shop.Cart\nfun pay(cart: Cart) = cart.total() // certain\n",
        "Pay.scala": "def pay(cart: Cart) = cart.total // possible",
        "pay.swift": "func pay() { cart.total() }",
        "pay.py": "cart.total()",
    }
    assert_marked(files, "Shop.java", "Cart.total")


def test_kotlin_makes_or_extends_a_java_class():
    files = {
        "Cart.java": "public class Cart {\nCart(int n) {}\nCart() {}\n}",
        "a.kt": "val cart = Cart(1) // certain\nclass Big : Cart(1) // certain\n",
    }
    assert_marked(files, "Cart.java", "Cart")
    assert_marked(files | {"b.kt": "val none = Cart()\n"}, "Cart.java", "Cart.Cart")


@pytest.mark.parametrize(("path", "mark"), [("Shop.kt", "certain"), ("Shop.scala", "possible")])
@pytest.mark.parametrize("header", ["package shop;", "import shop.*;"])
def test_java_uses_a_kotlin_or_scala_class(path, mark, header):
    text = KOTLIN_CART if path.endswith(".kt") else SCALA_CART
    till = """
        class Till extends Cart { // {base}
            int pay(Cart cart) { return cart.total(); } // {both}
            Object make() { return new Cart(); } // {base}
            int foreign(Ledger ledger) { return ledger.total(); }
            int own(Till till) { return till.pay(null); }
        }"""
    for name, place in (("Cart", "{base}"), ("Cart.total", "{method}")):
        marked = till.replace(place, mark).replace("{both}", mark)
        assert_marked({path: text, "Till.java": header + marked}, path, name)


def test_kotlin_may_use_a_scala_class():
    user = "import shop.Cart\nfun pay(cart: Cart) = cart.total() // possible\n"
    assert_marked({"Shop.scala": SCALA_CART, "pay.kt": user}, "Shop.scala", "Cart.total")


@pytest.mark.parametrize(("header", "name"), [("", "CartKt"), ('@file:JvmName("Carts")\n', "Carts")])
def test_java_calls_a_kotlin_function_through_the_class_of_its_file(header, name):
    files = {
        "cart.kt": header + KOTLIN_CART,
        "A.java": f"package shop;\nclass A {{ int f() {{ return {name}.emptyCart(); }} }} // certain",
        "B.java": f"""import static shop.{name}.emptyCart; // certain
            class B {{ int n = emptyCart(); }} // certain""",
        "C.java": "class C { int f() { return OtherKt.emptyCart(); } }",
    }
    assert_marked(files, "cart.kt", "emptyCart")


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("Cart.owner", "cart.getOwner()"),
        ("Cart.owner", 'cart.setOwner("a")'),
        ("Cart.isOpen", "cart.isOpen()"),
        ("Cart.isOpen", "cart.setOpen(true)"),
        ("Cart.id", "cart.key()"),
        ("Cart.pay", "cart.getSelf().payNow()"),
        ("Cart.empty", "Cart.Companion.empty()"),
        ("Till.open", "Till.INSTANCE.open()"),
        ("limit", "CartKt.getLimit()"),
        ("isFree", "CartKt.isFree(cart)"),
    ],
)
def test_java_uses_the_names_that_kotlin_compiles_to(name, use):
    text = """class Cart(var owner: String, var isOpen: Boolean, @get:JvmName("key") val id: Int) {
            val self = this
            @JvmName("payNow") fun pay() {}
            companion object { fun empty() = 1 }
        }
        object Till { fun open() {} }
        val limit = 1
        fun Cart.isFree() = true
        """
    user = f"class A {{ void f(Cart cart) {{ {use}; }} }} // certain"
    assert_marked({"Cart.kt": text, "A.java": user}, "Cart.kt", name)


@pytest.mark.parametrize("accessor", ["getName", "setName", "isOpen", "getURL", "is"])
def test_kotlin_uses_java_accessors_as_properties(accessor):
    text = """class Shop {
        private String name;
        String getName() {} void setName(String name) {} boolean isOpen() {} URL getURL() {} void is() {} }"""
    user = """fun f(shop: Shop) {
            print(shop.name) // {getName}
            shop.name = "a" // {setName}
            shop.apply { name = "b" } // {setName}
            print(shop.isOpen) // {isOpen}
            print(shop.url) // {getURL}
            shop.`is`() // {is}
        }
        """
    files = {
        "Shop.java": text,
        "a.kt": user.replace(f"{{{accessor}}}", "certain"),
        "B.java": "class B { Object f(List<Shop> all) { return all.get(0).name; } }",
    }
    assert_marked(files, "Shop.java", f"Shop.{accessor}")


def test_kotlin_reads_a_field_through_the_getter_that_lombok_makes():
    files = {
        "Shop.java": "@lombok.Data class Shop { private boolean open; }",
        "a.kt": "fun f(shop: Shop) {\nshop.isOpen // certain\nshop.isOpen = true // certain\n}\n",
    }
    assert_marked(files, "Shop.java", "Shop.open")


def test_a_method_is_overridden_across_languages():
    files = {
        "Sink.java": "interface Sink { void put(int n); void put(String s); }",
        "a.kt": """class A : Sink {
            override fun put(n: Int) {} // certain
            override fun put(s: String) {}
        }""",
    }
    assert_marked(files, "Sink.java", "Sink.put")


def test_kotlin_and_scala_may_call_each_other():
    assert_marked(
        {"Shop.kt": KOTLIN_CART, "a.scala": "val n = cart.total // possible"}, "Shop.kt", "Cart.total"
    )


def test_a_kotlin_namesake_leaves_a_certain_java_use_as_it_is():
    files = {
        "Shop.java": JAVA_CART,
        "Till.java": "package shop;\nclass Till { int pay(Cart cart) { return cart.total(); } } // certain",
        "old/Shop.kt": KOTLIN_CART.replace("shop", "old"),
    }
    assert_marked(files, "Shop.java", "Cart.total")
    assert_marked(
        files | {"Till.java": files["Till.java"].removesuffix("certain")}, "old/Shop.kt", "Cart.total"
    )


def test_the_languages_of_a_family_keep_their_own_monikers():
    graph = graph_of({"Shop.java": JAVA_CART, "Shop.kt": KOTLIN_CART, "Shop.scala": SCALA_CART})
    tags = [definition(graph, path, "Cart").moniker[0][1] for path in graph.sources.languages]
    assert tags == ["java", "kotlin", "scala"]


def test_the_javascript_kin_import_from_each_other():
    files = {
        "sums.js": "export function total() {}",
        "pay.ts": 'import { total } from "./sums"; // certain\ntotal(); // certain',
        "Pay.tsx": 'import * as sums from "./sums";\nconst Pay = () => <b>{sums.total()}</b>; // certain',
    }
    assert_marked(files, "sums.js", "total")
