"""A large repository by keyword: indexing it, the first answers, and exact search beside ripgrep.

usage: python -m tests.benchmarks.large FOLDER [--ripgrep PROGRAM] [--usages NAME ...] [--home FOLDER]
                                        [--source FOLDER]

No model is available to the host, so it computes no vectors. --usages times `find_usages` for up to 12
definitions of each name, and takes the first name for the first question after a start. --home keeps the
index. --source runs the `app` folder of another version, and only times its indexing.
"""

import argparse
import random
import re
import statistics
import subprocess
import time
from pathlib import Path

from codetray.indexing.segments import LEAST_SIZE
from codetray.system.files import size_of
from tests.benchmarks.measure import NO_MODEL, PlainClient, fresh_host, peak_memory, report, timed
from tests.support.stored import Stored
from tests.support.waiting import eventually

NO_LITERAL = [
    r"[A-Z]{5}[0-9]{5}[a-z]{2}\b",
    r"\b[0-9]{3}-[0-9]{2}-[0-9]{4}\b",
    r"[a-z]{3}[A-Z]{7}[0-9]{3}[a-z]",
    r"(?i)[xyz]{3}[0-9]{3}[qjk]",
    r"^ {30,}[a-z]+\s[0-9]{5,}",
]
RARE_NAMES = 20
RARE_HITS = 20
DEFINITIONS = 12


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("folder", "--ripgrep", "--home", "--source"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--usages", nargs="+", default=[])
    args = parser.parse_args()
    folder = args.folder.resolve()
    environment = NO_MODEL | ({"PYTHONPATH": str(args.source)} if args.source else {})

    with fresh_host(home=args.home, **environment) as (app, _):
        with peak_memory(app) as peak:
            index(app, folder)
            if not args.source:
                first_answers(app, folder, args.usages, "once searchable")
                wait_for_segments(app)
                if args.ripgrep:
                    exact_searches(PlainClient(app.endpoint), folder, args.ripgrep)
        print(f"peak memory {peak[0] / 1e6:.0f} MB")
        if args.source:
            return
        app.quit()
        database, segments = (app.home / "index.db").stat().st_size, size_of(app.home / "segments")
        print(f"disk: database {database / 1e6:.0f} MB, segments {segments / 1e6:.0f} MB")
        first_answers(app.start(**environment), folder, args.usages, "after a start")
        if args.usages:
            app.quit()
            first_usages(PlainClient(app.start(**environment).endpoint), folder, args.usages[0])
        for name in args.usages:
            usages(PlainClient(app.endpoint), folder, name)


def index(app, folder):
    client, started = PlainClient(app.endpoint), time.perf_counter()
    job_id = client.call("start_indexing_background", repo_path=str(folder))["job_id"]
    while not (job := client.call("get_job_status", job_id=job_id))["searchable"]:
        assert job["status"] in ("pending", "running"), job
        time.sleep(0.25)
    print(f"searchable after {time.perf_counter() - started:.1f} s, with {job['chunks_created']:,} chunks")


def wait_for_segments(app):
    loose = "SELECT total(chunk_count + 1) FROM contents WHERE segment IS NULL"
    eventually(lambda: Stored(app.home).rows(loose)[0][0] < LEAST_SIZE, 600)


def first_answers(app, folder, names, when):
    client, seconds = PlainClient(app.endpoint), []
    for query in ("retry a request that failed", "parse a url", "connection timeout"):
        with timed(seconds):
            assert client.call("search_code", query=query, mode="keyword", repo=str(folder))["results"]
    print(f"first three searches, {when}:", *(f"{one:.2f} s" for one in seconds))
    if names:
        first_usages(client, folder, names[0], "after those searches")


def first_usages(client, folder, name, when="as the first question after a start"):
    with timed(seconds := []):
        found = client.raw("find_usages", symbol=name, repo=str(folder)).get("structuredContent", {})
    print(f"first find_usages, {when}: {seconds[0]:.2f} s,", found.get("total_count", "no"), "uses")


def usages(client, folder, name):
    symbols = client.call("find_symbols", name=name, repo=str(folder), limit=200)["symbols"]
    named = [one["moniker"] for one in symbols if one["name"] == name]
    seconds, unfinished = [], 0
    for moniker in random.Random(0).sample(named, min(len(named), DEFINITIONS)):
        with timed(seconds):
            unfinished += client.call("find_usages", symbol=moniker, repo=str(folder))["timed_out"]
    report(f"find_usages {name}, {unfinished} unfinished", seconds)


def exact_searches(client, folder, ripgrep):
    names = rare_names(client, folder)
    kinds = {
        "text with a rare literal": [("text", name) for name in names],
        "regex with a rare literal": [("regex", rf"(?i)\b{name[:-1]}[a-z_]\w*") for name in names],
        "regex with no literal": [("regex", pattern) for pattern in NO_LITERAL],
    }
    for kind, questions in kinds.items():
        ours, theirs = [], []
        for mode, query in questions:
            # Asking for files makes Codetray find every match, as ripgrep does.
            with timed(ours):
                found = client.call("search_code", query=query, mode=mode, output="files", repo=str(folder))
            options = ["--fixed-strings" if mode == "text" else "--no-unicode", "--hidden", "--glob=!.git"]
            with timed(theirs):
                command = [ripgrep, "--count", *options, "--regexp", query, "."]
                counts = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
            # ripgrep also reads the files that are too large to search, which the answer names in a notice.
            expected = {line[2:].rpartition(":")[0] for line in counts.splitlines()}
            assert not found["timed_out"]
            assert {one["file_path"] for one in found["matches"]} <= expected, query
            assert found["total_files"] == len(expected) or found["notices"], query
        report(kind, ours)
        report("  ripgrep", theirs)
        print(f"  ratio of the medians {statistics.median(ours) / statistics.median(theirs):.3f}")


def rare_names(client, folder):
    """Return names from files that are chosen at random, each of which stands in only a few places."""
    chance, names = random.Random(0), []
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".c", ".py"))
    while len(names) < RARE_NAMES:
        if words := re.findall(r"\b[a-z][a-z_]{7,29}\b", chance.choice(paths).read_text(errors="replace")):
            name = chance.choice(words)
            found = client.call(
                "search_code", query=name[:-1], mode="text", limit=RARE_HITS, repo=str(folder)
            )
            names += [name] * bool(found["results"] and not found["next_cursor"])
    return names


if __name__ == "__main__":
    main()
