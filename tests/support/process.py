"""The real `codetray` command, in a home of its own."""

import json
import os
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil

from codetray.remote.client import running_host
from codetray.system.home import Home
from tests.support import job_gate
from tests.support.agent import Agent
from tests.support.fork_server import ForkedPopen
from tests.support.patience import LONG_WAITS, source_setting
from tests.support.repos import write
from tests.support.systems import WINDOWS
from tests.support.waiting import eventually

PYTHON = [sys.executable, "-P"]
CODETRAY = [*PYTHON, "-m", "codetray"]


class HostProcess:
    """A home, the host process that serves it, and the commands that are run against it."""

    fork_server = None  # Tests have one. Benchmarks do not, so they measure real starts.

    def __init__(self, home):
        self.home = home
        self.environment = {"CODETRAY_HOME": str(home)}
        self.prefix = []  # A command that the host runs under.
        self.program = ["-m", "codetray"]  # What Python runs as the host.
        self.may_fork = True
        self.process = None
        self._agents = []
        self._spawned = []
        home.mkdir(parents=True, exist_ok=True)
        (home / "settings.json").write_text('{"port": 0}')  # Never the port of a real Codetray.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._close_agents()
        with suppress(OSError, psutil.Error):  # A command may have started a host by itself.
            host = psutil.Process(json.loads((self.home / "host.json").read_text())["pid"])
            if host.environ().get("CODETRAY_HOME") == str(self.home):
                _kill_tree(host)
        for process in self._spawned:
            with suppress(psutil.NoSuchProcess):
                if process.poll() is None:
                    _kill_tree(psutil.Process(process.pid))
            process.communicate()
        Home.at(self.home).reserve_file.unlink(missing_ok=True)  # pytest keeps hundreds of homes.

    def patch(self, source):
        """Run `source` first in every host that is started from now on, but not in its children."""
        self.program = ["-c", f"{source}\nimport sys, codetray.main\nsys.exit(codetray.main.main())"]

    def be_patient(self):
        """Have a call wait for the index to catch up, however slow the machine is."""
        self.patch(source_setting(LONG_WAITS))

    def use_gate(self, gate):
        """Put a `JobGate` into every host that is started from now on."""
        self.program = [job_gate.__file__]
        self.environment["JOB_GATE"] = str(gate.folder)

    def spawn(self, *arguments, **environment):
        command = [*self.prefix, *PYTHON, *self.program, *arguments]
        self._spawned.append(self._popen(command, environment, stdin=subprocess.DEVNULL))
        return self._spawned[-1]

    def start(self, *arguments, **environment):
        """Start the host and wait until it answers. The default arguments are `serve --headless`."""
        self.process = self.spawn(*(arguments or ("serve", "--headless")), **environment)

        def answering():
            assert self.process.poll() is None, self.process.communicate()[1]
            running = running_host(Home.at(self.home))
            return running and running[1].pid == self.process.pid and running[1]

        self.endpoint = eventually(answering)
        return self

    def refresh(self):
        """Read the endpoint again, after the port or the token has changed."""
        _, self.endpoint = running_host(Home.at(self.home))
        return self

    def status_with(self, token):
        with closing(HTTPConnection(urlsplit(self.endpoint.url).netloc, timeout=30)) as connection:
            connection.request("POST", "/mcp", "{}", {"Authorization": f"Bearer {token}"})
            return connection.getresponse().status

    def agent(self, project=None, mode="legacy"):
        url = self.endpoint.url + (f"?project={project}" if project else "")
        self._agents.append(Agent(url, self.endpoint.token, mode))
        return self._agents[-1]

    def run(self, *arguments, answer="", cwd=None, **environment):
        with self._popen([*CODETRAY, *arguments], environment, stdin=subprocess.PIPE, cwd=cwd) as process:
            try:
                output = process.communicate(answer, timeout=120)
            finally:
                process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, *output)

    def json(self, *arguments, **options):
        finished = self.run(*arguments, "--json", **options)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def log(self):
        return (self.home / "logs/codetray.log").read_text("utf-8")

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def workers(self):
        found = []
        for child in self.children():
            with suppress(psutil.NoSuchProcess):
                found += [child] * _has_low_priority(child)
        return found

    def quit(self):
        self._close_agents()
        self.json("quit")
        assert self.process.wait(30) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._close_agents()

    def _popen(self, command, environment, **options):
        command, environment = list(map(str, command)), os.environ | self.environment | environment
        options |= {
            "env": environment,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
        }
        server = self.fork_server
        if server and self.may_fork and command[:2] == PYTHON and server.suits(environment):
            return ForkedPopen(server.client, command, **options)
        if WINDOWS and command[0] == sys.executable:
            # There a venv's python.exe only starts the real one, which would be a process with another id.
            environment["__PYVENV_LAUNCHER__"], command[0] = sys.executable, sys._base_executable
        return subprocess.Popen(command, **options)

    def _close_agents(self):
        while self._agents:
            with suppress(Exception):  # Its host may be gone.
                self._agents.pop().close()


def with_sitecustomize(folder, source):
    """Return environment variables under which every new Python process first runs `source`."""
    write(folder, {"sitecustomize.py": "import own_registry\n" * WINDOWS + source})
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def _has_low_priority(process):
    if WINDOWS:
        return process.nice() == psutil.BELOW_NORMAL_PRIORITY_CLASS
    return process.nice() > psutil.Process().nice()


def _kill_tree(root):
    with suppress(psutil.NoSuchProcess):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # Windows says either of one that ends.
                process.kill()
