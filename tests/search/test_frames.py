"""Stack traces, in the form that each runtime prints them."""

from textwrap import indent

import pytest

from codetray.search.query.frames import read_trace
from codetray.search.query.report import BugReport

TRACES = {
    "python": (
        "Traceback (most recent call last):\n"
        '  File "C:\\Users\\Jo Doe\\shop\\cli.py", line 9, in <module>\n    main()\n'
        '  File "/srv/shop/cart.py", line 31, in add\n    check(item)\nKeyError: 3',
        [("/srv/shop/cart.py", 31, "", "add"), ("C:/Users/Jo Doe/shop/cli.py", 9, "", "")],
    ),
    "pytest": (
        "tests/test_cart.py:8: in test_add\n    cart.add(3)\nshop/cart.py:31: in add\n    check(item)",
        [("shop/cart.py", 31, "", "add"), ("tests/test_cart.py", 8, "", "test_add")],
    ),
    "ipython": (
        "~/shop/cli.py in main(args)\n----> 4 cart.add(3)\nFile ~/shop/cart.py:31, in Cart.add(self, item)",
        [("~/shop/cart.py", 31, "Cart", "add"), ("~/shop/cli.py", 0, "", "main")],
    ),
    "node": (
        "TypeError: x is undefined\n    at Cart.add [as put] (/app/src/cart.js:31:7)\n"
        "    at new Cart (C:\\app\\cart.js:4:1)\n    at async main (file:///app/cli.mjs:9:3)\n"
        "    at /app/src/index.js:2:10",
        [
            ("/app/src/cart.js", 31, "Cart", "add"),
            ("C:/app/cart.js", 4, "", "Cart"),
            ("file:///app/cli.mjs", 9, "", "main"),
            ("/app/src/index.js", 2, "", ""),
        ],
    ),
    "firefox": (
        "add@http://localhost:3000/src/cart.js:31:7",
        [("http://localhost:3000/src/cart.js", 31, "", "add")],
    ),
    "jvm": (
        "java.lang.IllegalStateException: full\n\tat com.shop.Cart$Line.add(Cart.java:31)\n"
        "\tat com.shop.Cart.lambda$fill$0(Cart.java:20) ~[shop.jar:1.0]\n"
        "\tat app//com.shop.Cart.<init>(Cart.java:8)\n"
        "\tat com.shop.CliKt.run$default(Cli.kt:4)\n\tat com.shop.Till.ring(Unknown Source)",
        [
            ("com/shop/Cart.java", 31, "Line", "add"),
            ("com/shop/Cart.java", 20, "Cart", "fill"),
            ("com/shop/Cart.java", 8, "Cart", "Cart"),
            ("com/shop/Cli.kt", 4, "CliKt", "run"),
            ("", 0, "Till", "ring"),
        ],
    ),
    "jvm, with a cause": (
        "ShopException: no sale\n\tat shop.Till.ring(Till.java:5)\n"
        "Caused by: java.io.IOException: jam\n\tat shop.Printer.feed(Printer.java:9)\n\t... 1 more",
        [("shop/Printer.java", 9, "Printer", "feed"), ("shop/Till.java", 5, "Till", "ring")],
    ),
    "go": (
        "panic: full\n\ngoroutine 1 [running]:\n"
        "example.com/shop/cart.(*Cart).Add(0xc000010000, {0x4b, 0x3})\n"
        "\t/src/shop/cart/cart.go:31 +0x1d\nmain.Fill[...].func1()\n\t/src/shop/main.go:9 +0x25\n"
        "created by main.main in goroutine 1\n\t/src/shop/main.go:4 +0x7",
        [
            ("/src/shop/cart/cart.go", 31, "Cart", "Add"),
            ("/src/shop/main.go", 9, "main", "Fill"),
            ("/src/shop/main.go", 4, "main", "main"),
        ],
    ),
    "rust": (
        "thread 'main' panicked at src/cart.rs:31:9:\nfull\nstack backtrace:\n"
        "   2: shop::cart::Cart<T>::add::{{closure}}\n             at ./src/cart.rs:31:9\n"
        "   3:     0x55d0c3 - <shop::till::Till as core::ops::Drop>::drop::h0123456789abcdef\n"
        "   4: shop::main",
        [
            ("src/cart.rs", 31, "", ""),
            ("./src/cart.rs", 31, "Cart", "add"),
            ("", 0, "Till", "drop"),
            ("", 0, "shop", "main"),
        ],
    ),
    ".net": (
        "System.InvalidOperationException: full\n"
        "   at Shop.Cart`1.Add[T](Int32 item) in C:\\src\\Shop\\Cart.cs:line 31\n"
        "   at Shop.Till.<RingAsync>d__5.MoveNext()\n"
        "   at Shop.Till..ctor(String name) in /src/Till.cs:line 4",
        [
            ("C:/src/Shop/Cart.cs", 31, "Cart", "Add"),
            ("", 0, "Till", "RingAsync"),
            ("/src/Till.cs", 4, "Till", "Till"),
        ],
    ),
    "ruby": (
        "/app/lib/cart.rb:31:in 'Shop::Cart#add!': full (RuntimeError)\n"
        "\tfrom /app/lib/till.rb:9:in `block (2 levels) in ring'\n\tfrom bin/shop.rb:2:in `<main>'",
        [
            ("/app/lib/cart.rb", 31, "Cart", "add!"),
            ("/app/lib/till.rb", 9, "", "ring"),
            ("bin/shop.rb", 2, "", ""),
        ],
    ),
    "php": (
        "PHP Fatal error:  Uncaught Exception: full in /app/src/Cart.php:31\nStack trace:\n"
        "#0 /app/src/Till.php(9): Shop\\Cart->add(3)\n#1 [internal function]: Shop\\Till::ring()\n#2 {main}",
        [("/app/src/Cart.php", 31, "Cart", "add"), ("/app/src/Till.php", 9, "Till", "ring")],
    ),
    ".net, in a lambda": (
        "   at Shop.Cart.<>c__DisplayClass1_0.<Total>b__0(Line x)",
        [("", 0, "Cart", "Total")],
    ),
    "a link to a line": (
        "See https://example.com/shop/blob/main/lib/cart.ex#L31 for that.",
        [("//example.com/shop/blob/main/lib/cart.ex", 31, "", "")],
    ),
}


@pytest.mark.parametrize("runtime", TRACES)
def test_frames_come_with_the_innermost_first(runtime):
    text, frames = TRACES[runtime]
    assert read_trace(text)[0] == frames


@pytest.mark.parametrize("margin", ["    ", "> ", "> > "])
@pytest.mark.parametrize("runtime", TRACES)
def test_a_trace_may_be_indented_or_quoted(runtime, margin):
    text, frames = TRACES[runtime]
    assert list(BugReport.of(indent(text, margin)).frames) == frames


@pytest.mark.parametrize(
    "text",
    [
        "It stops at noon (or so) on localhost:8080, and at 10.0.0.1:80 too.",
        "Version 1.2:3 of https://example.com:8443/shop is down.",
        "The server at db.example.com:5432 refuses us.",
        "1: open the cart\n2: look at cart.total() and wait",
    ],
)
def test_prose_has_no_frames(text):
    assert read_trace(text) == ([], text)
