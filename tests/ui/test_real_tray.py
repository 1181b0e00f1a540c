"""The real command, on a real X server with a real panel, worked by a real pointer."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.waiting import eventually

DEADLINE_SECONDS = 60
PANEL_HEIGHT = 32

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs an X server")


class Screen:
    def __init__(self, cleanup):
        self._cleanup = cleanup
        self.environment = {}
        server = self._start("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset")
        number = server.stdout.readline().strip()  # It prints a free one when it is ready.
        assert number, "Xvfb did not start"
        self.environment = {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb", "NO_AT_BRIDGE": "1"}
        # With no window manager, a panel at the top would be covered by the window.
        self._start("trayer", "--edge", "bottom", "--height", str(PANEL_HEIGHT))
        eventually(lambda: self.xdotool("search", "--onlyvisible", "--class", "trayer"), DEADLINE_SECONDS)

    def xdotool(self, *arguments):
        return subprocess.run(
            ["xdotool", *map(str, arguments)],
            env=os.environ | self.environment,
            capture_output=True,
            text=True,
            timeout=DEADLINE_SECONDS,
        ).stdout

    def window_of(self, pid, fits):
        """The place and size of a visible window of that process, if one `fits(width, height)`."""
        for window in self.xdotool("search", "--onlyvisible", "--pid", pid).split():
            lines = self.xdotool("getwindowgeometry", "--shell", window).split()
            box = {name: int(value) for name, value in (line.split("=") for line in lines)}
            if box and fits(box["WIDTH"], box["HEIGHT"]):
                return box
        return None

    def click(self, box, x, y, button):
        self.xdotool("mousemove", "--window", box["WINDOW"], x, y, "click", button)

    def _start(self, *command):
        assert shutil.which(command[0]), f"{command[0]} is not installed; scripts/test installs it"
        process = subprocess.Popen(
            command,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.terminate)
        return process


@pytest.fixture
def screen():
    with ExitStack() as cleanup:
        yield Screen(cleanup)


def test_clicking_the_real_tray_menu(screen, app):
    pid = app.start("open", "--background", **screen.environment).process.pid

    def find(fits):
        return lambda: screen.window_of(pid, fits)

    icon = find(lambda width, height: 8 < width <= PANEL_HEIGHT and height <= PANEL_HEIGHT)
    menu = find(lambda width, height: 100 < width < 600 and height > 100)
    window = find(lambda width, height: width > 800)

    def open_menu():
        """Click until the menu opens, since a click is lost while the panel is placing the icon."""
        if not (opened := menu()) and (place := icon()):
            screen.click(place, place["WIDTH"] // 2, place["HEIGHT"] // 2, button=3)
        return opened

    def choose(rows_from_the_end):
        box = eventually(open_menu, DEADLINE_SECONDS, every=1)
        row = box["HEIGHT"] / 9  # Eight items, with about one more in rules and margins.
        screen.click(box, 60, round(box["HEIGHT"] - row * (rows_from_the_end + 0.7)), button=1)
        eventually(lambda: not menu(), DEADLINE_SECONDS)

    choose(2)  # Pause indexing
    eventually(lambda: app.json("config")["paused"], DEADLINE_SECONDS)
    assert not window()

    choose(1)  # Settings…
    eventually(window, DEADLINE_SECONDS)

    choose(0)  # Quit Codetray
    assert app.process.wait(DEADLINE_SECONDS) == 0
    assert "Traceback" not in app.process.stderr.read()
