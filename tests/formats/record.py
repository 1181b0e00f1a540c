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
from tests.support.stored import Stored
from tests.support.waiting import eventually

# A data folder names its repositories by path, so each recording uses one that no machine will have.
FOLDER = Path("/tmp/codetray-recorded-format/shop")
QUESTIONS = [
    {"query": "how are passwords hashed"},
    {"query": "outgoing email", "mode": "semantic"},
    {"query": "sum(invoice.lines)", "mode": "text"},
]
# The shop is tiny, and is stored here in the ways that only a large repository would be.
WITH_SEGMENTS = "from codetray.indexing import segments; segments.LEAST_SIZE = 1"
WITH_FEWER_DIMENSIONS = "from codetray.storage.chroma import embedded; embedded._MOST_FULL_VECTORS = 1"
FILES = SHOP | {"logo.png": b"\0"}


def main(name):
    scratch = isolate()
    with HostProcess(scratch / "home") as app:
        app.patch(f"{WITH_SEGMENTS}\n{WITH_FEWER_DIMENSIONS}")
        agent = app.start().agent()
        agent.index(write(FOLDER, FILES), name="Shop", project_id="retail")
        eventually(lambda: not Stored(app.home).loose_contents() and "fewer dimensions" in app.log())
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
