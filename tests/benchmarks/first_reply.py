"""The time from launching a packaged build to its first reply over MCP.

usage: python -m tests.benchmarks.first_reply PROGRAM
"""

import subprocess
import sys

from codetray.remote.client import running_host
from codetray.system.home import Home
from tests.benchmarks.measure import report, timed
from tests.support.isolation import isolate
from tests.support.process import HostProcess
from tests.support.waiting import eventually


def main(program):
    samples = []
    with HostProcess(isolate() / "home") as app:
        launch = ["env", f"CODETRAY_HOME={app.home}", program, "serve", "--headless"]
        for _ in range(5):
            with timed(samples):
                app.process = subprocess.Popen(launch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                eventually(lambda: running_host(Home.at(app.home)), every=0.02)
                app.refresh().agent().repositories()
            app.quit()
    report("launch to first reply", samples)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
