"""How long `review_changes` takes: `python -m tests.benchmarks.review_speed SOURCES`, such as Django's.

It edits one function's body at a time, in Python files that are chosen by chance. The host gets no model, so
that no work on vectors runs beside it.
"""

import random
import re
import sys
import time
from collections import defaultdict

from codetray.analysis.scopes import Scope
from tests.benchmarks.measure import NO_MODEL, PlainClient, copy_as_repository, fresh_host, report, timed
from tests.benchmarks.review_history import scope_of
from tests.support.repos import commit, git

ROUNDS = 20
HEADER = re.compile(r"^( *)def \w+\(.*\).*:\n", re.MULTILINE)


def edit(path, choose):
    text = path.read_text()
    header = choose.choice(list(HEADER.finditer(text)))
    path.write_text(f"{text[: header.end()]}{header[1]}    print({choose.random()})\n{text[header.end() :]}")


def main(source):
    samples, choose = defaultdict(list), random.Random(0)
    with fresh_host(**NO_MODEL) as (app, scratch):
        folder = copy_as_repository(source, scratch / "repo")
        paths = (
            folder / one
            for one in git(folder, "ls-files", "*.py").splitlines()
            if scope_of(one) is Scope.SOURCE
        )
        editable = [one for one in paths if HEADER.search(one.read_text())]
        agent, client = app.agent(), PlainClient(app.endpoint)
        agent.wait(agent.start(folder), lambda job: job["searchable"], timeout=1200)

        def review(name, **arguments):
            with timed(samples[name]):
                found = client.call("review_changes", repo=str(folder), **arguments)
            assert found["changes"], found
            assert not found["timed_out"], found

        for number in range(ROUNDS):
            edit(choose.choice(editable), choose)
            review("first edit after a commit" if number else "first call of all")
            edit(choose.choice(editable), choose)
            review("a further edit")
            commit(folder)
            # Just after a commit, the host is scanning the folder. Every other round lets it finish.
            if number % 2:
                time.sleep(2)
            when = "2 s later" if number % 2 else "at once"
            review(f"the commit, {when}", branch=git(folder, "rev-parse", "HEAD"))
    for name, seconds in samples.items():
        report(name, seconds)


if __name__ == "__main__":
    main(sys.argv[1])
