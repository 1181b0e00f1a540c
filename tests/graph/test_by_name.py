import pytest

from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, users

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
    assert unit.symbols[unit.facts.references[-1].source].name == "f"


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
