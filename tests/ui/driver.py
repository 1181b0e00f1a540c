"""Works the desktop as a person would, and reads what it shows."""

from contextlib import closing

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from codetray.contract.base import ANYONE
from codetray.contract.jobs import GetJob, Job, JobChanged, StartIndexing, Status
from codetray.contract.settings import GetSettings
from tests.support.agent import Agent

DEADLINE_MS = 60_000

AUTH = {
    "auth.py": "import hashlib\n\n\ndef hash_password(password):\n    return hashlib.sha256(password)\n",
    "mail.py": "def send_invoice(customer):\n    return customer.mailbox.deliver('invoice')\n",
}


class Driver:
    def __init__(self, desktop, service, qtbot):
        self.desktop, self.service, self.qtbot = desktop, service, qtbot
        self.window, self.tray = desktop.window, desktop.tray
        self.notifications = []
        desktop.notifier.announced.connect(lambda title, text: self.notifications.append((title, text)))

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=DEADLINE_MS)
        return condition()

    def start(self, path, name=None):
        """Start a job as an agent would, and wait until the window lists it."""
        job_id = self.service.command(StartIndexing(str(path), name)).job_id
        self.until(lambda: self.job_row(job_id))
        return job_id

    def index(self, path, name=None):
        job_id = self.start(path, name)
        self.until(lambda: self.job_row(job_id).status == "Completed")
        self.until(lambda: {row.status for row in self.window.repositories.list.rows} == {"Up to date"})
        return job_id

    def status(self, job_id):
        return self.service.query(GetJob(job_id)).status

    def job_row(self, job_id):
        return self.row(self.window.jobs.list, job_id)

    def row(self, rows, key):
        return next((row for row in rows.rows if row.key == key), None)

    def repository_row(self, status):
        """Wait until the only repository's row has this status, and return it."""
        rows = self.window.repositories.list
        self.until(lambda: [row.status for row in rows.rows] == [status])
        return rows.rows[0]

    def announce(self, *jobs):
        """Announce jobs that the host does not have, and wait until the window knows the last."""
        for job in jobs:
            self.service.emit(JobChanged(job))
        self.until(lambda: self.desktop.store.jobs.get(jobs[-1].job_id) is jobs[-1])

    def settings(self):
        return self.service.query(GetSettings())

    def sent(self, kind):
        return [request for request in self.service.requests if isinstance(request, kind)]

    def queues(self):
        """The titles under each heading of the job list."""
        queues = {}
        for row in self.window.jobs.list.rows:
            if row.heading:
                titles = queues[row.key] = []
            else:
                titles.append(row.title)
        return queues

    def click(self, button):
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def agent(self, name):
        endpoint = self.desktop.store.endpoint
        return closing(Agent(endpoint.url, endpoint.token, name=name))

    def click_row(self, rows, row):
        centre = rows.visualRect(rows.row_model.index_of(row.key)).center()
        self.qtbot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=centre)

    def click_in_row(self, rows, row, label):
        """Click a row's button, or else the item of that name in its menu."""
        for page in self.window.pages:
            if page.isAncestorOf(rows):
                self.window.turn_to(page)
        index = rows.row_model.index_of(row.key)
        rows.scrollTo(index)
        boxes = {action.label: box for action, box in rows.painter.buttons(row, rows.visualRect(index))}
        box = boxes.get(label) or boxes["More"]
        self.qtbot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=box.center())
        if label not in boxes:
            [menu] = [menu for menu in rows.findChildren(QMenu) if menu.isVisible()]
            [item] = [item for item in menu.actions() if item.text() == label]
            menu.setActiveAction(item)
            self.qtbot.keyClick(menu, Qt.Key.Key_Return)

    def drop(self, *urls):
        """Drop URLs as a file manager that would rather move them, and return the action taken, if any."""
        data = QMimeData()
        data.setUrls([QUrl(url) for url in urls])
        offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(
                QPointF(400, 300), offered, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
            )
            QApplication.sendEvent(self.window, event)
            if not event.isAccepted():
                return None
        return event.dropAction()

    def dialog(self):
        return next((dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()), None)

    def menu(self):
        return [item.text() for item in self.tray.menu.actions() if item.isVisible() and item.text()]

    def tray_says(self, *lines):
        self.until(lambda: tuple(self.menu()[: len(lines)]) == lines)

    def choose(self, text):
        [item] = [item for item in self.tray.menu.actions() if item.text().replace("&", "") == text]
        item.trigger()


class ServiceSpy:
    """The real service, with room for a fault: `before` sees each request, and `emit` adds an event."""

    def __init__(self, service):
        self._service = service
        self.before = lambda request: None
        self.requests = []
        self.listeners = []

    def query(self, request, caller=ANYONE):
        self.requests.append(request)
        self.before(request)
        return self._service.query(request, caller)

    def command(self, request, caller=ANYONE):
        self.requests.append(request)
        self.before(request)
        return self._service.command(request, caller)

    def subscribe(self, listener):
        self.listeners.append(listener)
        unsubscribe = self._service.subscribe(listener)
        return lambda: (unsubscribe(), self.listeners.remove(listener))

    def emit(self, event):
        for listener in self.listeners:
            listener(event)


def a_job(number=0, status=Status.RUNNING, **fields):
    """Make up a job, for states that a healthy host does not reach."""
    usual = {
        "job_id": f"00000000-0000-0000-0000-{number:012}",
        "repo_path": "/code/shop",
        "repo_name": "shop",
        "branch": None,
        "project_id": "default",
        "created_at": f"2100-01-01T00:00:00.{number:06}+00:00",
    }
    return Job(status=status, **usual | fields)
