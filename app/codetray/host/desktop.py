"""The host as a tray app."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import qasync
from PySide6.QtCore import QSocketNotifier, QtMsgType, qInstallMessageHandler

from codetray.contract.base import Event
from codetray.contract.errors import CodetrayError
from codetray.contract.host import Endpoint, QuitRequested, ShowWindow
from codetray.contract.installation import SwitchToInstalled, Uninstall
from codetray.host.host import Host
from codetray.host.installation.commands import start_installed
from codetray.host.installation.uninstall import uninstall
from codetray.host.launch import become_host
from codetray.host.signals import signal_sockets
from codetray.remote.client import Remote
from codetray.system.app_nap import prevent_app_nap
from codetray.system.desktop_session import remember_desktop
from codetray.system.home import Home
from codetray.system.platform import MACOS
from codetray.system.ports import PortUnavailableError, free_port
from codetray.ui.application import create_application
from codetray.ui.desktop import Desktop
from codetray.ui.dialogs import ask_for_port, show_fatal_error, show_removal

log = logging.getLogger(__name__)


def run_desktop(
    home: Home,
    port: int | None,
    folder: str | None,
    say: Callable[[str], None],
    *,
    show_window: bool,
    asks: bool,
) -> int | None:
    """Run the tray app until it is told to quit, and return the exit code.

    It takes over from a headless host or an older one. If a tray app is running already, its window is raised
    instead and the result is None. If it cannot start, it shows a dialog only if it `asks`.
    """
    # This comes first, so that a display that does not work costs nobody a running host.
    with _reporting_display_errors(say):
        application = create_application()

    def yields_to(other: Remote, endpoint: Endpoint) -> bool:
        if show_window and not endpoint.headless:
            other.command(ShowWindow())
        return not endpoint.headless

    with ExitStack() as stack:
        while True:
            host = Host(home, port)
            try:
                if not become_host(host, stack, yields_to):
                    return None
                break
            except CodetrayError as error:
                if not asks:
                    raise
                if (port := _another_port(error, say)) is None:
                    return 1
        remember_desktop(home)
        if MACOS and not prevent_app_nap():
            log.warning("macOS may slow Codetray down while its window is hidden.")
        if not show_window:
            application.stay_in_background()
        with qasync.QEventLoop(application) as loop:
            asyncio.set_event_loop(loop)
            loop.run_until_complete(_show(host, folder, show_window))
    match host.ended_by:
        case SwitchToInstalled():
            start_installed(home, ["open"])
        case Uninstall(data=data):
            show_removal(uninstall(home, data=data))
    return 0


def _another_port(error: CodetrayError, say: Callable[[str], None]) -> int | None:
    """Say why the host cannot start, and return another port if the user picks one."""
    if isinstance(error, PortUnavailableError):
        say(f"{error.message} Pick another in the dialog, or with --port.")
        return ask_for_port(error.message, free_port())
    say(error.message)
    show_fatal_error(error.message)
    return None


async def _show(host: Host, folder: str | None, show_window: bool) -> None:
    loop = asyncio.get_running_loop()
    quitting = asyncio.Event()

    def on_event(event: Event) -> None:
        if isinstance(event, QuitRequested):
            loop.call_soon_threadsafe(quitting.set)

    unsubscribe = host.service.subscribe(on_event)
    desktop = Desktop(host.service)
    try:
        with _on_signal(quitting.set):
            desktop.start(show_window)
            if folder:
                desktop.actions.index(folder)
            if not host.quit_requested:
                await quitting.wait()
    finally:
        unsubscribe()
        desktop.close()


@contextmanager
def _on_signal(action: Callable[[], None]) -> Iterator[None]:
    """Call `action` on SIGINT or SIGTERM."""
    with signal_sockets() as (reader, _):
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        notifier.activated.connect(lambda: action())
        try:
            yield
        finally:
            notifier.setEnabled(False)


@contextmanager
def _reporting_display_errors(say: Callable[[str], None]) -> Iterator[None]:
    """Exit with a useful message if the display cannot be opened.

    Qt itself would abort, with advice to reinstall.
    """

    def on_message(kind: QtMsgType, _: object, message: str) -> None:
        if kind is not QtMsgType.QtFatalMsg:
            say(message)
            return
        say("codetray: The display cannot be opened. To run without one: codetray serve --headless")
        os._exit(1)

    qInstallMessageHandler(on_message)
    try:
        yield
    finally:
        qInstallMessageHandler(None)
