"""The real desktop over the real host, on a qasync loop that turns whenever a test waits."""

import asyncio

import pytest
import qasync
from PySide6.QtCore import QCoreApplication, QEvent

from codetray.ui.desktop import Desktop, create_application
from tests.ui.driver import Driver


@pytest.fixture
def loop(qapp):
    create_application()
    loop = qasync.QEventLoop(qapp)
    asyncio._set_running_loop(loop)  # pytest-qt turns Qt's loop, so `run_forever` never does this.
    yield loop
    asyncio._set_running_loop(None)
    loop.close()


@pytest.fixture
def launch(loop, qtbot):
    """Start a desktop on a service. Most tests take `ui` instead."""
    desktops = []

    def launch(service):
        desktop = Desktop(service)
        desktops.append(desktop)
        desktop.start()
        driver = Driver(desktop, service, qtbot)
        driver.until(lambda: desktop.store.endpoint and desktop.window.isActiveWindow())
        return driver

    yield launch
    for desktop in desktops:
        desktop.close()
    qtbot.waitUntil(lambda: not asyncio.all_tasks(loop))
    for desktop in desktops:
        desktop.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def ui(host, launch):
    return launch(host.service)
