"""Running what Codetray is compared with, each in a process and an environment of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from codetray.embedding import built_in
from codetray.system.files import size_of

HERE = Path(__file__).parent


class Semble:
    """A runner of semble.

    A table of the same shape stands in for its own model, which is fair for time but not for quality.
    Install it as `pip install semble==0.7.0 "tokenizers<1"`, because its model2vec fails with a later one.
    """

    def __init__(self, python, scratch):
        self._command = [python, "-P", HERE / "with_semble.py"]
        self._model = {"tokenizer": str(built_in.load().tokenizer), "model": str(scratch / "stand-in")}

    def run(self, folder, questions, alpha=None):
        return _run(self._command, folder=str(folder), questions=questions, alpha=alpha, **self._model)


def usual_recipe(folder, scratch):
    """Return the seconds to parse, embed each chunk whole with the same model, and add it to ChromaDB."""
    command = [sys.executable, "-m", "tests.benchmarks.peers.recipe"]
    return _run(command, folder=str(folder), store=str(scratch / "recipe"))["seconds"]


def codegraph(program, folder):
    """Return CodeGraph's seconds to index, and its megabytes on disk. It writes into the folder."""
    quiet = {
        "DO_NOT_TRACK": "1",
        "CODEGRAPH_TELEMETRY": "0",
        "CODEGRAPH_NO_UPDATE_CHECK": "1",
        "CODEGRAPH_NO_DOWNLOAD": "1",
    }
    started = time.perf_counter()
    subprocess.run(
        [program, "init"], cwd=folder, env=os.environ | quiet, input="", capture_output=True, check=True
    )
    return time.perf_counter() - started, size_of(folder / ".codegraph") / 1e6


def _run(command, **task):
    environment = os.environ | {"HF_HUB_OFFLINE": "1"}
    return json.loads(subprocess.check_output(command, input=json.dumps(task), text=True, env=environment))
