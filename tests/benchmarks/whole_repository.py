"""How long `get_overview` and a whole `check_rules` take over HTTP: first, and again after one edit.

usage: python -m tests.benchmarks.whole_repository FOLDER

FOLDER is a checkout of tokio, which the rules and the edits are written for. It is copied, and indexed
without vectors. Each tool is the first question of a new host. After an edit, `saved in` is the time until
the index has the file, and the answer's time follows that. The last answer must equal that of a new host.
"""

import sys
import time
from contextlib import contextmanager

from codetray.contract.rules import ROOT_FILE
from tests.benchmarks.measure import NO_MODEL, PlainClient, copy_as_repository, cpu_seconds, fresh_host
from tests.support.isolation import isolate
from tests.support.repos import write

RULES = """\
default_rules = false

[aliases]
in_tokio = "source ~ '**/dir:tokio/dir:src/**'"

[[refs.where]]
id = "tokio-ignores-the-crates-above-it"
expr = "$in_tokio => NOT target ~ '**/dir:/^tokio-(util|stream|test)$/**'"

[[refs.where]]
id = "only-tokio-uses-the-scheduler"
expr = "NOT $in_tokio => NOT target ~ '**/module:runtime/module:scheduler/**'"

[[refs.where]]
id = "sync-stays-off-the-runtime"
expr = "source ~ '**/dir:src/module:sync/**' => NOT target ~ '**/dir:src/module:runtime/**'"

[[refs.where]]
id = "util-is-the-lowest-layer"
expr = "source ~ '**/dir:src/module:util/**' => NOT target ~ '**/dir:src/module:/^(net|fs|time|task)$/**'"

[[rust.refs.where]]
id = "no-cycles"
severity = "warn"
expr = "acyclic(kind = imports_symbol)"

[[rust.struct.where]]
id = "camel-case"
expr = "name =~ '^[A-Z][A-Za-z0-9]*$'"

[[rust.fn.where]]
id = "short-and-snake-case"
expr = "lines <= 150 AND name =~ '^[a-z_][a-z0-9_]*$'"
"""
IDLE_CPU_SECONDS = 0.05
LEAF, ROOT, HUB = "tokio/src/fs/copy.rs", "tokio/src/lib.rs", "tokio/src/runtime/mod.rs"
HANDLE, MUTEX = "tokio/src/runtime/handle.rs", "tokio/src/sync/mutex.rs"
CURRENT = "    pub fn current() -> Self {\n"
# Each edit has a file, the text to replace, and what replaces it. With no text to replace, it is appended.
EDITS = {
    "a function in a leaf": (LEAF, "", "pub fn novel() {}\n"),
    "a use in a leaf": (LEAF, "", "use crate::runtime::Handle;\n"),
    "a function in lib.rs": (ROOT, "", "pub fn new() {}\n"),
    "a use in lib.rs": (ROOT, "", "use std::sync::Arc;\n"),
    "a re-export in mod.rs": (HUB, "", "pub use crate::sync::Notify;\n"),
    "a line in a body": (HANDLE, CURRENT, f"{CURRENT}        let inner = crate::sync::Notify::new();\n"),
    "a method of a central type": (HANDLE, "impl Handle {\n", "impl Handle {\n    pub fn len(&self) {}\n"),
    "a use that breaks a rule": (MUTEX, "", "use crate::runtime::Builder;\n"),
    "another result type": (HANDLE, CURRENT, CURRENT.replace("Self", "super::Runtime")),
}


def main(source):
    scratch = isolate()
    folder = copy_as_repository(source, scratch / "tokio")
    write(folder, {ROOT_FILE: RULES})

    @contextmanager
    def new_host():
        with fresh_host(home=scratch / "home", **NO_MODEL) as (app, _):
            yield app

    with new_host() as app:
        agent = app.agent()
        agent.wait(agent.start(folder), lambda job: job["searchable"], timeout=600)
    for tool in ("get_overview", "check_rules"):
        originals = {path: (folder / path).read_text() for path, _, _ in EDITS.values()}
        with new_host() as app:
            client = _when_idle(app)
            _measure(app, client, tool, "first")
            _measure(app, client, tool, "no edit")
            for name, (path, old, new) in EDITS.items():
                seconds = _save(client, folder / path, old, new)
                last = _measure(app, client, tool, f"{name}, saved in {seconds:.2f} s")
        with new_host() as app:
            assert _measure(app, _when_idle(app), tool, "first, in another host") == last
        write(folder, originals)


def _when_idle(app):
    """Return a client once the host has looked through the folder, as it does at each start."""
    cpu = -1
    while (now := cpu_seconds(app)) - cpu > IDLE_CPU_SECONDS:
        cpu = now
        time.sleep(1)
    return PlainClient(app.endpoint)


def _save(client, file, old, new):
    """Make an edit, and return the time until the index has it. Listing the rules reads no code."""
    text, started = file.read_text(), time.perf_counter()
    assert old in text, f"{file} no longer has {old!r}"
    file.write_text(text.replace(old, new, 1) if old else text + new)
    while client.call("check_rules", repo="tokio", action="list")["index"]["pending_files"]:
        pass
    return time.perf_counter() - started


def _measure(app, client, tool, label):
    """Print the time of one whole answer, and return it without the fields that differ between hosts."""
    cpu, started = cpu_seconds(app), time.perf_counter()
    timeouts = 0
    while (answer := client.call(tool, repo="tokio")).get("timed_out"):
        timeouts += 1  # Asking again gets further.
    wall, cpu = time.perf_counter() - started, cpu_seconds(app) - cpu
    assert not answer["index"].get("pending_files"), answer["index"]
    counts = "".join(f"  {answer[key]} {key}" for key in ("errors", "warnings") if key in answer)
    counts += f"  TIMED OUT {timeouts} times" * bool(timeouts)
    print(f"{tool:13} {label:44} wall {wall:5.2f} s  CPU {cpu:5.2f} s{counts}", flush=True)
    return {key: value for key, value in answer.items() if key not in ("index", "next_cursor", "notices")}


if __name__ == "__main__":
    main(*sys.argv[1:])
