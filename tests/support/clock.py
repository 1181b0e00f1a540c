"""Running the real command on another day."""

import time

from tests.support.process import with_sitecustomize


def clock_at(moment, scratch):
    """Return environment variables under which Python's clock reads `moment` now, and runs on from there."""
    shift = f"import time\n_now = time.time\ntime.time = lambda: _now() + {moment - time.time()}\n"
    return with_sitecustomize(scratch / "clock", shift) | {"PYTHONDONTWRITEBYTECODE": "1"}
