"""What people type as the `symbol` of `find_usages`."""

import pytest

from tests.support.repos import git_repo

FILES = {
    "post/__init__.py": "from ._api import send\nfrom ._api import track as follow\n",
    "post/_api.py": """\
import warnings
import urllib.parse
from json import dumps as encode


def send(letter):
    warnings.warn("slow")
    return encode(urllib.parse.quote(letter))


def track():
    pass
""",
    "post/client.py": """\
from warnings import warn

from post._api import track


class Client:
    def __init__(self):
        self.outbox = []

    def send(self):
        warn("old")
        return track()


class Courier(Client):
    def load(self):
        return self.outbox
""",
    "app.py": """\
import post
from post.client import Courier

post.send("hi")
post.follow()
Courier().send()
""",
    "menu/Pizza.java": """\
package menu;
class Pizza {
    int size() { return 1; }
    static class Builder {
        int size() { return 2; }
    }
}
""",
    "menu/Oven.java": """\
package menu;
class Oven {
    int a(Pizza pizza) { return pizza.size(); }
    int b(Pizza.Builder builder) { return builder.size(); }
}
""",
    "Sources/Scale.swift": "struct Scale {\n    func reset() {}\n}\n",
    "Sources/Timer.swift": "struct Timer {\n    func reset() {}\n}\n",
    "Sources/main.swift": "let scale = Scale()\nscale.reset()\n",
    "src/main/java/a/b/Tin.java": "package a.b;\npublic class Tin {}\n",
    "src/main/java/a/Shelf.java": "package a;\nclass Shelf { a.b.Tin tin; }\n",
    "Tray.m": "@implementation Tray\n- (void)put:(id)a {}\n- (void)put:(id)a on:(id)b {}\n@end\n",
    "lib/response.js": "var res = module.exports = {};\nres.json = function json() {};\n",
    "test/res.json.js": "use((req, res) => res.json());\n",
    "cart.go": "package cart\ntype Basket struct{}\nfunc (b *Basket) Tip() {}\n",
    "shop.ex": "defmodule Shop do\n  def open?(day), do: day\nend\n",
    "Jar.php": "<?php class Jar { static $lids; }\n",
    "pot/Cargo.toml": '[package]\nname = "pot"\n',
    "pot/src/lib.rs": "#[macro_export] macro_rules! stir { () => {} }\n",
    "model.ts": "class Model {\n  static save() {}\n  save() {}\n}\nModel.save();\nnew Model().save();\n",
    "guide.md": "# Using send() twice\n",
    "notes.txt": "One line.\n",
}


@pytest.fixture(scope="module")
def folder(shared_app, tmp_path_factory):
    folder = git_repo(tmp_path_factory.mktemp("post"), FILES)
    shared_app.agent().wait(shared_app.agent().start(folder), lambda job: job["searchable"])
    return folder


@pytest.fixture(scope="module")
def agent(shared_app, folder):
    return shared_app.agent()


def meant(agent, symbol):
    found = agent.call("find_usages", symbol=symbol)["symbol"]
    return found["file_path"], found["qualified_name"]


def uses(agent, symbol, **arguments):
    found = agent.call("find_usages", symbol=symbol, **arguments)["usages"]
    return sorted({f"{one['file_path']}:{one['line']}" for one in found})


@pytest.mark.parametrize(
    ("symbol", "path", "name"),
    [
        ("post.send", "post/_api.py", "send"),
        ("post.follow", "post/_api.py", "track"),
        ("post.client.Courier.send", "post/client.py", "Client.send"),
        ("Courier.send", "post/client.py", "Client.send"),
        ("Client.outbox", "post/client.py", "Client.outbox"),
        ("Pizza.size", "menu/Pizza.java", "Pizza.size"),
        ("menu.Pizza.size", "menu/Pizza.java", "Pizza.size"),
        ("Builder.size", "menu/Pizza.java", "Pizza.Builder.size"),
        ("Oven.a(Pizza)", "menu/Oven.java", "Oven.a"),
        ("outbox", "post/client.py", "Client.outbox"),
        ("res.json", "lib/response.js", "json"),
        ("res.json.js", "test/res.json.js", "res.json"),
        ("(*Basket).Tip", "cart.go", "Basket.Tip"),
        ("Shop.open?/1", "shop.ex", "Shop.open?"),
        ("Jar::$lids", "Jar.php", "Jar.lids"),
        ("pot::stir!", "pot/src/lib.rs", "stir"),
        ("Pizza.java", "menu/Pizza.java", "Pizza"),
        ("./post/client.py", "post/client.py", "client"),
        ("post/client.py:10", "post/client.py", "Client.send"),
        ("post/client.py:12:16", "post/client.py", "Client.send"),
        ("client.py:9", "post/client.py", "Client"),
        ("post/client.py:2", "post/client.py", "client"),
    ],
)
def test_a_typed_name_means(agent, symbol, path, name):
    assert meant(agent, symbol) == (path, name)


@pytest.mark.parametrize(("symbol", "line"), [("put:", 2), ("Tray.put:on:", 3), ("-[Tray put:on:]", 3)])
def test_a_selector_may_be_typed_as_objective_c_writes_it(agent, symbol, line):
    assert agent.call("find_usages", symbol=symbol)["symbol"]["start_line"] == line
    assert agent.call("find_symbols", name=symbol)["symbols"][0]["name"] == "put"


@pytest.mark.parametrize("name", ["outbox", "Using send() twice"])
def test_a_moniker_that_was_found_names_its_definition(agent, name):
    found = agent.call("find_symbols", name=name)["symbols"][0]
    assert found["name"] == name
    assert agent.call("find_usages", symbol=found["moniker"])["symbol"] == found


def test_a_line_tells_a_static_member_from_its_namesake(agent):
    assert (uses(agent, "model.ts:2"), uses(agent, "model.ts:3")) == (["model.ts:5"], ["model.ts:6"])


def test_a_path_may_be_absolute(agent, folder):
    assert meant(agent, f"{folder}/post/_api.py:7") == ("post/_api.py", "send")


def test_a_search_puts_the_exported_one_first(agent):
    found = agent.call("find_symbols", name="post.send")["symbols"]
    assert [one["qualified_name"] for one in found] == ["send", "Client.send"]


def test_an_attribute_that_is_only_set_on_self_has_its_uses(agent):
    assert uses(agent, "Client.outbox") == ["post/client.py:17", "post/client.py:8"]


@pytest.mark.parametrize(
    ("symbol", "message"),
    [
        ("app.py:7", "app.py has 6 lines, so there is no line 7."),
        ("app.py:0", "there is no line 0."),
        ("gone.py:3", "No indexed file is named gone.py"),
        ("notes.txt:1", "notes.txt is not parsed for definitions."),
        ("warnings.filters", "No definition is named warnings.filters"),
        ("size", "2 definitions are named size."),
    ],
)
def test_what_names_no_one_thing_is_refused_with_the_cause(agent, symbol, message):
    assert message in agent.error("find_usages", symbol=symbol)["message"]


@pytest.mark.parametrize("symbol", ["post/", "./post", "post"])
def test_a_folder_is_used_from_outside(agent, symbol):
    assert uses(agent, symbol) == [f"app.py:{line}" for line in (1, 2, 4, 5, 6)]
    assert uses(agent, symbol, kind="imports") == ["app.py:1", "app.py:2"]


def test_a_package_stands_for_its_folder(agent):
    assert meant(agent, "a.b") == ("src/main/java/a/b", "src/main/java/a/b/")
    assert uses(agent, "a.b") == ["src/main/java/a/Shelf.java:2"]


def test_a_folder_uses_what_lies_outside(agent):
    found = agent.call("find_usages", symbol="post/", direction="outgoing", kind="imports")
    assert found["symbol"]["kind"] == "folder"
    assert {one["target"] for one in found["usages"]} == {
        "warnings",
        "warnings.warn",
        "urllib.parse",
        "json.dumps",
    }


def test_a_file_that_needs_no_import_is_used_through_its_definitions(agent):
    assert uses(agent, "menu/Pizza.java") == ["menu/Oven.java:3", "menu/Oven.java:4"]
    assert uses(agent, "Sources/Scale.swift") == ["Sources/main.swift:1"]
    assert uses(agent, "Sources/Timer.swift") == []


@pytest.mark.parametrize(
    ("symbol", "lines"),
    [
        ("warnings", ["post/_api.py:1", "post/_api.py:7", "post/client.py:1", "post/client.py:11"]),
        ("warnings.warn", ["post/_api.py:7", "post/client.py:1", "post/client.py:11"]),
        ("json.dumps", ["post/_api.py:3", "post/_api.py:8"]),
        ("urllib", ["post/_api.py:2", "post/_api.py:8"]),
        ("urllib.parse.quote", ["post/_api.py:8"]),
    ],
)
def test_an_outside_library_has_its_uses(agent, symbol, lines):
    assert uses(agent, symbol) == lines
    assert agent.call("find_usages", symbol=symbol)["symbol"]["kind"] == "external"


def test_the_callers_of_a_librarys_callers_can_be_followed(agent):
    assert "app.py:4" in uses(agent, "json.dumps", kind="calls", depth=2)
