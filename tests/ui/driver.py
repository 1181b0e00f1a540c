"""Works the desktop as a person would, and reads what it shows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from codetray.contract.base import ANYONE
from codetray.contract.jobs import GetJob, Job, StartIndexing, Status

DEADLINE_MS = 60_000

AUTH = {
    "auth.py": "import hashlib\n\n\ndef hash_password(password):\n    return hashlib.sha256(password)\n",
    "mail.py": "def send_invoice(customer):\n    return customer.mailbox.deliver('invoice')\n",
}


class Driver:
    def __init__(self, desktop, service, qtbot):
        self.desktop, self.service, self.qtbot = desktop, service, qtbot
        self.window, self.tray = desktop.window, desktop.tray

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=DEADLINE_MS)
        return condition()

    def start(self, path):
        """Start a job as an agent would, and wait until the window lists it."""
        job_id = self.service.command(StartIndexing(str(path))).job_id
        self.until(lambda: self.job_row(job_id))
        return job_id

    def index(self, path):
        job_id = self.start(path)
        self.until(lambda: self.job_row(job_id).status == "Completed")
        self.until(lambda: {row.status for row in self.window.repositories.list.rows} == {"Up to date"})
        return job_id

    def status(self, job_id):
        return self.service.query(GetJob(job_id)).status

    def job_row(self, job_id):
        return next((row for row in self.window.jobs.list.rows if row.key == job_id), None)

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

    def click_in_row(self, page, row, label):
        self.window.turn_to(page)
        area = page.list.visualRect(page.list.row_model.index_of(row.key))
        [box] = [box for action, box in page.list.painter.buttons(row, area) if action.label == label]
        self.qtbot.mouseClick(page.list.viewport(), Qt.MouseButton.LeftButton, pos=box.center())

    def dialog(self):
        return next((dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()), None)

    def menu(self):
        return [item.text() for item in self.tray.menu.actions() if item.isVisible() and item.text()]

    def choose(self, text):
        [item] = [item for item in self.tray.menu.actions() if item.text().replace("&", "") == text]
        item.trigger()


class Tapped:
    """The real service, with room for a fault: `before` sees each request, and `emit` adds an event."""

    def __init__(self, service, before=lambda request: None):
        self._service, self._before = service, before
        self.requests = []
        self.listeners = []

    def query(self, request, caller=ANYONE):
        self.requests.append(request)
        self._before(request)
        return self._service.query(request, caller)

    def command(self, request, caller=ANYONE):
        self.requests.append(request)
        self._before(request)
        return self._service.command(request, caller)

    def subscribe(self, listener):
        self.listeners.append(listener)
        unsubscribe = self._service.subscribe(listener)
        return lambda: (unsubscribe(), self.listeners.remove(listener))

    def emit(self, event):
        for listener in self.listeners:
            listener(event)


def a_job(number=0, status=Status.RUNNING, **fields):
    """For states that a healthy host does not reach."""
    usual = {
        "job_id": f"00000000-0000-0000-0000-{number:012}",
        "repo_path": "/code/shop",
        "repo_name": "shop",
        "branch": None,
        "project_id": "default",
        "created_at": f"2100-01-01T00:00:00.{number:06}+00:00",
    }
    return Job(status=status, **usual | fields)
