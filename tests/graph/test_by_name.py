import pytest

from codetray.graph.units import Definition
from codetray.parsing.chunker import cut
from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, incoming, users

# By extension: a definition of `go`, its qualified name, and a call of it in `f`.
SAMPLES = {
    "sh": ("go() { :; }", "go", "f() { go 1; }"),
    "ex": ("defmodule A do\n@spec go(t) :: t\ndef go(x), do: x\nend", "A.go", "def f(x), do: x |> A.go()"),
    "lua": ("function M.go() end", "M.go", "function f() m:go() end"),
    "rb": ("class A\ndef go; end\ndef g(go) = go\nend", "A.go", "def f; go; end"),
    "scala": ("class A { def go = 1 }", "A.go", "def f = a.go"),
    "swift": ("extension A { func go() {} }", "A.go", "func f() { a.go() }"),
}


@pytest.mark.parametrize("extension", SAMPLES)
def test_a_call_is_a_possible_use(extension):
    defining, name, calling = SAMPLES[extension]
    graph = graph_of({f"a.{extension}": defining, f"b.{extension}": calling})
    assert users(graph, f"a.{extension}", name, certain=False) == [f"b.{extension}:1"]
    assert users(graph, f"a.{extension}", name) == []
    unit = graph.unit(f"b.{extension}")
    assert unit.symbols[unit.references_to("go")[0].source].name == "f"


def test_languages_of_different_families_share_no_names():
    graph = graph_of({"a.rb": "def go; end", "b.rb": "go", "c.lua": "go()"})
    assert users(graph, "a.rb", "go", certain=False) == ["b.rb:1"]


def test_a_script_calls_its_own_function():
    files = {"a.sh": "go() { :; }\nf() { go; } # certain", "b.sh": "go() { :; }\nf() { go; }"}
    assert_marked(files, "a.sh", "go")


def test_a_base_type_is_a_possible_use():
    assert_marked({"a.rb": "class A; end\nclass B < N::A; end # possible"}, "a.rb", "A")


def test_an_extension_does_not_define_its_type():
    assert list(definitions("a.swift", "extension A { func go() {} }")) == ["class:A/method:go"]


def test_a_definition_has_its_span():
    symbol = definition(graph_of({"a.sh": "echo a\ngo() { :; }\n"}), "a.sh", "go").symbol
    assert (symbol.start, symbol.end) == (7, 18)


def test_a_definition_from_the_query_for_uses_cuts_no_chunk():
    filters = "    where(1)\n" * 9
    body = "".join(f"  scope :by_{number}, -> {{\n{filters}  }}\n" for number in range(20))
    defining, plain = (f"class A\n{body.replace('scope', word)}end\n" for word in ("scope", "other"))
    assert len(definitions("a.rb", defining)) == 21
    assert cut(defining, "ruby").chunks[1].end_line == cut(plain, "ruby").chunks[1].end_line


@pytest.mark.parametrize(
    ("importer", "text", "path", "confidence"),
    [
        ("test/a.rb", "require 'shop/cart'", "lib/shop/cart.rb", "certain"),
        ("lib/shop.rb", "autoload :Cart, 'shop/cart'", "lib/shop/cart.rb", "certain"),
        ("Rakefile", "require_relative 'tasks/cart'", "tasks/cart.rb", "certain"),
        ("test/a.rb", "require File.expand_path('../b/cart', __dir__)", "b/cart.rb", "certain"),
        ("a.rb", "require 'cart'", "vendor/cart.rb", "possible"),
        ("lib/shop/a.rb", "require 'json'", "lib/shop/json.rb", None),
        ("a.rb", "require_relative 'cart'", "lib/cart.rb", None),
        ("a.lua", "require 'shop.cart'", "lua/shop/cart.lua", "certain"),
        ("a.lua", "local ok = pcall(require, 'shop')", "lua/shop/init.lua", "certain"),
        ("game/a.lua", "local cart = require('cart')", "game/cart.lua", "certain"),
        ("lua/shop/a.lua", "require 'ffi'", "lua/shop/ffi.lua", None),
        ("bin/a.sh", 'source "$ROOT/lib/cart.sh"', "lib/cart.sh", "certain"),
        ("bin/a.sh", '. "$(dirname "$0")"/cart.sh', "bin/cart.sh", "certain"),
        ("bin/a.sh", ". $HOME/cart.sh", "lib/cart.sh", "possible"),
        ("test/a.bats", "load cart", "test/cart.bash", "certain"),
        ("test/a.exs", 'Code.require_file("../b/cart.exs", __DIR__)', "b/cart.exs", "certain"),
    ],
)
def test_an_import_finds_its_file(importer, text, path, confidence):
    graph = graph_of({importer: text, path: ""})
    uses = incoming(graph, Definition(graph.unit(path)))
    assert ["certain" if use.certain else "possible" for use in uses] == [confidence] * bool(confidence)


@pytest.mark.parametrize(
    ("files", "name", "expected"),
    [
        ({"b.rb": "module Shop; end", "shop.rb": "module Shop; end"}, "Shop", "shop.rb b.rb"),
        (
            {"a.rb": "class A::B; end", "b.rb": "module A; class B; end; end", "c.rb": "class B; end"},
            "A.B",
            "b.rb a.rb",
        ),
        ({"a.ex": "defmodule A do\ndef f(1), do: 1\ndef f(_), do: 2\nend"}, "A.f", "a.ex a.ex"),
        (
            {"a.swift": "class A { func f() {} }", "b.swift": "extension A { func f(x: X) {} }"},
            "A.f",
            "a.swift b.swift",
        ),
        ({"a.swift": "class A { func f() {} }", "b.swift": "class A { func f() {} }"}, "A.f", "a.swift"),
        ({"a.lua": "function M.f() end", "b.lua": "function M.f() end"}, "M.f", "a.lua"),
    ],
)
def test_what_is_declared_several_times_is_one_thing(files, name, expected):
    one = definition(graph_of(files), next(iter(files)), name)
    assert [twin.unit.path for twin in one.unit.resolver.declarations(one)] == expected.split()
