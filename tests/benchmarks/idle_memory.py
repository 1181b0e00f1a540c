"""The memory of the tray app when its window has been closed for 20 minutes, after indexing and searching.

usage: python -m tests.benchmarks.idle_memory FOLDER [--home FOLDER] [--wait SECONDS]

It starts an X server and a panel of its own. --home keeps the index, for the next run to start from. --wait
replaces the 20 minutes, and shortens the app's timers in proportion.
"""

import argparse
import time
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.measure import PlainClient, family, memory, timed
from tests.benchmarks.speed import QUESTIONS
from tests.support.isolation import isolate
from tests.support.process import HostProcess
from tests.support.screen import Screen
from tests.support.waiting import eventually

WAIT_SECONDS = 1200
SHORTER_TIMERS = """
from codetray.system import workers
from codetray.upkeep import maintenance
maintenance._UNUSED_SECONDS *= {share}
maintenance._FREE_MEMORY_SECONDS *= {share}
workers._IDLE_SECONDS = min(workers._IDLE_SECONDS, maintenance._UNUSED_SECONDS)
"""


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--wait", type=float, default=WAIT_SECONDS)
    args = parser.parse_args()
    folder, scratch = str(args.folder.resolve()), isolate()

    with ExitStack() as cleanup:
        screen = Screen(cleanup)
        app = cleanup.enter_context(HostProcess((args.home or scratch / "home").resolve()))
        if args.wait != WAIT_SECONDS:
            app.patch(SHORTER_TIMERS.format(share=args.wait / WAIT_SECONDS))
        agent = app.start("open", **screen.environment).agent()
        agent.wait(agent.start(folder), timeout=7200)
        ask(PlainClient(app.endpoint), folder)
        show("in use, with the window open", app)

        close_window(screen, app.process.pid)
        time.sleep(args.wait)
        show(f"idle for {args.wait:.0f} s, with the window closed", app)

        with timed(seconds := []):
            found = PlainClient(app.endpoint).call("search_code", query=QUESTIONS[0], repo=folder)
        assert found["index"]["semantic"], found["notices"]
        print(f"the next search is answered by meaning in {seconds[0]:.1f} s")
        app.quit()


def ask(client, folder):
    for question in QUESTIONS:
        client.call("search_code", query=question, repo=folder)
        word = question.split()[-1]
        client.call("search_code", query=word, mode="text", repo=folder)
        for symbol in client.call("find_symbols", name=word, repo=folder, limit=1)["symbols"]:
            client.call("find_usages", symbol=symbol["moniker"], repo=folder)
    client.call("get_overview", repo=folder)


def close_window(screen, pid):
    """Close the window with the keyboard, and accept the sheet that says that the app keeps running."""

    def is_closed():
        if window := screen.window_of(pid, lambda width, height: width > 800):
            screen.xdotool("windowfocus", window["WINDOW"], "key", "ctrl+w", "sleep", 1, "key", "Return")
        return window is None

    eventually(is_closed, every=1)


def show(name, app):
    parts = " + ".join(f"{one.memory_full_info().pss / 1e6:.0f}" for one in family(app))
    resident = sum(one.memory_info().rss for one in family(app)) / 1e6
    print(
        f"{name}: {memory(app) / 1e6:.0f} MB ({parts}, the host first), {resident:.0f} MB resident",
        flush=True,
    )


if __name__ == "__main__":
    main()
