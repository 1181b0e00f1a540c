"""What is kept between checks always equals what a fresh check finds."""

import random

import pytest

from codetray.contract.rules import ROOT_FILE
from codetray.rules import report
from codetray.rules.evaluation.inspection import Inspector
from tests.graph import changing_crate
from tests.rules.checking import checker_of, graph_of, places, rule

RULES = "".join(
    [
        rule("refs", "source ~ '**/package:web/**' => NOT target ~ '**/package:db/**'"),
        rule("refs", "acyclic()"),
        rule("refs", "acyclic(source.kind = module AND NOT target ~ '**/class:Shelf')"),
        rule("python.module", "name = page => none(pairs(folder(function)), a.name = b.name)"),
        rule("rust.module", "count(descendants(fn)) < 2"),
        "[[views]]\nid = 'v'\n[[views.boundaries]]\nid = 'b'\nowns = ['x']\nsymbols = ['method:put']\n",
    ]
)
WIDE_RULES = "".join(
    [
        rule("python.class", "require('**/class:{name}/method:/^put/') OR require('**/function:hide()')"),
        rule("refs", "target ~ '**/function:/^hide/' => kind = calls"),
        rule("workspace.symbol", "shape = type => count(in_refs) < 3"),
        rule("workspace.group", "count(member) < 2", members="kind = function") + "group_by = ['name']\n",
        "[[workspace.path]]\nfrom = 'name = show'\nto = 'name = put'\nexpect = 'no_path'\n",
    ]
)
BOX = """\
from core.kinds import *
class Box:
    def __init__(self, thing: {}):
        self.held = thing
def make() -> Box: ...
"""
# The texts that each file takes in turn. None removes it.
VERSIONS = {
    "db/store.py": [
        "class Shelf:\n    def put(self): ...\n",
        "class Shelf:\n    def take(self): ...\n",
        "import web.page\nclass Shelf:\n    def put(self): ...\n",
    ],
    "core/base.py": [
        "class Base: ...\n",
        "from db.store import Shelf\nclass Base(Shelf): ...\n",
        "from db.store import Shelf as Base\n",
        "from db.store import *\nclass Base(Shelf): ...\n",
    ],
    "core/kinds.py": [
        "from core.base import Base\nclass Kind(Base): ...\n__all__ = ['Kind']\n",
        "from core.base import Base\nclass Kind(Base): ...\n__all__ = ['Base']\n",
        "class Kind:\n    def put(self): ...\n",
    ],
    "core/make.py": [
        "from core.kinds import *\ndef make() -> Kind: ...\n",
        BOX.format("Kind"),
        BOX.format("int"),
    ],
    "web/page.py": ["from core.make import make\ndef show():\n    make().put()\n    make().held.put()\n"],
    "web/form.py": [
        "def show(): ...\n",
        "def hide(): ...\n",
        "# code-moniker: ignore-file\nimport db.store\n",
    ],
    "go.mod": ["module x.org/a\n", "module x.org/b\n"],
    "db/db.go": ["package db\n"],
    "web/web.go": ['package web\nimport "x.org/a/db"\n'],
    "src/boat.rs": ["fn a() {}\n"],
    "src/boat/oar.rs": ["", "fn b() {}\n", "fn c() {}\n", None],
}


@pytest.mark.parametrize(
    ("rules", "edits", "some_places"),
    [
        (RULES, 400, {("web/page.py", 3), ("web/page.py", 4), ("web/web.go", 2), ("core/base.py", 1)}),
        (WIDE_RULES, 100, {("web/page.py", 2), ("web/form.py", 1), ("db/store.py", 1), ("core/kinds.py", 2)}),
    ],
    ids=["of files", "of the workspace"],
)
def test_every_edit_gives_what_a_fresh_check_gives(rules, edits, some_places):
    chance = random.Random(7)
    files = {ROOT_FILE: rules} | {path: texts[0] for path, texts in VERSIONS.items()}
    lasting, seen = checker_of(files, is_reused=True), set()
    for _ in range(edits):
        path = chance.choices(list(VERSIONS), [len(texts) ** 2 - 1 for texts in VERSIONS.values()])[0]
        files[path] = chance.choice(VERSIONS[path])
        present = {path: text for path, text in files.items() if text is not None}
        keeps = chance.choice([None, None, lambda path: path.startswith("web/")])

        fresh = report.run(checker_of(present), graph_of(present), {}, keeps)
        assert report.run(lasting, graph_of(present), {}, keeps) == fresh
        seen |= {(one.file_path, one.line) for one in fresh.violations}
    assert some_places <= seen


def test_every_edit_of_rust_gives_what_a_fresh_check_gives():
    rules = {
        ROOT_FILE: rule("refs", "source ~ '**/module:web/**' => NOT target ~ '**/module:db/**'")
        + rule("refs", "acyclic(kind = imports_symbol)")
        + rule("rust.module", "name = sell => none(folder(fn), any(out_refs, target ~ '**/field:size'))")
    }
    lasting, seen = checker_of(rules, is_reused=True), set()
    for _, files in changing_crate.edits(200):
        fresh = report.run(checker_of(rules), graph_of(files), {})
        assert report.run(lasting, graph_of(files), {}) == fresh
        seen |= {(one.file_path, one.line) for one in fresh.violations}
    assert {("src/web.rs", 3), ("src/web.rs", 6), ("src/web.rs", 9), ("src/sell.rs", None)} <= seen


def test_references_with_one_target_are_each_reported_and_judged_by_their_own_source():
    calls = "fn pay() {}\nfn a() { pay(); }\nfn b() { pay(); pay(); }\nfn c() { pay(); }\n"
    for premise, lines in {
        "kind = calls": "234",
        "source ~ '**/fn:/^b/'": "3",
        "start_line > 3": "4",
    }.items():
        found = places(rule("refs", f"{premise} => target.name != pay"), {"src/lib.rs": calls})
        assert found == [f"src/lib.rs:{line}" for line in lines]


def test_an_edit_costs_only_the_files_that_it_can_affect(monkeypatch):
    files = {ROOT_FILE: RULES} | {path: texts[0] for path, texts in VERSIONS.items()}
    lasting, inspected, inspect = checker_of(files, is_reused=True), [], Inspector.inspect
    lasting.check(graph_of(files))
    monkeypatch.setattr(
        Inspector, "inspect", lambda self, path: inspected.append(path) or inspect(self, path)
    )

    files["db/store.py"] = f"# A comment.\n{files['db/store.py']}\ndef novel(): ...\n"
    lasting.check(graph_of(files))
    assert inspected == ["db/store.py"]
