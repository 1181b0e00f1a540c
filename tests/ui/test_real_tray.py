"""The real command, on a real X server with a real panel, worked by a real pointer."""

from contextlib import ExitStack

import pytest

from codetray.system.home import Home
from tests.support.screen import DEADLINE_SECONDS, PANEL_HEIGHT, Screen
from tests.support.systems import LINUX, lacking
from tests.support.waiting import eventually

HELLO = (
    '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25", '
    '"capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}}\n'
)

pytestmark = lacking(LINUX, "Only Linux has an X server")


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
        row = box["HEIGHT"] / 10  # Nine items, with about one more in rules and margins.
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


def test_after_quit_a_bridge_with_no_environment_brings_the_tray_icon_back(app):
    def through_a_bridge():
        assert '"result"' in app.run("stdio", answer=HELLO).stdout
        return app.json("endpoint")

    with ExitStack() as cleanup:
        screen = Screen(cleanup)
        app.start("open", "--background", **screen.environment)
        eventually(Home.at(app.home).desktop_file.exists)
        app.quit()
        app.environment["QT_QPA_PLATFORM"] = "xcb"

        pid = through_a_bridge()["pid"]

        eventually(
            lambda: screen.window_of(pid, lambda width, _: 8 < width <= PANEL_HEIGHT), DEADLINE_SECONDS
        )
        app.json("quit")

    assert through_a_bridge()["headless"]  # That desktop has ended.
