"""What is kept between checks always equals what a fresh check finds."""

import random

from codetray.contract.rules import ROOT_FILE
from codetray.rules import report
from codetray.rules.evaluation.inspection import Inspector
from tests.rules.checking import checker_of, graph_of, rule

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


def test_every_edit_gives_what_a_fresh_check_gives():
    chance = random.Random(7)
    files = {ROOT_FILE: RULES} | {path: texts[0] for path, texts in VERSIONS.items()}
    lasting, seen = checker_of(files, is_reused=True), set()
    for _ in range(400):
        path = chance.choices(list(VERSIONS), [len(texts) ** 2 - 1 for texts in VERSIONS.values()])[0]
        files[path] = chance.choice(VERSIONS[path])
        present = {path: text for path, text in files.items() if text is not None}
        keeps = chance.choice([None, None, lambda path: path.startswith("web/")])

        fresh = report.run(checker_of(present), graph_of(present), {}, keeps)
        assert report.run(lasting, graph_of(present), {}, keeps) == fresh
        seen |= {(one.file_path, one.line) for one in fresh.violations}
    assert {("web/page.py", 3), ("web/page.py", 4), ("web/web.go", 2), ("db/store.py", 1)} <= seen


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
