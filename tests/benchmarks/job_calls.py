"""How quickly the job tools answer while three jobs run.

usage: python -m tests.benchmarks.job_calls LARGE_FOLDER LARGE_FOLDER LARGE_FOLDER
"""

import sys
import time
from collections import defaultdict

from tests.benchmarks.measure import fresh_host, report, timed

ROUNDS = 12


def main(folders):
    with fresh_host() as (app, _):
        agent = app.agent()
        samples = defaultdict(list)
        ids = [agent.start(folder) for folder in folders]
        for number in range(ROUNDS):
            for _ in range(50):
                with timed(samples["get_job_status"]):
                    agent.job(ids[0])
                with timed(samples["list_background_jobs"]):
                    running = agent.call("list_background_jobs")["jobs"]
                assert sum(job["status"] == "running" for job in running) == 3, "the folders are too small"
                time.sleep(0.05)
            turn = number % 3
            with timed(samples["cancel_job, until cancelled"]):
                agent.cancel(ids[turn])
            with timed(samples["start_indexing_background"]):
                ids[turn] = agent.start(folders[turn])
        for name, seconds in samples.items():
            report(name, seconds)


if __name__ == "__main__":
    main(sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
