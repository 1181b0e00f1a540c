"""A word is found however it was spelled, saved or typed."""

import unicodedata

import pytest

from tests.support.repos import write
from tests.support.stored import Stored
from tests.support.waiting import eventually


def decomposed(text):
    return unicodedata.normalize("NFD", text)


POSTAGE = "// 计算每个包裹的运费\nint postage(int grams);\n".encode("gbk")
FILES = {
    "postage.c": POSTAGE,
    "login.py": "def cambiar_contraseña(nueva):\n    return nueva\n",
    "plain.py": "# Le resume du dossier.\n",
    "apart.py": decomposed("# Prüft die Gebühren.\n"),
    "together.py": "# Öffnet die Tür.\n",
    decomposed("menú/año.txt"): "twelve months\n",
    "cards.txt": "Supports NVIDIA™ cards.\n",
    "name.txt": "مُحَمَّد\n",
    "fiscal.py": decomposed("def día_fiscal(): ...\ndía_fiscal()\n"),
    "pool.ts": "export class WebSocketPool {}\n",
    "user.ts": "const pool = new WebSocketPool();\nconst client = new OAuth2Client();\n",
    "other.py": "# A spider's web, and a socket in the wall.\n",
}


@pytest.fixture(scope="module")
def agent(shared_app, tmp_path_factory):
    agent = shared_app.agent()
    agent.index(write(tmp_path_factory.mktemp("spellings"), FILES))
    return agent


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ("包裹", ["postage.c"]),
        ("contrasena", ["login.py"]),
        (decomposed("contraseña"), ["login.py"]),
        ("résumé", ["plain.py"]),
        ("Gebühren", ["apart.py"]),
        ("gebuhren", ["apart.py"]),
        ("ano", [decomposed("menú/año.txt")]),
        ("nvidia", ["cards.txt"]),
        ("محمد", ["name.txt"]),
        ("websocket", ["pool.ts", "user.ts"]),
        ("Websockets", ["pool.ts", "user.ts"]),
        ("socketpool", ["pool.ts", "user.ts"]),
        ("oauth2", ["user.ts"]),
    ],
)
def test_keywords(agent, query, paths):
    assert agent.paths(query, mode="keyword") == paths


@pytest.mark.parametrize("mode", ["text", "regex"])
def test_an_exact_search_takes_both_forms_of_an_accent_but_needs_the_accent(agent, mode):
    assert agent.paths("Gebühren", mode=mode) == ["apart.py"]
    assert agent.paths(decomposed("Tür"), mode=mode) == ["together.py"]
    assert agent.paths("Gebuhren", mode=mode) == []
    assert agent.paths("\u0308", mode=mode) == ["apart.py"]


def test_symbols_and_paths_match_too(agent):
    (symbol,) = agent.call("find_symbols", name="cambiar_contrasena")["symbols"]
    assert symbol["name"] == "cambiar_contraseña"
    assert agent.call("find_usages", symbol="día_fiscal")["total_count"] == 1
    assert agent.paths("months", path="menú") == [decomposed("menú/año.txt")]


# This stands for the first release, which misread some files and skipped others.
FIRST_EXTRACTOR = """
import codetray.indexing.extract, codetray.indexing.stamps, codetray.repos.reading
codetray.indexing.extract.EXTRACTOR_VERSION = codetray.indexing.stamps.EXTRACTOR_VERSION = 1
codetray.repos.reading.decode = lambda data: None if b"Socket" in data else data.decode("latin-1")
"""


def test_what_the_first_extractor_stored_or_skipped_is_read_again_unasked(app, make_repo):
    root = make_repo({"postage.c": POSTAGE, "pool.ts": FILES["pool.ts"]})
    current = app.program
    app.patch(FIRST_EXTRACTOR)
    agent = app.start().agent()
    agent.index(root)
    assert agent.paths("包裹 websocket", mode="keyword", branch="main") == []
    assert Stored(app.home).files(root) == {"postage.c": None, "pool.ts": "binary"}
    app.quit()

    app.program = current
    agent = app.start().agent()
    for scope in ({}, {"branch": "main"}):
        eventually(lambda scope=scope: len(agent.paths("包裹 websocket", mode="keyword", **scope)) == 2)
