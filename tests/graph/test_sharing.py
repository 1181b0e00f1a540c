"""One graph gives the same answers when threads share it, and when its questions are cut short."""

import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from codetray.contract.budget import OutOfTimeError
from codetray.graph.graph import Graph
from codetray.graph.memo import Memo
from codetray.graph.units import OUTSIDE, Package
from codetray.languages.registry import resolver_of
from codetray.rules.changes import Changes
from tests.graph.sources import graph_of

FILES = {
    "shop/__init__.py": "from .cart import *\nfrom .till import *\n",
    "shop/cart.py": "from . import Till\nclass Cart(Till):\n    def total(self): return self.pay().total()\n",
    "shop/till.py": "import shop\nclass Till:\n    def pay(self) -> shop.Cart: ...\na = b\nb = a\na.pay()\n",
    "go.mod": "module example.com/shop\n",
    "cart/cart.go": "package cart\ntype Cart struct{}\nfunc New() *Cart { return nil }\n",
    "cart/total.go": "package cart\nfunc (c *Cart) Total() int { return New().Total() }\n",
    "main.go": 'package main\nimport "example.com/shop/cart"\nfunc main() { cart.New().Total() }\n',
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod cart;\npub use cart::Cart;\nimpl Cart { pub fn total(&self) {} }\n",
    "src/cart.rs": "pub struct Cart;\nimpl Cart { pub fn new() -> Self { Cart } }\n",
    "tests/pay.rs": "use shop::Cart;\nfn pay() { Cart::new().total(); }\n",
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["web/*"]}}}',
    "web/cart.ts": "export class Cart { total() {} }\n",
    "web/pay.js": 'import { Cart } from "@/cart";\nnew Cart().total();\n',
    "Cart.java": "package shop; public class Cart { public static class Line { static int total() {} } }",
    "Till.java": "package till; import shop.*; import static shop.Cart.Line.*;"
    "class Till extends Cart { int pay(Gift gift) { gift.wrap(); return total() + Line.total(); } }",
    "Gift.kt": "class Gift {\nfun wrap() = Cart()\n}\n",
    "Usings.cs": "global using Shop;",
    "Cart.cs": "namespace Shop; public partial class Cart { public Cart Add() => this; }",
    "Total.cs": "namespace Shop; public partial class Cart { public int Total() => 0; }",
    "Till.cs": "class Till { int Pay(Cart cart) => cart.Add().Total(); }",
}
SOURCES = graph_of(FILES).sources
QUESTIONS = [
    (unit.path, number) for unit in graph_of(FILES).units() for number in range(len(unit.facts.references))
]


class WatchedSources:
    """The sample's sources, which call `on_read` before they give a file's facts or text."""

    def __init__(self, on_read, sources=SOURCES):
        self.languages, self.mentioning = sources.languages, sources.mentioning
        self._on_read, self._sources = on_read, sources

    def facts(self, path):
        self._on_read(path)
        return self._sources.facts(path)

    def text(self, path):
        self._on_read(path)
        return self._sources.text(path)


def answer(graph, question):
    unit = graph.unit(question[0])
    found = graph.linker.link(unit, unit.facts.references[question[1]])
    return found and [one.paths if isinstance(one, Package) else (one.unit.path, one.number) for one in found]


def failing_at(step):
    steps = count()

    def on_read(path):
        if next(steps) == step:
            raise OutOfTimeError

    return on_read


@pytest.fixture(scope="module")
def expected():
    answers = {question: answer(Graph(SOURCES, resolver_of), question) for question in QUESTIONS}
    linked = {path.rpartition(".")[2] for (path, _), found in answers.items() if found}
    assert linked == {"py", "go", "rs", "js", "java", "cs"}
    return answers


@pytest.fixture
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def test_threads_get_the_answers_of_a_single_thread(expected, eager_switching):
    def ask_all(graph, start, seed):
        questions = random.Random(seed).sample(QUESTIONS, len(QUESTIONS))
        start.wait(30)
        return {question: answer(graph, question) for question in questions}

    with ThreadPoolExecutor(4) as pool:
        for turn in range(30):
            graph, start = Graph(SOURCES, resolver_of), threading.Barrier(4)
            # Two threads share each order, so that they want the same things at the same time.
            futures = [pool.submit(ask_all, graph, start, (2 * turn + thread // 2)) for thread in range(4)]
            assert [future.result() for future in futures] == [expected] * 4


def test_threads_that_unpack_one_file_at_once_get_one_unit():
    both_reading = threading.Barrier(2)
    graph = Graph(WatchedSources(lambda path: both_reading.wait(30)), resolver_of)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(graph.unit, ["Cart.cs"] * 2)
    assert first is second


def test_a_question_that_another_thread_has_open_is_no_circle():
    memo = Memo()
    with ThreadPoolExecutor(1) as other:
        assert memo.once("q", lambda: other.submit(memo.once, "q", lambda: OUTSIDE).result(30)) == OUTSIDE


def test_a_question_that_runs_out_of_time_leaves_nothing_wrong_behind(expected):
    for question in QUESTIONS:
        for step in count():
            graph = Graph(WatchedSources(failing_at(step)), resolver_of)
            try:
                assert answer(graph, question) == expected[question]  # A swallowed error would show here.
                break
            except OutOfTimeError:
                related = [one for one in QUESTIONS if one[0] == question[0]]
                assert [answer(graph, one) for one in related] == [expected[one] for one in related]


def test_watching_goes_on_from_where_it_was_cut_short():
    changes, read = Changes(), []
    with pytest.raises(OutOfTimeError):
        changes.watch(Graph(WatchedSources(failing_at(2)), resolver_of), "python")
    changes.watch(Graph(WatchedSources(read.append), resolver_of), "python")
    assert read == ["shop/till.py"]

    edited = graph_of(FILES | {"shop/till.py": "class Till: ...\n"})
    assert "shop/cart.py" in changes.affected_by(edited, {"shop/till.py"})


def test_the_effect_of_an_edit_is_not_lost_when_it_is_cut_short():
    changes = Changes()
    changes.watch(graph_of(FILES), "go")
    edited = graph_of(FILES | {"cart/cart.go": "package cart\ntype Cart struct{}\n"}).sources
    graph = Graph(WatchedSources(failing_at(1), edited), resolver_of)
    with pytest.raises(OutOfTimeError):
        changes.affected_by(graph, {"cart/cart.go"})
    assert "main.go" in changes.affected_by(graph, {"cart/cart.go"})
