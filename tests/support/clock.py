"""Running the real command on another day."""

import time


def clock_at(moment):
    """Return source for `HostProcess.patch` that sets Python's clock to `moment`, from where it runs on."""
    return f"import time\n_now = time.time\ntime.time = lambda: _now() + {moment - time.time()}\n"
