"""One host in this process for all these tests, so that they can decide when a question's time runs out."""

import threading
from contextlib import closing

import pytest

from codetray.contract.budget import Budget, OutOfTimeError
from codetray.contract.rules import ROOT_FILE
from codetray.host.host import Host
from codetray.system.home import Home
from tests.support import repos
from tests.support.agent import Agent

RULES = """\
[[python.function.where]]
id = "short"
expr = "name !~ ^call_"

[[refs.where]]
id = "no-cycles"
expr = "acyclic()"

[[python.class.where]]
id = "small"
expr = "lines < 50"

[[views]]
id = "shop"
[[views.boundaries]]
id = "core"
owns = ["pricing"]
symbols = ["function:price"]
rules = ["short", "small"]
[[views.gotchas]]
id = "last"
rationale = "Mind it."
symbols = ["function:call_7"]
rules = ["no-cycles"]
"""
CORE = """\
class Cart:
    def __init__(self):
        self.items = []


def price(cart):
    return len(cart.items)
"""


def caller(number):
    """A module that calls the core, and the module before it."""
    return (
        f"from core import Cart, price\nfrom caller_{(number - 1) % 8} import call_{(number - 1) % 8}\n\n\n"
        f"def call_{number}():\n    call_{(number - 1) % 8}()\n    return price(Cart())\n"
    )


FILES = {ROOT_FILE: RULES, "core.py": CORE, **{f"caller_{number}.py": caller(number) for number in range(8)}}


@pytest.fixture(scope="package")
def host(tmp_path_factory, model):
    with Host(Home.at(tmp_path_factory.mktemp("home")), port=0) as running:
        yield running


@pytest.fixture(scope="package")
def agent(host):
    with closing(Agent(host.endpoint.url, host.endpoint.token)) as connected:
        yield connected


@pytest.fixture
def shop(agent, tmp_path):
    """The path of a repository that no question has been asked of."""
    folder = repos.write(tmp_path / "shop", FILES)
    agent.index(folder)
    return str(folder)


@pytest.fixture
def time_for(monkeypatch):
    """Makes every call run out of time after so many checkpoints."""

    def allow(checkpoints):
        def check(budget):
            budget.checkpoints = getattr(budget, "checkpoints", 0) + 1
            if budget.checkpoints > checkpoints:
                raise OutOfTimeError

        monkeypatch.setattr(Budget, "check", check)

    return allow


class SlowQuestions:
    """Holds the next few questions at their second checkpoint, as if each had very much to do there."""

    def __init__(self):
        self.wanted = 0
        self.held = []
        self.stopped = []
        self.release = threading.Event()
        self._lock = threading.Lock()

    def check(self, budget):
        budget.checkpoints = getattr(budget, "checkpoints", 0) + 1
        with self._lock:
            if is_held := budget.checkpoints == 2 and len(self.held) < self.wanted:
                self.held.append(budget)
        while is_held and not self.release.wait(0.01):
            if budget.is_cancelled:
                self.stopped.append(budget)
                break
        if budget.is_cancelled:
            raise OutOfTimeError


@pytest.fixture
def slow(monkeypatch):
    questions = SlowQuestions()
    monkeypatch.setattr(Budget, "check", lambda budget: questions.check(budget))
    yield questions
    questions.release.set()
