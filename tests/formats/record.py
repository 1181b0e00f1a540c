"""Records a data folder as this version writes it, for `test_formats.py` to open in every later one.

usage: python -m tests.formats.record NAME

Run it whenever a stored format changes, with a new NAME. Never record an old one again.
"""

import json
import shutil
import sys
import tarfile
from pathlib import Path

from tests.support.isolation import isolate
from tests.support.process import HostProcess
from tests.support.repos import SHOP, write

# A data folder names its repositories by path, so each recording uses one that no machine will have.
FOLDER = Path("/tmp/codetray-recorded-format/shop")
QUESTIONS = [
    {"query": "how are passwords hashed"},
    {"query": "outgoing email", "mode": "semantic"},
    {"query": "sum(invoice.lines)", "mode": "text"},
]
FILES = SHOP | {"logo.png": b"\0"}


def main(name):
    scratch = isolate()
    with HostProcess(scratch / "home") as app:
        agent = app.start().agent()
        agent.index(write(FOLDER, FILES), name="Shop", project_id="retail")
        app.json("config", "cpu_use", "low")
        expected = {
            "token": app.endpoint.token,
            "jobs": agent.call("list_background_jobs")["jobs"],
            "answers": [agent.search(**question, limit=1)["results"][0] for question in QUESTIONS],
        }
        app.quit()
    shutil.rmtree(FOLDER.parent)
    shutil.rmtree(app.home / "logs")
    (app.home / "settings.json").write_text('{"port": 0, "cpu_use": "low"}')
    (app.home / "expected.json").write_text(json.dumps(expected, indent=1))
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "x:xz") as archive:
        archive.add(app.home, ".")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
