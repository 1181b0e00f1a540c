"""Longer waits for a host, so that no test depends on the speed of the machine.

Each table maps the dotted name of a limit to its seconds.
"""

from tests.support.systems import WINE

CATCH_UP = "codetray.upkeep.supervisor.Supervisor.catch_up_seconds"
_BUDGET = "codetray.contract.questions.Scoped.budget_seconds"
_SETTLE = "codetray.upkeep.supervisor._SETTLE_SECONDS"

# Under Wine, starting git takes longer than a call waits for a save to be indexed.
USUAL_WAITS = {_SETTLE: 3} if WINE else {}
LONG_WAITS = {CATCH_UP: 60, _BUDGET: 90} | ({_SETTLE: 5} if WINE else {})


def set_waits(monkeypatch, waits):
    """Set the waits of a host in this process."""
    for name, seconds in waits.items():
        monkeypatch.setattr(name, seconds)


def source_setting(waits):
    """Return source for `HostProcess.patch` that sets the waits."""
    patches = (f"patch({name!r}, {seconds}).start()" for name, seconds in waits.items())
    return "\n".join(["from unittest.mock import patch", *patches])
