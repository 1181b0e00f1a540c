"""Everyday tasks, by Codetray and by ripgrep or git: `python -m tests.benchmarks.tasks FOLDER`.

FOLDER holds a clone of each repository in `COMMITS`, under its own name. `rg` must be on the PATH.

A task passes if it takes one call, if its answer is right, and if both its text and its fields are at most
1.5 times as long as what the commands print. An answer is right if the text and the fields each hold all that
the task `expects`. Where it expects nothing, the answer must list exactly the lines that the command lists.
The commands are those of someone who already knows every name, which favours them.
"""

import argparse
import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.measure import NO_MODEL, fresh_host
from tests.support.repos import git

MOST_RATIO = 1.5
LONGEST_OVERVIEW = 6000
COMMITS = {
    "usememos/memos": "76a762924306",
    "pydantic/pydantic": "2151025aa512",
    "encode/httpx": "ae1b9f66238f",
    "google/gson": "9835b6f90192",
    "trpc/trpc": "340811ba5320",
    "tokio-rs/axum": "3d78036dcac2",
    "libuv/libuv": "6179e7af8741",
    "Seldaek/monolog": "57eb10283421",
}


class Task(NamedTuple):
    repo: str
    title: str
    tool: str
    arguments: dict
    command: str
    expects: tuple = ()


LINES = {"scope": "source", "output": "lines"}
TASKS = [
    Task(
        "memos",
        "Get oriented",
        "get_overview",
        {},
        "ls . cmd server store internal; head -c 500 README.md",
        ("note-taking", "cmd/memos/main.go", "store/db", "web/src", "APIV1Service"),
    ),
    Task(
        "memos",
        "context.Background() outside tests",
        "search_code",
        {
            "query": "context.Background()",
            "mode": "text",
            "language": "go",
            "exclude": "*_test.go",
            "output": "lines",
        },
        "rg -nF 'context.Background()' -t go -g '!*_test.go'",
    ),
    Task(
        "memos",
        "From the API to SQLite",
        "find_usages",
        {"symbol": "APIV1Service.CreateMemo", "to": "sqlite.DB.CreateMemo"},
        "rg -nw CreateMemo -t go -g '!*_test.go' -g '!proto/gen'",
        ("memo_service.go", "Store.CreateMemo", "s.driver.CreateMemo(ctx, create)"),
    ),
    Task(
        "pydantic",
        "Uses of model_dump outside tests",
        "find_usages",
        {"symbol": "model_dump", **LINES},
        "rg -nw model_dump -t py -g '!tests'",
        ("139: return v.model_dump(", "98: return obj.model_dump()", "1402: return self.model_dump("),
    ),
    Task(
        "pydantic",
        "Calls of warnings.warn",
        "search_code",
        {"query": "warnings.warn($$$)", "mode": "pattern", "language": "python", **LINES},
        "rg -n '^\\s*warnings\\.warn\\(' -t py -g '!tests' -g '!docs'",
    ),
    Task(
        "httpx",
        "From httpx.get to the transport",
        "find_usages",
        {"symbol": "httpx.get", "to": "HTTPTransport.handle_request"},
        "rg -n '(def |[ .])(request|send|_send_\\w+|handle_request)\\(' httpx",
        ("Client.send", "Client._send_handling_redirects", "transport.handle_request(request)"),
    ),
    Task(
        "httpx",
        "Review a commit that moves functions",
        "review_changes",
        {"branch": "7b19cd5f", "base": "7b19cd5f^"},
        "git show 7b19cd5f; git grep -n -e is_https_redirect -e same_origin 7b19cd5f",
        ("_is_https_redirect", "_same_origin", "_redirect_headers", "tests/client/test_headers.py"),
    ),
    Task(
        "gson",
        "Read a method before editing it",
        "read_symbol",
        {"symbol": "Excluder.excludeField"},
        "rg -nw -A45 'boolean excludeField' -t java -I; rg -nw excludeField -t java",
        (
            "public boolean excludeField(",
            "ReflectiveTypeAdapterFactory.includeField",
            "ExposeAnnotationExclu",
        ),
    ),
    Task(
        "gson",
        "Review a commit",
        "review_changes",
        {"branch": "138377c6b", "base": "138377c6b^"},
        "git show 138377c6b",
        ("JsonTreeReader.nextInt", "JsonTreeReaderTest.java"),
    ),
    Task(
        "trpc",
        "Uses of getErrorShape outside tests",
        "find_usages",
        {"symbol": "getErrorShape", **LINES},
        "rg -nw getErrorShape packages -g '*.ts' -g '!*.test.ts' -g '!packages/tests'",
        ("resolveResponse.ts", "adapters/ws.ts", "nodeHTTPRequestHandler.ts"),
    ),
    Task(
        "axum",
        "Files that implement IntoResponse",
        "find_usages",
        {
            "symbol": "axum_core::response::IntoResponse",
            "kind": "implements",
            "scope": "source",
            "output": "files",
        },
        "rg -n 'IntoResponse for' -t rust -g '!examples' -g '!tests'",
        ("axum/src/json.rs", "axum-core/src/response/into_response.rs", "axum/src/response/sse.rs"),
    ),
    Task(
        "libuv",
        "From uv_run to a stream's read",
        "find_usages",
        {"symbol": "uv_run", "to": "uv__read"},
        "rg -nw 'uv__read|uv__stream_io|uv__io_cb|uv__io_poll' src",
        ("uv__io_poll", "uv__stream_io", "uv__read(stream);"),
    ),
    Task(
        "monolog",
        "Every curl_ call",
        "search_code",
        {"query": "curl_\\w+\\(", "mode": "regex", "path": "src", "output": "lines"},
        "rg -n 'curl_\\w+\\(' src",
    ),
]


def faults(task, text, fields, printed):
    """Yield what keeps an answer from passing."""
    if fields["timed_out"] or fields["index"]["state"] != "ready":
        yield "incomplete"
    if fields["next_cursor"] and "paths" not in fields:  # The shortest paths are the answer.
        yield "has more pages"
    as_json = json.dumps(fields)
    most = LONGEST_OVERVIEW if task.tool == "get_overview" else MOST_RATIO * len(printed)
    if max(len(text), len(as_json)) > most:
        yield "too long"
    yield from (f"lacks {one}" for one in task.expects if one not in text or one not in as_json)
    if not task.expects:
        ours = {(one["file_path"], line.split(":")[0]) for one in fields["matches"] for line in one["lines"]}
        theirs = {tuple(line.split(":")[:2]) for line in printed.splitlines()}
        yield from (f"differs at {':'.join(one)}" for one in sorted(ours ^ theirs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, has_failed = parser.parse_args().folder.resolve(), False
    commits = {name.partition("/")[2]: commit for name, commit in COMMITS.items()}
    print(f"{'':48} {'text':>6} {'fields':>6} {'rg':>6}")
    with fresh_host(**NO_MODEL) as (app, scratch):
        agent = app.agent()
        for repo, tasks in groupby(TASKS, lambda task: task.repo):
            clone = scratch / repo
            git(scratch, "clone", "--shared", str(folder / repo), repo)
            git(clone, "checkout", "--detach", commits[repo])
            agent.wait(agent.start(clone), lambda job: job["searchable"], timeout=600)
            for task in tasks:
                printed = subprocess.check_output(
                    task.command, shell=True, cwd=clone, stdin=subprocess.DEVNULL, text=True
                )
                result = agent.raw(task.tool, repo=repo, **task.arguments)
                text, fields = result.content[0].text, result.structured_content
                found = [text] if result.is_error else list(faults(task, text, fields, printed))
                has_failed |= bool(found)
                sizes = f"{len(text):6} {len(json.dumps(fields)):6} {len(printed):6}"
                print(f"{repo:9} {task.title:38} {sizes}  {'; '.join(found) or 'passes'}", flush=True)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
