"""What the benchmarks share. Each runs the real command in a throwaway home and prints its figures."""

import json
import logging
import shutil
import statistics
import threading
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from codetray.system.files import size_of
from tests.support.isolation import isolate
from tests.support.process import HostProcess
from tests.support.repos import git_repo

# A host with this environment has no model, and so computes no vectors.
NO_MODEL = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "no such folder"}


@contextmanager
def fresh_host(*command, home=None, **environment):
    """Yield a running host, and a folder for scratch files. A given `home` keeps its index for next time."""
    scratch = isolate()
    logging.getLogger("mcp").setLevel(logging.ERROR)  # Its client warns of each host that is killed.
    with HostProcess(Path(home).resolve() if home else scratch / "home") as app:
        yield app.start(*command, **environment), scratch


def copy_as_repository(source, target):
    return git_repo(shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".git")), {})


def family(app):
    return [psutil.Process(app.process.pid), *app.children()]


def memory(app):
    """Return the PSS of the host and its children together."""
    total = 0
    for process in family(app):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total


def cpu_seconds(app):
    """Return the CPU time of the host and its children together, with that of the children that have left."""
    return sum(sum(process.cpu_times()[:4]) for process in family(app))


def disk_space(app):
    """Return the size of the host's data. Stop the host first, so that no write-ahead log counts."""
    return size_of(app.home) - size_of(app.home / "logs") - (app.home / "reserve").stat().st_size


@contextmanager
def peak_memory(app):
    """Yield a list that holds the most seen, looking twice a second."""
    peak, done = [0], threading.Event()

    def watch():
        while not done.wait(0.5):
            peak[0] = max(peak[0], memory(app))

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


class PlainClient:
    """MCP over one HTTP connection, without the time that the SDK's client takes for itself."""

    def __init__(self, endpoint):
        self._connection = HTTPConnection(urlsplit(endpoint.url).netloc)
        self._headers = {
            "Authorization": f"Bearer {endpoint.token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        hello = {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "plain", "version": "1"},
        }
        response, _ = self._post(id=1, method="initialize", params=hello)
        self._headers["Mcp-Session-Id"] = response.headers["mcp-session-id"]
        self._post(method="notifications/initialized")

    def raw(self, tool, /, **arguments):
        _, body = self._post(id=2, method="tools/call", params={"name": tool, "arguments": arguments})
        return json.loads(body)["result"]

    def call(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]

    def _post(self, **message):
        self._connection.request(
            "POST", "/mcp", json.dumps({"jsonrpc": "2.0"} | message).encode(), self._headers
        )
        response = self._connection.getresponse()
        return response, response.read()


@contextmanager
def timed(samples):
    started = time.perf_counter()
    yield
    samples.append(time.perf_counter() - started)


def report(name, seconds):
    ordered = sorted(seconds)
    figures = {
        "p50": statistics.median(ordered),
        "p95": ordered[int(len(ordered) * 0.95)],
        "max": ordered[-1],
    }
    print(
        f"{name:34} n={len(ordered):<5}",
        *(f"{key} {value * 1000:7.1f} ms " for key, value in figures.items()),
    )
