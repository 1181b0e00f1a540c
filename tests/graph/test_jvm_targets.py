"""The names that Java and Kotlin do not spell out in one place, typed as the `symbol` of `find_usages`."""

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
    "shop/Mappers.kt": """\
package shop
class Order
fun Order.toDto() = 1
fun Purse.toDto() = 2
val Order.total get() = 1
val Purse.total get() = 2
fun pad() = 1
fun pad(width: Int) = 2
fun String.slug() = 1
""",
    "shop/Use.kt": """\
package shop
fun a(order: Order) = order.toDto()
fun b(purse: Purse) = purse.toDto()
fun c(order: Order) = order.total
fun d(purse: Purse) = purse.total
fun e() = pad()
fun f() = pad(1)
fun g(title: String) = title.slug()
""",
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


@pytest.mark.parametrize(
    ("symbol", "line"),
    [
        ("shop/Mappers.kt:3", 2),
        ("shop/Mappers.kt:4", 3),
        ("shop/Mappers.kt:5", 4),
        ("shop/Mappers.kt:6", 5),
        ("shop/Mappers.kt:7", 6),
        ("shop/Mappers.kt:8", 7),
        ("Order.toDto", 2),
        ("Purse.toDto", 3),
        ("Purse.total", 5),
        ("String.slug", 8),
    ],
)
def test_kotlin_namesakes_in_one_file_are_separate_things(agent, symbol, line):
    usages = agent.call("find_usages", symbol=symbol)["usages"]
    assert [(one["file_path"], one["line"], one["confidence"]) for one in usages] == [
        ("shop/Use.kt", line, "certain")
    ]


def test_a_name_that_overloads_share_stands_for_them_all(agent):
    assert [one["line"] for one in agent.call("find_usages", symbol="pad")["usages"]] == [6, 7]
