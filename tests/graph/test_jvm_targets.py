"""The names that exist only once Java or Kotlin is compiled, typed as the `symbol` of `find_usages`."""

import pytest

from tests.support.repos import git_repo

FILES = {
    "shop/Named.java": "package shop;\ninterface Named { String getName(); }\n",
    "shop/Ticket.java": """\
package shop;
import lombok.*;
@Data
class Ticket implements Named {
    String seat;
    String name;
    @Builder Ticket(String seat) {}
}
""",
    "shop/Money.kt": "package shop\nfun round(cents: Int) = cents\nclass Purse(val coins: Int)\n",
    "shop/Gate.java": """\
package shop;
class Gate {
    void check(Ticket ticket, Purse purse) {
        ticket.getSeat();
        ticket.getName();
        Ticket.builder();
        MoneyKt.round(1);
        purse.getCoins();
    }
}
""",
}


@pytest.fixture(scope="module")
def agent(shared_app, tmp_path_factory):
    agent = shared_app.agent()
    agent.wait(agent.start(git_repo(tmp_path_factory.mktemp("shop"), FILES)), lambda job: job["searchable"])
    return agent


@pytest.mark.parametrize(
    ("symbol", "line"),
    [
        ("Ticket.getSeat", 4),
        ("Ticket.getName", 5),
        ("Ticket.builder", 6),
        ("MoneyKt.round", 7),
        ("shop.MoneyKt.round", 7),
        ("Purse.getCoins", 8),
    ],
)
def test_a_generated_name_has_its_uses(agent, symbol, line):
    usages = agent.call("find_usages", symbol=symbol)["usages"]
    assert [(one["file_path"], one["line"]) for one in usages] == [("shop/Gate.java", line)]
