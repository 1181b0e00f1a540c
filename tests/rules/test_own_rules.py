"""Each of Codetray's own rules can fail. `scripts/test` shows that none does."""

from pathlib import Path

import pytest

from codetray.contract.rules import ROOT_FILE
from tests.rules.checking import check

RULES = (Path(__file__).parents[2] / ROOT_FILE).read_text(encoding="utf-8")
CLEAN = {
    "__init__.py": "",
    "contract/base.py": "class Requests: ...\n",
    "storage/database.py": "",
    "mcp/context.py": "from codetray.contract.base import Requests\n",
    "mcp/server/http.py": "import socket\nimport uvicorn\nfrom codetray.contract.base import Requests\n",
    "mcp/tools/__init__.py": "",
    "mcp/tools/tool.py": "def ending(): ...\n",
}
OFFENCES = [
    ("tools-share-their-helpers", "mcp/tools/new.py", "def ending(tool): ...\n"),
    ("only-the-server-has-sockets-and-threads", "mcp/tools/new.py", "from threading import Thread\n"),
    ("only-the-server-has-sockets-and-threads", "mcp/context.py", "from starlette.requests import Request\n"),
    ("mcp-does-not-read-the-index", "mcp/server/new.py", "from ...storage import database\n"),
    ("mcp-does-not-run-the-host", "mcp/tools/new.py", "from codetray.service.router import Router\n"),
    ("tools-reach-the-service-through-context", "mcp/tools/new.py", "from ..context import Requests\n"),
]


def outcomes(files):
    found = check(RULES, {f"app/codetray/{path}": text for path, text in files.items()})
    return {one.rule_id.rpartition(".")[2]: one.status for one in found.rules}


def test_every_rule_has_an_offence():
    assert outcomes(CLEAN) == {name: "holds" for name, *_ in OFFENCES}


@pytest.mark.parametrize(("name", "path", "text"), OFFENCES)
def test_an_offence_breaks_just_its_rule(name, path, text):
    assert outcomes(CLEAN | {path: text}) == outcomes(CLEAN) | {name: "violated"}
