"""How long `codetray check` takes from cold, beside code-moniker, and through a host after one edit.

usage: python -m tests.benchmarks.check_speed FOLDER CODE_MONIKER

The Python files of FOLDER are copied. Both programs check them against the same rules, which suit Django.
"""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from codetray.contract.rules import ROOT_FILE
from tests.benchmarks.measure import fresh_host, report, timed
from tests.support.repos import git_repo

ROUNDS = 3
EDITED_FILES = 12
RULES = """\
default_rules = false

[[refs.where]]
id = "utils-stay-off-the-database"
expr = "source ~ '**/package:utils/**' => NOT target ~ '**/package:db/**'"

[[refs.where]]
id = "the-database-ignores-contrib"
expr = "source ~ '**/package:django/package:db/**' => NOT target ~ '**/package:contrib/**'"

[[python.class.where]]
id = "few-methods"
expr = "count(method) <= 40"

[[python.function.where]]
id = "short"
expr = "lines <= 150"
"""
EDITS = {
    "a new function": "\n\ndef novel_{}():\n    pass\n",
    "a new import": "\nfrom django.contrib.admin import site as site_{}\n",
}


def main(source, peer):
    with fresh_host() as (app, scratch):
        folder = scratch / "subject"
        paths = sorted(path.relative_to(source) for path in Path(source).rglob("*.py"))
        for path in paths:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(source, path), folder / path)
        git_repo(folder, {ROOT_FILE: RULES})
        samples = defaultdict(list)

        def check(label, through_host):
            with timed(samples[label]):
                finished = app.run("check", folder, "--json")
            assert finished.returncode in (0, 1), finished.stderr
            assert ('"index": null' not in finished.stdout) == through_host

        quiet = os.environ | {"CODE_MONIKER_TELEMETRY": "false"}
        for _ in range(ROUNDS):
            check("codetray, from cold", through_host=False)
            with timed(samples["code-moniker"]):
                finished = subprocess.run([peer, "check", "."], cwd=folder, env=quiet, capture_output=True)
            assert finished.returncode in (0, 1), finished.stderr

        app.agent().wait(app.agent().start(folder), timeout=3600)
        check("host, first check", through_host=True)
        for number, path in enumerate(paths[:: max(len(paths) // EDITED_FILES, 1)]):
            for name, addition in EDITS.items():
                with (folder / path).open("a") as file:
                    file.write(addition.format(number))
                check(f"host, after {name}", through_host=True)
            check("host, no edit", through_host=True)
    for label, seconds in samples.items():
        report(label, seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
