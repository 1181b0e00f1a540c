from codetray.graph.units import Definition
from codetray.graph.usages import outgoing
from tests.graph.sources import definition, graph_of, incoming, users


def test_a_call_on_an_untyped_argument_is_certain_for_neither_class():
    source = "class A:\n def save(self): ...\nclass B:\n def save(self): ...\ndef f(thing): thing.save()"
    graph = graph_of({"m.py": source})
    for name in ("A.save", "B.save"):
        assert users(graph, "m.py", name) == []
        assert users(graph, "m.py", name, certain=False) == ["m.py:5"]


def test_a_method_call_is_no_caller_of_a_function_of_that_name():
    graph = graph_of({"m.py": "def append(row): ...\ndef f(items, x): items.append(x)"})
    assert users(graph, "m.py", "append") == users(graph, "m.py", "append", certain=False) == []


def test_a_use_is_at_the_line_of_its_name():
    graph = graph_of({"m.py": "class A:\n def b(self): ...\n(A()\n .b(\n))"})
    assert users(graph, "m.py", "A.b") == ["m.py:4"]


def test_an_override_implements_its_base_and_is_possibly_called_through_it():
    source = (
        "class A:\n def go(self): ...\n def run(self): self.go()\nclass B(A):\n def go(self): super().go()"
    )
    graph = graph_of({"m.py": source})
    uses = incoming(graph, definition(graph, "m.py", "A.go"))
    assert {(use.kind, use.line) for use in uses} == {
        ("method_call", 3),
        ("method_call", 5),
        ("implements", 5),
    }
    assert users(graph, "m.py", "B.go", certain=False) == ["m.py:3"]


def test_a_shared_ancestor_comes_last():
    source = (
        "class A:\n def f(s): ...\nclass B(A): ...\nclass C(A):\n def f(s): ...\nclass D(B, C): ...\nD().f()"
    )
    assert users(graph_of({"m.py": source}), "m.py", "C.f") == ["m.py:7"]


def test_setting_an_attribute_does_not_hide_the_one_that_a_base_declares():
    source = "class A:\n size = 1\nclass B(A):\n def f(self):\n  self.size = 2\n  return self.size"
    assert users(graph_of({"m.py": source}), "m.py", "A.size") == ["m.py:5", "m.py:6"]


def test_a_constructor_is_called_through_its_class_and_those_that_inherit_it():
    source = "class A:\n def __init__(s): ...\nclass B(A): ...\nA()\nB()\nisinstance(1, A)"
    assert users(graph_of({"m.py": source}), "m.py", "A.__init__") == ["m.py:4", "m.py:5"]


def test_a_class_can_extend_the_one_whose_name_it_takes():
    graph = graph_of({"a.py": "class A: ...", "b.py": "from a import A\nclass A(A): ..."})
    assert "b.py:2" in users(graph, "a.py", "A")


def test_cycles_end_and_leave_no_trace():
    files = {
        "a.py": "from b import *\nclass X(Y): ...\nx = y\nf()\nx.z()\nX().z()",
        "b.py": "from c import *\nfrom a import *\nclass Y(X): ...\ny = x\nf()",
        "c.py": "def f(): ...",
    }
    for first in files:
        graph = graph_of(files)
        list(outgoing(graph, Definition(graph.unit(first))))
        assert users(graph, "c.py", "f") == ["a.py:4", "b.py:5"]


def test_a_long_line_of_aliases_gives_up():
    aliases = "".join(f"x{n + 1} = x{n}\n" for n in range(1000))
    graph = graph_of({"m.py": f"class x0:\n def f(s): ...\n{aliases}x1000.f()"})
    assert users(graph, "m.py", "x0.f", certain=False) == ["m.py:1003"]


def test_a_module_is_used_by_its_importers():
    graph = graph_of(
        {"p/a.py": "x = 1", "p/b.py": "from . import a", "c.py": "from p.a import x\nimport p.b"}
    )
    uses = incoming(graph, Definition(graph.unit("p/a.py")))
    assert [(use.source.unit.path, use.line) for use in uses] == [("c.py", 1), ("p/b.py", 1)]


def test_a_call_in_a_callback_comes_from_the_function_around_it():
    graph = graph_of({"m.js": "function f() {}\nfunction g() { items.map(() => f()) }"})
    assert [use.source.name for use in incoming(graph, definition(graph, "m.js", "f"))] == ["g"]
    called = outgoing(graph, definition(graph, "m.js", "g"))
    assert [use.target.name for use in called if use.target] == ["f"]
