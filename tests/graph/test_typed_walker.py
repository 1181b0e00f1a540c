"""The extractors of Rust, Go, Java and C#, on code that is broken or absurdly deep."""

import pytest

from codetray.languages.registry import language_of
from tests.graph.sources import graph_of, users
from tests.parsing.samples import SAMPLES

FRAMES = {
    "a.rs": "fn run() {} fn f() { %s; }",
    "a.go": "package a\nfunc run() {}\nfunc f() { %s }\n",
    "a.java": "class A { void run() {} void f() { %s; } }",
    "a.cs": "class A { void run() {} void f() { %s; } }",
}


def link_all(path, text):
    graph = graph_of({path: text})
    unit = graph.unit(path)
    for reference in unit.facts.references:
        graph.linker.link(unit, reference)
        unit.resolver.written_target(unit, reference)
    return graph


@pytest.mark.parametrize("path", FRAMES)
@pytest.mark.parametrize("body", ["x(" * 400 + "run()" + ")" * 400, "run()" + ".x()" * 400], ids=len)
def test_a_call_is_found_at_any_depth(path, body):
    graph = link_all(path, FRAMES[path] % body)
    assert users(graph, path, "A.run" if "class" in FRAMES[path] else "run")


@pytest.mark.parametrize(("path", "opening"), [("a.rs", "mod a { use b::c;"), ("a.java", "class A { B b;")])
def test_definitions_may_nest_absurdly(path, opening):
    link_all(path, opening * 1500 + "}" * 1500)


@pytest.mark.parametrize("path", FRAMES)
def test_a_file_may_end_anywhere(path):
    text = SAMPLES[language_of(path, "")].source
    for end in range(0, len(text), 11):
        link_all(path, text[:end])
