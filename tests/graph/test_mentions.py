"""The lines that spell a name and are linked to nothing, as an agent sees them."""

import unicodedata

import pytest

from tests.support.repos import git, git_repo

SHOP = {
    "shop/prices.py": '''\
def net_price(gross):
    """Unlike net_prices, net_price takes one."""
    return gross / 1.2


def forgotten():
    pass


def größe():
    pass


def f():
    pass
''',
    "shop/till.py": """\
from shop.prices import net_price


class Till:
    def net_price(self):
        return net_price(1)

    def ring(self):
        self.net_price()
        self.net_price()  # Not the net_price of prices.
        return getattr(self, "net_price")
""",
    "tests/test_till.py": 'patch("shop.prices.net_price")\n',
    "README.md": "# net_price\n\nSee `net_price`, not Net_Price, net_price2 or _net_price.\n",
    "docs/th.md": "เรียกnet_priceก่อน\n\nnet_priceé\n",
    "docs/de.md": unicodedata.normalize("NFD", "Die größe zählt.\n") + "f++\n",
    "hooks.yaml": "on_sale: net_price\n",
    "page.html": f"<p>{'x ' * 300}{{{{ net_price }}}}{' y' * 300}</p>\n" + "<br>\n" * 40,
    "web/api/index.ts": "export function load() {}\n",
    "web/page.test.ts": 'import { load } from "./api";\nvi.mock("./api");\n',
    "shop/gross.py": "def gross():\n    def tax():\n        pass\n    tax()\n",
    "shop_pb.py": "# Code generated. DO NOT EDIT.\ngross()\n" + "taxes = 1  # A filler.\n" * 12_000,
    "Crate.java": "class Crate {\n    Crate() {}\n}\n",
}
MENTIONS = [
    ("page.html", 1),
    ("shop/prices.py", 2),
    ("shop/till.py", 10),
    ("shop/till.py", 11),
    ("tests/test_till.py", 1),
    ("README.md", 1),
    ("README.md", 3),
    ("docs/th.md", 1),
    ("docs/th.md", 3),
    ("hooks.yaml", 1),
]


@pytest.fixture(scope="module")
def shop(shared_app, tmp_path_factory):
    folder = git_repo(tmp_path_factory.mktemp("shop"), SHOP)
    shared_app.agent().wait(shared_app.agent().start(folder), lambda job: job["searchable"])
    return folder


@pytest.fixture(scope="module")
def agent(shared_app, shop):
    return shared_app.agent()


def places(items):
    return [(one["file_path"], one["line"]) for one in items]


def mentions(agent, symbol):
    return places(agent.call("find_usages", symbol=symbol, kind="mentions")["mentions"])


def test_code_comes_first_and_a_namesakes_lines_are_left_out(agent):
    assert mentions(agent, "prices.net_price") == MENTIONS


def test_uses_mentions_and_namesakes_are_all_that_grep_finds(agent, shop):
    rows = (row.split(":") for row in git(shop, "grep", "-nw", "net_price").splitlines())
    used = places(agent.call("find_usages", symbol="prices.net_price")["usages"])
    own, namesake = [("shop/prices.py", 1)], [("shop/till.py", 5), ("shop/till.py", 9)]
    assert sorted(used + MENTIONS + own + namesake) == sorted((path, int(line)) for path, line, *_ in rows)


@pytest.mark.parametrize("arguments", [{}, {"kind": "calls"}, {"depth": 3}, {"limit": 1}])
def test_every_incoming_answer_counts_them_and_shows_the_first(agent, arguments):
    reply = agent.raw("find_usages", symbol="prices.net_price", **arguments)
    found = reply.structured_content
    assert (found["mention_count"], places(found["mentions"])) == (10, MENTIONS[:8])
    assert ", 10 mentions\n" in reply.content[0].text
    assert 'tests/test_till.py:1  patch("shop.prices.net_price")' in reply.content[0].text


def test_they_are_paged(agent):
    page = agent.call("find_usages", symbol="prices.net_price", kind="mentions", limit=4)
    found = page["mentions"]
    while page["next_cursor"]:
        page = agent.call("find_usages", cursor=page["next_cursor"])
        found += page["mentions"]
    assert (places(found), page["usages"], page["total_count"]) == (MENTIONS, [], 2)


def test_a_long_line_is_cut_around_the_name(agent):
    text = agent.call("find_usages", symbol="prices.net_price")["mentions"][0]["text"]
    assert "{{ net_price }}" in text
    assert len(text) <= 160


def test_a_mock_mentions_a_module_by_its_folder(agent):
    assert mentions(agent, "web/api/index.ts") == [("web/page.test.ts", 2)]


def test_a_constructor_mentions_its_type(agent):
    assert mentions(agent, "Crate") == [("Crate.java", 2)]


def test_names_that_the_keyword_index_cannot_look_up(agent):
    assert (mentions(agent, "größe"), mentions(agent, "f")) == ([("docs/de.md", 1)], [("docs/de.md", 2)])


def test_a_name_that_stands_nowhere_else_is_not_called_dead(agent):
    found = agent.call("find_usages", symbol="forgotten")
    assert (found["total_count"], found["mention_count"]) == (0, 0)
    assert "no proof that it is dead" in found["notices"][0]
    assert agent.call("find_usages", symbol="prices.net_price", kind="implements")["notices"] == []


def test_an_outgoing_answer_has_none(agent):
    assert agent.call("find_usages", symbol="ring", direction="outgoing")["mention_count"] is None
    error = agent.error("find_usages", symbol="ring", direction="outgoing", kind="mentions")
    assert error["message"] == "Only the direction incoming has mentions"


def test_a_skipped_source_file_that_spells_the_name_is_named(agent):
    (notice,) = agent.call("find_usages", symbol="shop/gross.py:1")["notices"]
    assert "not indexed: shop_pb.py." in notice
    assert agent.call("find_usages", symbol="tax")["notices"] == []


def test_the_text_names_a_nested_function_in_full(agent):
    assert "gross calls gross.tax" in agent.raw("find_usages", symbol="tax").content[0].text
