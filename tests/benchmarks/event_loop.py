"""The longest that the window's event loop stalls while three jobs start and run, and 1,000 are listed.

usage: python -m tests.benchmarks.event_loop LARGE_FOLDER LARGE_FOLDER LARGE_FOLDER [SECONDS]

All the while it turns pages, searches, scrolls and filters. It exits with 1 on a stall of 100 ms or more.
"""

import asyncio
import itertools
import os
import sys
import time
from contextlib import ExitStack

import qasync
from PySide6.QtCore import Qt, QTimer

from codetray.contract.jobs import JobChanged, StartIndexing, Status
from codetray.contract.settings import MarkHintSeen
from codetray.host.host import Host
from codetray.host.launch import become_host
from codetray.system.home import Home
from codetray.ui.application import create_application
from codetray.ui.desktop import Desktop
from codetray.ui.window import FIRST_RUN_HINT
from tests.benchmarks.measure import report
from tests.support.isolation import isolate
from tests.ui.driver import a_job

LIMIT_SECONDS = 0.1
START_SECONDS = 3  # In which the host starts its workers and loads the model.
TICK_MS = 5
JOBS_LISTED = 1000
QUESTIONS = ("how are passwords hashed", "parse the request headers", "cache expiry")


def main(folders, seconds):
    host = Host(Home.at(isolate() / "home"), port=0)
    application = create_application()
    with ExitStack() as cleanup:
        become_host(host, cleanup, lambda other, endpoint: True)  # It also tunes the interpreter.
        loop = cleanup.enter_context(qasync.QEventLoop(application))
        asyncio.set_event_loop(loop)
        longest = loop.run_until_complete(measure(host.service, folders, seconds))
    sys.exit(longest >= LIMIT_SECONDS)


async def measure(service, folders, seconds):
    service.command(MarkHintSeen(FIRST_RUN_HINT))
    desktop = Desktop(service)
    desktop.start()
    while not desktop.window.isActiveWindow():  # noqa: ASYNC110
        await asyncio.sleep(0.1)

    def start_jobs():
        for folder in folders:
            service.command(StartIndexing(folder))

    def list_jobs():
        for number in range(JOBS_LISTED):
            status = Status.CANCELLED if number % 10 == 0 else Status.COMPLETED
            service.events.publish(JobChanged(a_job(number, status, repo_name=f"repo{number % 20}")))

    try:
        return max(
            await stalls("three jobs starting, from cold", desktop, start_jobs, START_SECONDS),
            await stalls("three jobs running", desktop, lambda: None, seconds),
            await stalls(f"and {JOBS_LISTED:,} jobs listed", desktop, list_jobs, seconds),
        )
    finally:
        desktop.close()


async def stalls(name, desktop, begin, seconds):
    """Time the gaps between the ticks of a timer that should fire every few milliseconds."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    await asyncio.get_running_loop().run_in_executor(None, begin)
    for _ in use(desktop.window):
        await asyncio.sleep(0.15)
        if ticks[-1] - ticks[0] > seconds:
            break
    timer.stop()
    running = sum(job.status is Status.RUNNING for job in desktop.store.active.values())
    assert running == len(desktop.store.repositories) == 3, "the folders are too small"
    gaps = [later - earlier for earlier, later in itertools.pairwise(ticks)]
    report(name, gaps)
    return max(gaps)


def use(window):
    """Yield after each thing that a person does."""
    jobs, finder = window.jobs, window.search.search_panel
    for question in itertools.cycle(QUESTIONS):
        yield window.turn_to(jobs)
        bar = jobs.list.verticalScrollBar()
        for tenth in range(11):
            yield bar.setValue(bar.maximum() * tenth // 10)
        for status in ("Completed", ""):
            yield jobs.status.choose(status)
        yield window.turn_to(window.search)
        yield finder.box.setText(question)
        for row in range(10):
            yield finder.list.setCurrentIndex(finder.list.row_model.index(row))
        for page in (window.repositories, window.agents, window.settings):
            yield window.turn_to(page)


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(
        [os.path.abspath(folder) for folder in sys.argv[1:4]],
        float(sys.argv[4]) if len(sys.argv) == 5 else 20,
    )
