"""A crowd of questions takes turns, and those that are running can keep none out for long."""

from concurrent.futures import wait
from contextlib import ExitStack

import pytest

from codetray.system import priority_gate
from codetray.system.priority_gate import PriorityGate
from tests.concurrency.gates import DEADLINE, in_background, without_blocking


@pytest.fixture
def full_gate():
    """A gate with every place taken, and a function that frees them."""
    gate = PriorityGate()
    with ExitStack() as places:
        for _ in range(priority_gate._URGENT_AT_ONCE):
            places.enter_context(gate.taken())
        yield gate, places.close


def go_through(gate):
    with gate.taken():
        return "answered"


def test_a_question_waits_for_a_free_place(full_gate, monkeypatch):
    gate, free_the_places = full_gate
    monkeypatch.setattr(priority_gate, "_TURN_SECONDS", 2 * DEADLINE)
    question = in_background(go_through, gate)
    assert not wait([question], 0.1).done
    free_the_places()
    assert question.result(DEADLINE) == "answered"


def test_a_question_goes_in_although_no_place_comes_free(full_gate):
    gate, _ = full_gate
    assert without_blocking(go_through, gate) == "answered"


def test_a_question_goes_in_although_the_queue_does_not_move(full_gate, monkeypatch):
    gate, _ = full_gate
    monkeypatch.setattr(priority_gate, "_QUEUE_SECONDS", 0.01)
    with gate._queue:
        assert without_blocking(go_through, gate) == "answered"
