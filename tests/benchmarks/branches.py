"""What a worktree and a branch cost, once the main checkout is indexed.

usage: python -m tests.benchmarks.branches FOLDER OTHER_VERSION_OF_IT
"""

import shutil
import sys
import time
from pathlib import Path

from tests.benchmarks.measure import copy_as_repository, disk_space, fresh_host, report, timed
from tests.support.repos import commit, git
from tests.support.stored import Stored

WORKTREES = 50
QUESTIONS = [
    "how are passwords hashed",
    "where is the csrf token checked",
    "build the sql for a join",
    "send an email",
    "find the template for a name",
    "cache a view's response",
    "detect changes to models for a migration",
    "validate an uploaded image",
    "match a url to a view",
    "expire a session",
]


def main(folder, other):
    with fresh_host() as (app, scratch):
        main_checkout = two_branches(folder, other, scratch)
        app.agent().wait(app.agent().start(main_checkout), timeout=3600)
        disk, stored = settled_size(app), Stored(app.home)
        vectors = len(stored.work()[1])
        print(f"one checkout: {disk / 1e6:.1f} MB, {vectors:,} vectors")

        samples = []
        for number in range(WORKTREES):
            worktree = scratch / f"worktree{number}"
            git(main_checkout, "worktree", "add", "--detach", worktree)
            agent = app.agent()
            agent.search("warm", repo=str(main_checkout))
            with timed(samples):
                found = agent.search(QUESTIONS[0], repo=str(worktree))
            assert (found["index"]["state"], found["index"]["semantic"]) == ("ready", True), found["index"]
            if number in (0, WORKTREES - 1):
                added = len(stored.work()[1]) - vectors
                print(
                    f"{number + 1} worktrees: {settled_size(app) / disk - 1:+.1%} disk, {added} new vectors"
                )
        report("a new worktree's first answer", samples)

        agent, before = app.agent(), stored.work()
        for branch in ("same", "other"):
            started = time.perf_counter()
            while agent.search(QUESTIONS[0], repo=str(main_checkout), branch=branch)["index"][
                "pending_files"
            ]:
                time.sleep(0.1)
            searchable = time.perf_counter() - started
            agent.wait(agent.start(main_checkout, branch=branch), timeout=3600)
            parses, new = (len(now - then) for now, then in zip(stored.work(), before, strict=True))
            differing = git(
                main_checkout, "diff", "--name-only", "--diff-filter=AM", "--no-renames", "main", branch
            )
            print(
                f"{branch}: {len(differing.splitlines())} files differ, {parses} parsed, {new:,} vectors; "
                f"searchable in {searchable:.1f} s, complete in {time.perf_counter() - started:.1f} s"
            )

        fresh = copy_as_repository(other, scratch / "fresh")
        agent.wait(agent.start(fresh), timeout=3600)
        same = sum(
            top(agent, question, repo=str(main_checkout), branch="other")
            == top(agent, question, repo=str(fresh))
            for question in QUESTIONS
        )
        print(f"the same ten results, in order, as a fresh index: {same} of {len(QUESTIONS)} questions")


def two_branches(folder, other, scratch):
    root = copy_as_repository(folder, scratch / "main")
    git(root, "branch", "same")
    git(root, "switch", "--create", "other")
    git(root, "rm", "-rq", ".")
    shutil.copytree(other, root, dirs_exist_ok=True)
    commit(root)
    git(root, "switch", "main")
    return root


def settled_size(app):
    app.quit()
    size = disk_space(app)
    app.start()
    return size


def top(agent, question, **where):
    return [(one["file_path"], one["start_line"]) for one in agent.search(question, **where)["results"]]


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:])) if len(sys.argv) == 3 else sys.exit(__doc__)
