"""The ranking's promises, on a repository with the clutter of a real one."""

import pytest

from tests.support.repos import SHOP, write

CLUTTER = {
    "docs/passwords.md": "# Hashing passwords\n\nHow passwords are hashed: call `hash_password`.\n",
    "examples/hash_password.py": "from shop import hash_password\n\nhash_password('password', b'')\n",
    "locale/de/messages.po": 'msgid "The password is hashed"\nmsgstr "Das Passwort ist gehasht"\n',
    "vendor/crypto/passwords.py": 'def hash_passwords(passwords):\n    """Hash passwords."""\n',
    "shop/auth/login.py": """\
from shop.auth.hashing import verify_password


def log_in(user, password):
    if verify_password(password, user.salt, user.digest) or verify_password(password, b"", user.digest):
        return verify_password
""",
    "shop/basket.py": "class Basket:\n"
    + "".join(
        f"    def {name}(self, item):\n" + f"        self.lines.{name.partition('_')[0]}(item)\n" * 12 + "\n"
        for name in ("append_item", "remove_item", "count_item", "remove_coupon", "sort_lines")
    ),
}


@pytest.fixture(scope="module")
def agent(shared_app, tmp_path_factory):
    shared_app.agent().index(write(tmp_path_factory.mktemp("shop"), SHOP | CLUTTER))
    return shared_app.agent()


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("how are passwords hashed", "shop/auth/hashing.py hash_password"),
        ("password hashing", "shop/auth/hashing.py hash_password"),
        ("verify_password", "shop/auth/hashing.py verify_password"),
        ("test_hash_password_is_salted", "tests/test_hashing.py test_hash_password_is_salted"),
        ("remove_coupon", "shop/basket.py Basket.remove_coupon"),
        ("Remove a coupon from the basket.", "shop/basket.py Basket.remove_coupon"),
        ("tests for password hashing", "tests/test_hashing.py"),
        ("documentation on hashing passwords", "docs/passwords.md"),
        ("example of hashing a password", "examples/hash_password.py"),
    ],
)
def test_what_comes_first(agent, mode, query, first):
    best = agent.search(query, mode=mode)["results"][0]
    assert f"{best['file_path']} {best['symbol']}".startswith(first)


def test_a_topic_gets_several_files_and_a_description_several_functions(agent):
    assert len(set(agent.paths("removing basket items and carts", limit=3))) > 1
    assert agent.paths("Remove an item from the basket.", limit=3) == ["shop/basket.py"] * 3


def test_explain_gives_the_parts_that_the_score_is_the_sum_of(shared_app, agent):
    for result in shared_app.json("search", "Remove a coupon from the basket.", "--explain")["results"]:
        assert sum(result["signals"].values()) == pytest.approx(result["score"], abs=0.002)
    assert "defines_query +40.00, " in shared_app.run("search", "log_in", "--explain").stdout
    assert agent.search("log_in")["results"][0]["signals"] is None
