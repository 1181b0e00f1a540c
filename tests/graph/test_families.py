"""Uses across the languages of one family."""

import pytest

from tests.graph.marks import assert_marked
from tests.graph.sources import definition, graph_of

JAVA_CART = "package shop;\npublic class Cart {\npublic int total() { return 0; }\n}"
KOTLIN_CART = "package shop\nopen class Cart {\nfun total() = 0\n}\nfun emptyCart() = 1\n"
SCALA_CART = "package shop\nclass Cart {\ndef total() = 0\n}"


def test_kotlin_and_scala_may_call_a_java_method():
    files = {
        "Shop.java": JAVA_CART,
        "Till.java": "package shop;\nclass Till { int pay(Cart cart) { return cart.total(); } } // certain",
        "pay.kt": "fun pay(cart: Cart) = cart.total() // possible",
        "Pay.scala": "def pay(cart: Cart) = cart.total // possible",
        "pay.swift": "func pay() { cart.total() }",
        "pay.py": "cart.total()",
    }
    assert_marked(files, "Shop.java", "Cart.total")


def test_kotlin_may_make_or_extend_a_java_class():
    files = {
        "Shop.java": JAVA_CART,
        "a.kt": "val cart = Cart() // possible\nclass Big : Cart() // possible\n",
    }
    assert_marked(files, "Shop.java", "Cart")


@pytest.mark.parametrize("path", ["Shop.kt", "Shop.scala"])
@pytest.mark.parametrize("header", ["package shop;", "package till; import shop.Cart;", "import shop.*;"])
def test_java_may_use_a_kotlin_or_scala_class(path, header):
    text = KOTLIN_CART if path.endswith(".kt") else SCALA_CART
    till = """
        class Till extends Cart { // {base}
            int pay(Cart cart) { return cart.total(); } // {both}
            Object make() { return new Cart(); } // {base}
            int foreign(Ledger ledger) { return ledger.total(); }
            int own(Till till) { return till.pay(null); }
        }"""
    for name, mark in (("Cart", "{base}"), ("Cart.total", "{method}")):
        marked = till.replace(mark, "possible").replace("{both}", "possible")
        assert_marked({path: text, "Till.java": header + marked}, path, name)


def test_java_may_call_a_kotlin_function_through_the_class_of_its_file():
    files = {
        "cart.kt": KOTLIN_CART,
        "A.java": "package shop;\nclass A { int f() { return CartKt.emptyCart(); } } // possible",
        "B.java": "import static shop.CartKt.emptyCart;\nclass B { int n = emptyCart(); } // possible",
        "C.java": "class C { int f() { return OtherKt.emptyCart(); } }",
    }
    assert_marked(files, "cart.kt", "emptyCart")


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
