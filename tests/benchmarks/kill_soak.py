"""A hundred `kill -9`s of the host, a worker and the ChromaDB child, at random moments of indexing.

usage: python -m tests.benchmarks.kill_soak [KILLS [SEED]]

Four repositories are indexed again and again, each time in a new home, until the kills are used up. Each
finished index must equal that of an uninterrupted run.
"""

import itertools
import random
import sys

from tests.benchmarks.measure import fresh_host, report
from tests.support.kills import VICTIMS, Record, assert_same_index, index_with_kills
from tests.support.process import HostProcess
from tests.support.repos import generated, write


def main(kills=100, seed=1):
    choose, record = random.Random(seed), Record()
    with fresh_host() as (calm, scratch):
        folders = [write(scratch / f"repo{n}", generated(n, 400, functions=4)) for n in range(4)]
        agent = calm.agent()
        for job_id in [agent.start(folder) for folder in folders]:
            agent.wait(job_id)
        calm.quit()

        for rounds in itertools.count(1):
            left = kills - sum(record.kills.values())
            with HostProcess(scratch / f"home{rounds}") as app:
                victims = choose.choices(VICTIMS, k=min(left, 12))
                index_with_kills(app, folders, victims, choose, record, orphan_timeout=5)
                assert_same_index(app, calm.home, folders)
            print(f"round {rounds}: the same index, after {record.kills}", flush=True)
            if sum(record.kills.values()) == kills:
                break
    report("last child gone", record.orphan_seconds)
    report("from launch to running jobs", record.resume_seconds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
