"""Two clients of `codetray stdio`: the SDK's own, and one that writes and reads bare lines."""

import json
import os
import queue
import subprocess
import threading
from contextlib import ExitStack

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.agent import Agent
from tests.support.process import CODETRAY

MODERN = "2026-07-28"
ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
}


class StdioAgent(Agent):
    def __init__(self, app, *arguments, mode="legacy", cwd=None, **environment):
        program, *rest = [*CODETRAY, "stdio", *arguments]
        server = StdioServerParameters(
            command=program, args=rest, cwd=cwd, env=os.environ | app.environment | environment
        )
        self._cleanup = ExitStack()
        self.portal = self._cleanup.enter_context(start_blocking_portal())
        self.client = self._cleanup.enter_context(
            self.portal.wrap_async_context_manager(Client(server, mode=mode))
        )


class Lines:
    """A client that writes and reads bare lines.

    With `modern`, each request carries the envelope that stands in for the handshake. A variable that is
    given as None is not passed on.
    """

    def __init__(self, home, modern=False, **environment):
        self.modern = modern
        environment = os.environ | {"CODETRAY_HOME": str(home)} | environment
        self.process = subprocess.Popen(
            [*CODETRAY, "stdio"],
            env={name: value for name, value in environment.items() if value is not None},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self._lines, self._complaints = queue.SimpleQueue(), []
        self._readers = [
            threading.Thread(target=lambda: list(map(self._lines.put, self.process.stdout))),
            threading.Thread(target=lambda: self._complaints.extend(self.process.stderr)),
        ]
        for reader in self._readers:
            reader.start()

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def notify(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def request(self, request_id, method, **params):
        if self.modern:
            params["_meta"] = ENVELOPE | params.get("_meta", {})
        self.write(
            json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}).encode()
        )

    def call(self, request_id, tool, **arguments):
        self.request(request_id, "tools/call", name=tool, arguments=arguments)

    def greet(self, revision="2025-11-25"):
        """Send the handshake without waiting for its answer."""
        client = {"name": "test", "version": "1"}
        self.request("hello", "initialize", protocolVersion=revision, capabilities={}, clientInfo=client)
        self.notify("notifications/initialized")

    def ready(self):
        if not self.modern:
            self.greet()
            assert "result" in self.read()
        return self

    def read(self):
        return json.loads(self._lines.get(timeout=90))

    def finish(self):
        """End the input. Returns the messages not yet read."""
        self.process.stdin.close()
        assert self.process.wait(90) == 0, self.stderr
        for reader in self._readers:
            reader.join()
        return [self.read() for _ in range(self._lines.qsize())]

    @property
    def stderr(self):
        return b"".join(self._complaints).decode()

    def close(self):
        with self.process:
            self.process.kill()
            for reader in self._readers:
                reader.join()
