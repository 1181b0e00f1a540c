"""What the benchmarks share. Each runs the real command in a throwaway home and prints its figures."""

import logging
import shutil
import statistics
import time
from contextlib import contextmanager

import psutil

from tests.support.isolation import isolate
from tests.support.process import HostProcess
from tests.support.repos import git_repo


@contextmanager
def fresh_host(*command):
    """A running host, and a folder for scratch files."""
    scratch = isolate()
    logging.getLogger("mcp").setLevel(logging.ERROR)  # Its client warns of each host that is killed.
    with HostProcess(scratch / "home") as app:
        yield app.start(*command), scratch


def copy_as_repository(source, target):
    return git_repo(shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".git")), {})


def family(app):
    return [psutil.Process(app.process.pid), *app.children()]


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
