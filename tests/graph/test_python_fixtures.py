"""The uses of pytest's fixtures."""

import pytest

from tests.graph.marks import assert_marked
from tests.graph.sources import graph_of, users

DB = "@pytest.fixture\ndef db(): ...\n"


def test_what_asks_for_a_fixture_uses_it():
    source = """\
def test_a(db):  # certain
    db.open()  # possible
    [db for db in ()]
    def inner(): return db()  # possible
    def hiding(db): return db
@pytest_asyncio.fixture(scope="module")
async def user(
    db: Database,  # certain
): ...
@pytest.mark.usefixtures("other", "db")  # certain
class TestB:
    def test_b(self, *, db): ...  # certain
pytestmark = [pytest.mark.usefixtures("db")]  # certain
def test_c(request):
    request.getfixturevalue("db")  # certain
def helper(db): return db
def test_d(db=None): ...
"""
    assert_marked({"conftest.py": DB, "tests/deep/test_m.py": source}, "conftest.py", "db")


def test_a_parameter_that_a_decorator_supplies_is_no_request():
    source = """\
@pytest.mark.parametrize("n, db", [])
def test_a(n, db): ...
@pytest.mark.parametrize(argnames=("n", "db"), argvalues=[])
class TestB:
    def test_b(self, n, db): ...
@pytest.mark.parametrize("db", [], indirect=True)
def test_c(db): ...  # certain
@pytest.mark.parametrize("n,db", [], indirect=["db"])
def test_d(n, db): ...  # certain
@mock.patch("app.db")
def test_e(db): ...
@patch.object(app, "x")
@patch("app.y", 1)
def test_f(x, db): ...  # certain
@given(db=text())
def test_g(db): ...
"""
    whole = "pytestmark = pytest.mark.parametrize('db', [])\ndef test_a(db): ..."
    assert_marked({"conftest.py": DB, "test_m.py": source, "test_n.py": whole}, "conftest.py", "db")


def test_the_nearest_fixture_wins_and_an_override_gets_the_next():
    test = "def test(db): ..."
    files = {
        "conftest.py": DB,
        "a/conftest.py": "@fixture\ndef db(db): ...",
        "a/test_a.py": test,
        "b/test_b.py": test,
        "b/test_c.py": f"{DB}{test}\nclass Base:\n  @fixture\n  def db(self, db): ...\n"
        "class TestC(Base):\n  def test(self, db): ...",
    }
    graph = graph_of(files)
    assert users(graph, "conftest.py", "db") == ["a/conftest.py:2", "b/test_b.py:1"]
    assert users(graph, "a/conftest.py", "db") == ["a/test_a.py:1"]
    assert users(graph, "b/test_c.py", "db") == ["b/test_c.py:3", "b/test_c.py:6"]
    assert users(graph, "b/test_c.py", "Base.db") == ["b/test_c.py:8"]
    assert not any(users(graph, path, "db", certain=False) for path in files if "db():" in files[path])


def test_a_fixture_is_out_of_reach_of_other_folders():
    assert_marked({"a/conftest.py": DB, "b/test_b.py": "def test(db): db.x"}, "a/conftest.py", "db")


@pytest.mark.parametrize(
    "conftest",
    [
        "from support.data import *",
        "from support.data import make  # certain",
        "pytest_plugins = ['support.data']",
        "pytest_plugins = 'support.every'",
    ],
)
@pytest.mark.parametrize(("options", "name"), [("", "make"), ("name='db'", "db")])
def test_fixtures_come_through_imports_and_plugins(conftest, options, name):
    files = {
        "support/data.py": f"@pytest.fixture({options})\ndef make(): ...",
        "support/every.py": "pytest_plugins = ('support.data', 'support.every')",
        "tests/conftest.py": conftest,
        "tests/test_m.py": f"def test_a({name}): ...  # certain\nthing.db",
    }
    assert_marked(files, "support/data.py", "make")


def test_a_renamed_fixture_does_not_go_by_its_own_name():
    source = "@fixture(name='db')\ndef make(): ...\ndef test_a(make): ...\ndef test_b(db): ...  # certain"
    assert_marked({"test_m.py": source}, "test_m.py", "make")


def test_a_fixture_may_be_made_by_a_call():
    source = "db = pytest.fixture(scope='session')(connect)\ndef test(db): ...  # certain"
    assert_marked({"test_m.py": source}, "test_m.py", "db")


def test_a_plugin_that_no_code_loads_is_possible():
    assert_marked({"lib/plugin.py": DB, "test_m.py": "def test(db): ...  # possible"}, "lib/plugin.py", "db")


def test_what_is_only_named_like_a_test_is_not_certain():
    assert_marked({"conftest.py": DB, "app.py": "def test_link(db): ...  # possible"}, "conftest.py", "db")


@pytest.mark.parametrize("default", ["", DB])
def test_shared_fixtures_and_tests_may_get_the_fixture_of_the_running_test(default):
    files = {
        "conftest.py": f"{default}@fixture\ndef user(db): ...  # possible",
        "suite.py": "class Suite:\n    def test(self, db): ...  # possible",
        "other/conftest.py": "@fixture\ndef unrelated(db): ...",
        "test_m.py": f"from suite import Suite\n{DB}class TestIt(Suite): ...",
    }
    assert_marked(files, "test_m.py", "db")


def test_autouse_is_a_use():
    source = "class TestA:\n    @fixture(autouse=True)  # certain\n    def clean(self): ..."
    assert_marked({"test_m.py": source}, "test_m.py", "TestA.clean")


@pytest.mark.parametrize(
    "fixture",
    ["(): return Cart()", "():\n    with a: yield Cart()", "() -> t.Generator[Cart, None, None]: ..."],
)
def test_a_parameter_holds_its_fixtures_result(fixture):
    files = {
        "conftest.py": f"class Cart:\n    def save(self): ...\n@fixture\ndef cart{fixture}",
        "test_m.py": "def test(cart, other):\n    cart.save()  # certain\n    other.save()  # possible",
    }
    assert_marked(files, "conftest.py", "Cart.save")


def test_a_plugin_is_a_use_of_its_module():
    graph = graph_of({"data.py": DB, "conftest.py": "pytest_plugins = ['data']"})
    assert users(graph, "data.py", "data") == ["conftest.py:1"]
