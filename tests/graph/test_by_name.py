import pytest

from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, users

# By extension: a definition of `go`, its qualified name, and a call of it in `f`.
SAMPLES = {
    "sh": ("go() { :; }", "go", "f() { go 1; }"),
    "c": ("void go() {}", "go", "void f() { go(); }"),
    "cpp": ("void A::go() {}", "A.go", "void f() { n::A::go<int>(); }"),
    "ex": ("defmodule A do\n@spec go(t) :: t\ndef go(x), do: x\nend", "A.go", "def f(x), do: x |> A.go()"),
    "kt": ("class A {\nfun go() {}\n}\n", "A.go", "fun f() { a?.go() }\n"),
    "lua": ("function M.go() end", "M.go", "function f() m:go() end"),
    "php": ("<?php class A { function go() {} }", "A.go", "<?php function f() { $a->go(); }"),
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


def test_only_c_and_cpp_share_names():
    graph = graph_of({"a.c": "void go() {}", "b.cpp": "void f() { go(); }", "c.lua": "go()"})
    assert users(graph, "a.c", "go", certain=False) == ["b.cpp:1"]


def test_a_c_file_calls_its_own_function():
    files = {
        "a.c": "static void go() {}\nvoid f() { go(); } // certain",
        "b.c": "static void go() {}\nvoid f() { go(); }",
    }
    assert_marked(files, "a.c", "go")


def test_a_base_type_is_a_possible_use():
    assert_marked({"a.rb": "class A; end\nclass B < N::A; end # possible"}, "a.rb", "A")


def test_an_extension_does_not_define_its_type():
    assert list(definitions("a.swift", "extension A { func go() {} }")) == ["class:A/method:go"]


def test_a_definition_has_its_span():
    symbol = definition(graph_of({"a.c": "int a;\nvoid go() {}\n"}), "a.c", "go").symbol
    assert (symbol.start, symbol.end) == (7, 19)
