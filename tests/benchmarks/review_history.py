"""How right `review_changes` is on real commits: `python -m tests.benchmarks.review_history CLONE...`.

`tests`: of a commit that changes up to three source files and one test file, the test's change is left out.
Is that file among the first five? The baseline ranks the same tests by their names alone.
`holding` is the same count without the commits whose test file is only a helper, a fixture or a list.
`broken`: a commit that was merged should break nothing, so each finding is printed, to be read.
`lean`: are the fields, which outweigh the text, within 1.5 times `git show` and the greps they replace?

A commit's id puts it in the half that the weights were tuned on, or in the half that was not looked at.
The host gets no model, so no time goes into vectors.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path, PurePosixPath

from codetray.analysis.scopes import Scope, scope_by_path
from codetray.languages.registry import is_code, language_of
from tests.benchmarks.measure import NO_MODEL, PlainClient, fresh_host
from tests.support.repos import git
from tests.support.waiting import eventually

TEST_CASE = re.compile(
    r"(?m)^\s*(?:(?:async )?def test|func Test|(?:public )?(?:function|void) test|TEST_IMPL"
    r"|@Test|#\[(?:\w+::)?test|(?:it|test)(?:\.\w+)*[ (]['\"`\[\n])"
)


@cache
def scope_of(path):
    language = language_of(path, "")
    return scope_by_path(path, language) if is_code(language) else None


def commits(clone, half):
    """Yield each commit of one half that changes source, newest first, with its sources and its tests."""
    log = git(
        clone, "log", "--no-merges", "--min-parents=1", "--no-renames", "--name-status", "--format=%x00%H"
    )
    for entry in log.split("\0")[1:]:
        commit, *lines = filter(None, entry.splitlines())
        files = [line.split("\t") for line in lines]
        sources = [path for _, path in files if scope_of(path) is Scope.SOURCE]
        if sources and int(commit[-1], 16) % 2 == (half == "unseen"):
            yield commit, sources, {path: status for status, path in files if scope_of(path) is Scope.TESTS}


def has_all_objects(clone, commit):
    """Return whether a commit and its parent can be checked out. A mirror may lack its largest files."""
    listed = git(clone, "rev-list", "--objects", "--no-walk", "--missing=print", commit, f"{commit}^")
    return "\n?" not in listed


def by_name(clone, sources):
    """Return the five test files whose names are most like a changed file's."""

    def bare(path):
        return re.sub(r"[._-]?(tests?|spec)[._-]?", "", PurePosixPath(path).stem.lower())

    def likeness(test):
        pairs = ((bare(test), bare(one), test, one) for one in sources)
        return max(
            (SequenceMatcher(None, a, b).ratio(), SequenceMatcher(None, c, d).quick_ratio())
            for a, b, c, d in pairs
        )

    tests = [one for one in git(clone, "ls-files").splitlines() if scope_of(one) is Scope.TESTS]
    return sorted(tests, key=likeness, reverse=True)[:5]


def holds_tests(file):
    """Return whether a file among the tests has a test of its own. A helper, a fixture or a list has none."""
    return bool(TEST_CASE.search(file.read_text(errors="replace")))


def size_by_hand(clone, changes):
    """Return the size of `git show`, and of a grep for each changed definition that is not new."""
    named = (
        one for one in changes if one["change"] != "added" and not one["file_path"].endswith(one["symbol"])
    )
    # A constructor is called by its type's name.
    names = {
        re.sub(r"\.(__init__|__construct|constructor)$", "", one["symbol"]).split(".")[-1] for one in named
    }
    patterns = [word for name in names for word in ("-e", name)]
    found = subprocess.run(["git", "grep", "-nwF", *patterns], cwd=clone, capture_output=True, check=False)
    return len(git(clone, "show")) + len(found.stdout)


def review(client, clone):
    """Review the files on disk against the commit before, once the index has all of them."""

    def whole():
        if client.call("find_symbols", repo=str(clone), path="no such file")["index"]["state"] != "ready":
            return None
        found = client.call("review_changes", repo=str(clone), base="HEAD^")
        return found["index"]["state"] == "ready" and not found["timed_out"] and found

    return eventually(whole, timeout=300)


def measure(client, clone, options):
    counts = Counter()
    for commit, sources, tests in commits(clone, options.half):
        if counts["commits"] == options.broken and counts["asked"] == options.tests:
            break
        for_broken = counts["commits"] < options.broken
        for_tests = counts["asked"] < options.tests and len(sources) <= 3 and list(tests.values()) == ["M"]
        if not (for_broken or for_tests) or not has_all_objects(clone, commit):
            continue
        git(clone, "checkout", "--force", "--detach", commit)
        if for_broken:
            found = review(client, clone)
            broken = found["broken"]
            counts.update(lean=len(json.dumps(found)) <= 1.5 * size_by_hand(clone, found["changes"]))
            counts.update(commits=1, flagged=bool(broken), lines=len(broken))
            for reason, one in {one["reason"]: one for one in broken}.items():
                print(f"  broken {commit[:10]} {one['file_path']}:{one['line']} {reason}", flush=True)
        if for_tests:
            (test,) = tests
            git(clone, "checkout", "HEAD^", "--", test)
            found = review(client, clone)
            suggested = [one["file_path"] for one in found["tests"]]
            counts.update(asked=1, first=test in suggested[:1], five=test in suggested[:5])
            if holds_tests(clone / test):
                counts.update(holding=1, holding_five=test in suggested[:5])
            counts.update(by_name=test in by_name(clone, sources))
    return counts


def report(name, counts):
    shares = (f"{key} {counts[key] / (counts['asked'] or 1):6.1%}" for key in ("five", "first", "by_name"))
    holding = f"holding {counts['holding_five']}/{counts['holding']}"
    broken = f"broken in {counts['flagged']} of {counts['commits']} commits ({counts['lines']} lines)"
    print(
        f"{name:16} tests n={counts['asked']:<4}",
        *shares,
        holding,
        f" {broken}, lean in {counts['lean']}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--half", choices=("tuned", "unseen"), default="unseen")
    parser.add_argument("--tests", type=int, default=40, help="commits of each clone to ask for tests")
    parser.add_argument("--broken", type=int, default=60, help="commits of each clone to ask what they broke")
    options, total = parser.parse_args(), Counter()
    for source in options.clones:
        with fresh_host(**NO_MODEL) as (app, scratch):
            git(scratch, "clone", "--shared", str(source.resolve()), "clone")
            agent = app.agent()
            agent.wait(agent.start(scratch / "clone"), lambda job: job["searchable"], timeout=600)
            counts = measure(PlainClient(app.endpoint), scratch / "clone", options)
        report(source.name, counts)
        total += counts
    report("all", total)


if __name__ == "__main__":
    main()
