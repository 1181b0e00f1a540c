"""Running the real command on another day."""

import time

from tests.support.repos import write


def clock_at(moment, scratch):
    """Environment variables under which Python's clock reads `moment` now, and runs on from there."""
    shift = f"import time\n_now = time.time\ntime.time = lambda: _now() + {moment - time.time()}\n"
    return {
        "PYTHONPATH": str(write(scratch / "clock", {"sitecustomize.py": shift})),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
