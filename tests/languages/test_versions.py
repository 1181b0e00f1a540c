"""Raising one language's version parses its files again, and no others."""

import os

import pytest

from tests.support.stored import Stored

FILES = {
    "cart.py": "def total():\n    return 1\n",
    "bin/report": "#!/usr/bin/env python3\ndef report():\n    pass\n",
    "bin/deploy": "#!/bin/sh\ndeploy() { :; }\n",
    "ring.c": "int push(void) { return 0; }\n",
    "ring.h": "int push(void);\n",
    "box.cpp": "int Box::size() { return 0; }\n",
    "box.h": "class Box { int size(); };\n",
    "send.go": "package mail\n\nfunc Deliver() {}\n",
    "LICENSE": "Do as you like.\n",
}

HOST_WITH_A_RAISED_VERSION = """\
import sys

from codetray.languages.registry import BY_NAME
from codetray.main import main

if __name__ == "__main__":
    object.__setattr__(BY_NAME[{0!r}], "version", BY_NAME[{0!r}].version + 1)
    sys.exit(main())
"""


def parses(home):
    rows = Stored(home).rows("SELECT path, id, parsed_at FROM files JOIN contents ON id = content_id")
    return {os.fsdecode(path): parse for path, *parse in rows}


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("python", {"cart.py", "bin/report"}),
        ("cpp", {"box.cpp", "box.h"}),
        ("c", {"ring.c", "ring.h", "box.cpp", "box.h"}),  # The queries of C++ inherit those of C.
    ],
)
def test_only_the_files_of_a_raised_language_are_parsed_again(app, make_repo, tmp_path, language, expected):
    repo = make_repo(FILES)
    app.start().agent().index(repo)
    app.quit()
    before = parses(app.home)
    assert before.keys() == FILES.keys()

    (tmp_path / "upgraded.py").write_text(HOST_WITH_A_RAISED_VERSION.format(language))
    app.program = [str(tmp_path / "upgraded.py")]
    app.start().agent().index(repo)

    after = parses(app.home)
    assert {path for path in FILES if after[path] != before[path]} == expected
