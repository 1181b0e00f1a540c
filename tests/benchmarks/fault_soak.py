"""Two hundred passing faults at random moments of indexing, after which the index must equal a clean one.

usage: python -m tests.benchmarks.fault_soak [FAULTS [SEED]]
"""

import logging
import random
import sys
from collections import Counter

from tests.support.isolation import isolate
from tests.support.process import HostProcess
from tests.support.soak import FAULTS, Soak

# A few files are synced at once, and more than two hundred go to a job.
SIZES = (1, 1, 3, 3, 10, 10, 30, 70, 220)


def main(count=200, seed=1):
    choose, scratch = random.Random(seed), isolate()
    logging.getLogger("mcp").setLevel(logging.ERROR)  # Its client warns of each host that is killed.
    faults = choose.choices(FAULTS, k=count)
    with HostProcess(scratch / "home") as app:
        soak = Soak(app, scratch, choose, SIZES)
        for number, fault in enumerate(faults, 1):
            print(f"{number}: {fault}", flush=True)
            soak.inject(fault)
        during = dict(soak.answers)
        soak.assert_same_as_clean(scratch / "calm")
    print(f"the same index, after {dict(Counter(faults))}\nanswers meanwhile: {during}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
