"""What linking shares between questions and between references changes no answer."""

import random

from codetray.graph.memo import Memo
from tests.graph.sources import graph_of

SCOPES = """\
use std::fmt;
pub struct Cart;
pub struct Till;
fn pay() {}
impl Cart { fn pay(&self) { pay(); self.pay(); fmt::format(); } fn fmt(&self) { self.pay(); pay(); } }
impl Till { fn pay(&self) { self.pay(); } }
fn plain() { pay(); Cart::pay(); }
fn again() { pay(); Cart::pay(); }
fn nested() { fn pay() {} pay(); }
fn renamed() { use self::Till as Cart; Cart::pay(); }
fn generic<Cart>() { Cart::pay(); }
fn opened() { use self::inner::*; pay(); }
mod inner { pub fn pay() {} fn own() { pay(); Cart::pay(); } }
"""


def test_an_answer_with_circles_is_what_it_is_with_nothing_remembered():
    def answer(question, once):
        return once(question, lambda: (question, *(answer(one, once) for one in leads_to[question])))

    def plainly(question, work_out):
        if question not in known:
            known[question] = None
            known[question] = work_out()
        return known[question]

    chance = random.Random(7)
    for _ in range(200):
        leads_to, memo = [chance.sample(range(9), chance.randrange(3)) for _ in range(9)], Memo()
        for question in chance.choices(range(9), k=15):
            known = {}
            assert answer(question, memo.once) == answer(question, plainly)


def test_a_circle_is_worked_out_once_for_all_the_questions_that_lead_to_it():
    memo, asked = Memo(), []

    def circle():
        return memo.once("circle", lambda: asked.append(1) or circle())

    for question in range(3):
        memo.once(question, circle)
    assert asked == [1]


def test_references_are_alike_only_if_they_have_one_target(monkeypatch):
    def targets(graph, groups):
        unit = graph.unit("src/lib.rs")
        return {
            (one.start, one.kind): (
                unit.resolver.written_target(unit, group[0]),
                [found.moniker for found in graph.linker.link(unit, group[0]) or ()],
            )
            for group in groups(unit)
            for one in group
        }

    shared, plain = graph_of({"src/lib.rs": SCOPES}), graph_of({"src/lib.rs": SCOPES})
    monkeypatch.setattr(plain.resolver("rust"), "widest_scope", lambda unit, scope, name: scope)
    unit = shared.unit("src/lib.rs")
    groups = list(unit.resolver.alike(unit, unit.references))
    assert targets(shared, lambda _: groups) == targets(plain, lambda unit: zip(unit.references))
    assert [7, 8] in [[one.line for one in group] for group in groups]
