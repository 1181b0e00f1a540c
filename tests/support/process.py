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
from tests.support.agent import Agent
from tests.support.waiting import eventually

CODETRAY = [sys.executable, "-P", "-m", "codetray"]


class HostProcess:
    def __init__(self, home):
        self.home = home
        self.environment = {"CODETRAY_HOME": str(home)}
        self.prefix = []  # A command that the host runs under.
        self.process = None
        self._agents = []
        self._spawned = []
        home.mkdir(parents=True, exist_ok=True)
        (home / "settings.json").write_text('{"port": 0}')  # Never the port of a real Codetray.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._close_agents()
        with suppress(OSError, psutil.Error):  # Also a host that a command started by itself.
            host = psutil.Process(json.loads((self.home / "host.json").read_text())["pid"])
            if host.environ().get("CODETRAY_HOME") == str(self.home):
                for process in [host, *host.children(recursive=True)]:
                    process.kill()
        for process in self._spawned:
            process.kill()
            process.communicate()

    def spawn(self, *arguments, **environment):
        process = subprocess.Popen(
            [*self.prefix, *CODETRAY, *map(str, arguments)],
            env=os.environ | self.environment | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self._spawned.append(process)
        return process

    def start(self, *arguments, **environment):
        """`codetray serve --headless`, unless other arguments are given."""
        self.process = self.spawn(*(arguments or ("serve", "--headless")), **environment)

        def answering():
            assert self.process.poll() is None, self.process.communicate()[1]
            running = running_host(Home.at(self.home))
            return running and running[1].pid == self.process.pid and running[1]

        self.endpoint = eventually(answering)
        return self

    def refresh(self):
        """After the port or the token has changed."""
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
        return subprocess.run(
            [*CODETRAY, *map(str, arguments)],
            env=os.environ | self.environment | environment,
            input=answer,
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def json(self, *arguments, **options):
        finished = self.run(*arguments, "--json", **options)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def log(self):
        return (self.home / "logs/codetray.log").read_text()

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def workers(self):
        found = []
        for child in self.children():
            with suppress(psutil.NoSuchProcess):
                found += [child] * (child.nice() > psutil.Process().nice())
        return found

    def quit(self):
        self._close_agents()
        self.json("quit")
        assert self.process.wait(30) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._close_agents()

    def _close_agents(self):
        while self._agents:
            with suppress(Exception):  # Its host may be gone.
                self._agents.pop().close()
