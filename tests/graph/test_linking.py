import pytest

from codetray.graph.files import uses_of_file
from codetray.graph.units import Definition
from codetray.graph.usages import UseSearch, outgoing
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


@pytest.mark.parametrize(
    ("passed_on", "user"),
    [
        ("from .a.b.c.deep import send", "import pkg\npkg.send()"),
        ("from .a.b.c.deep import send as post", "\nfrom pkg import post"),
        ("from .a.b.c.deep import *", "\nfrom pkg import send"),
    ],
)
def test_a_module_is_used_by_those_who_get_its_names_second_hand(passed_on, user):
    graph = graph_of({"pkg/a/b/c/deep.py": "def send(): ...", "pkg/__init__.py": passed_on, "app.py": user})
    uses = incoming(graph, Definition(graph.unit("pkg/a/b/c/deep.py")))
    assert {(use.source.unit.path, use.line) for use in uses} == {("pkg/__init__.py", 1), ("app.py", 2)}


def test_a_module_is_used_by_those_who_are_handed_its_values():
    graph = graph_of(
        {
            "till.py": "class Till:\n def open(self): ...",
            "shop.py": "from till import Till\ndef nearest() -> Till: ...",
            "app.py": "import shop\nshop.nearest().open()",
        }
    )
    uses = incoming(graph, Definition(graph.unit("till.py")))
    assert {(use.source.unit.path, use.line) for use in uses} == {("shop.py", 1), ("app.py", 2)}


def test_a_conftest_is_used_by_the_tests_that_ask_for_its_fixtures():
    conftest = "import pytest\n@pytest.fixture\ndef till(): ..."
    graph = graph_of({"conftest.py": conftest, "test_sale.py": "def test_it(till): ..."})
    uses = incoming(graph, Definition(graph.unit("conftest.py")))
    assert [(use.source.unit.path, use.line) for use in uses] == [("test_sale.py", 1)]


@pytest.mark.parametrize(
    ("path", "text", "stranger_path", "stranger"),
    [
        ("job.py", "def main(): ...", "other.py", "def main(): ...\nmain()"),
        ("tasks/job.py", "", "other.py", "import tasks.mail"),
        ("job.ts", "export class Job { get() {} }", "other.ts", "export const f = (cache) => cache.get()"),
    ],
)
def test_the_search_for_a_files_users_opens_no_file_in_vain(path, text, stranger_path, stranger):
    graph = graph_of({path: text, stranger_path: stranger})
    assert list(uses_of_file(graph, graph.unit(path))) == []


def test_the_search_for_a_files_users_starts_with_the_rarest_name():
    strangers = {f"A{n}.java": f"class A{n} {{ void run() {{}} }}" for n in range(3)}
    graph = graph_of(
        {"Job.java": "class Job { void run() {} }", "Z.java": "class Z { Job job; }"} | strangers
    )
    search = UseSearch(graph, Definition(graph.unit("Job.java")), inwards=True)
    assert {use.source.unit.path for _ in range(2) for use in search.step()} == {"Z.java"}


def test_a_call_in_a_callback_comes_from_the_function_around_it():
    graph = graph_of({"m.js": "function f() {}\nfunction g() { items.map(() => f()) }"})
    assert [use.source.name for use in incoming(graph, definition(graph, "m.js", "f"))] == ["g"]
    called = outgoing(graph, definition(graph, "m.js", "g"))
    assert [use.target.name for use in called if use.target] == ["f"]
