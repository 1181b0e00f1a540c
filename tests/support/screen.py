"""A real X server with a real panel."""

import os
import shutil
import subprocess

from tests.support.waiting import eventually

DEADLINE_SECONDS = 60
PANEL_HEIGHT = 32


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
        """Return the place and size of a visible window of that process, if one `fits(width, height)`."""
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
