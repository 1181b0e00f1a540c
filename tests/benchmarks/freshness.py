"""How soon a change shows in search, and what an idle host costs.

usage: python -m tests.benchmarks.freshness FOLDER LARGE_FOLDER LARGE_FOLDER LARGE_FOLDER

FOLDER is copied and made a git repository. The others are indexed meanwhile, for the busy figures.
"""

import itertools
import os
import sys
import time
from collections import defaultdict

from tests.benchmarks.measure import copy_as_repository, cpu_seconds, family, fresh_host, report, timed
from tests.support.repos import write
from tests.support.waiting import eventually

IDLE_SECONDS = 60
_numbers = itertools.count()


def main(source, *large):
    with fresh_host() as (app, scratch):
        folder = copy_as_repository(source, scratch / "subject")
        agent = app.agent()
        job_id = agent.start(folder)
        started = time.monotonic()
        for stage in ("searchable", "completed_at"):
            agent.wait(job_id, lambda job, stage=stage: job[stage], timeout=3600)
            print(f"{stage} after {time.monotonic() - started:.1f} s")

        time.sleep(30)  # The workers leave.
        before = cpu_seconds(app)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(app) - before) / IDLE_SECONDS
        print(f"idle: {share:.2%} of one core, {len(family(app))} processes")

        edit(agent, folder, "first after idling", rounds=1)
        edit(agent, folder, "idle", rounds=20)
        ids = [agent.start(one) for one in large]
        edit(agent, folder, "three jobs", rounds=20)
        assert all(agent.job(one)["status"] == "running" for one in ids), "the large folders are too small"


def edit(agent, folder, label, rounds):
    samples = defaultdict(list)

    def until_shown(kind, name, expected):
        def shown():
            found = agent.search(name, repo="subject", mode="keyword", path="edits")["results"]
            return [result["file_path"] for result in found if result["symbol"] == name] == expected

        with timed(samples[kind]):
            eventually(shown, every=0.01)

    for _ in range(rounds):
        first, second = (f"edit_number_{next(_numbers)}" for _ in range(2))
        write(folder, {"edits/a.py": f"def {first}():\n    pass\n"})
        until_shown("new", first, ["edits/a.py"])
        write(folder, {"edits/a.tmp": f"def {second}():\n    pass\n"})
        os.replace(folder / "edits/a.tmp", folder / "edits/a.py")
        until_shown("saved", second, ["edits/a.py"])
        os.replace(folder / "edits/a.py", folder / "edits/b.py")
        until_shown("renamed", second, ["edits/b.py"])
        os.remove(folder / "edits/b.py")
        until_shown("deleted", second, [])
        time.sleep(0.3)
    for kind, seconds in samples.items():
        report(f"{label}: {kind}", seconds)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 5 else sys.exit(__doc__)
