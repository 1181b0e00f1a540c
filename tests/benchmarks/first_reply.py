"""How long a packaged build takes to run a command, and to give its first reply over MCP.

A single file is measured as it is downloaded, and again once it has installed itself.

usage: python -m tests.benchmarks.first_reply PROGRAM
"""

import json
import subprocess
import sys

from codetray.remote.client import running_host
from codetray.system.home import Home
from tests.benchmarks.measure import report, timed
from tests.support.isolation import isolate
from tests.support.process import HostProcess
from tests.support.waiting import eventually


def measure(app, name, program):
    replies, commands = [], []
    launch = ["env", f"CODETRAY_HOME={app.home}", program]
    for _ in range(5):
        with timed(replies):
            app.process = subprocess.Popen(
                [*launch, "serve", "--headless"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            eventually(lambda: running_host(Home.at(app.home)), every=0.02)
            app.refresh().agent().repositories()
        for _ in range(3):
            with timed(commands):
                subprocess.run([*launch, "repos"], capture_output=True, check=True)
        app.quit()
    report(f"{name}: launch to first reply", replies)
    report(f"{name}: `codetray repos`", commands)


def main(program):
    with HostProcess(isolate() / "home") as app:
        measure(app, "as it is", program)
        installing = subprocess.run([program, "install", "--json"], capture_output=True, check=False)
        if installing.returncode == 0:
            measure(app, "installed", json.loads(installing.stdout)["path"])


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
