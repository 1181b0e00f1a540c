"""Any sequence of edits gives the same index as a fresh one."""

import random
import shutil
from contextlib import suppress

import pytest

from tests.support.process import HostProcess
from tests.support.repos import commit, generated, git, git_repo, write
from tests.support.stored import Stored
from tests.support.waiting import eventually

FOLDERS = ["a", "a/b", "c", "c/d/e", "f"]
NAMES = ["x.py", "y.py", "z.md", "w.log", ".env"]
TEXTS = [*generated("edits", 8, functions=3).values(), "", "plain ledger text\n", b"\0binary"]
RULES = ["", "*.log\n", "b/\n", "/c\n", "*.py\n!x.py\n", "!w.log\nf/\n"]


def edit(root, choose):
    def path():
        return f"{choose.choice(['.', *FOLDERS])}/{choose.choice(NAMES)}"

    def save_aside():
        write(root, {"saving.tmp": choose.choice(TEXTS)})
        (root / "saving.tmp").replace(root / path())

    def switch_branch():
        commit(root)
        git(root, "checkout", choose.choice(["main", "other"]))

    def write_file():
        target = root / path()
        target.unlink(missing_ok=True)  # Rather than write through a link.
        write(root, {target: choose.choice(TEXTS)})

    action = choose.choice(
        [
            *[write_file] * 6,
            save_aside,
            switch_branch,
            lambda: (root / path()).unlink(),
            lambda: (root / path()).rename(root / path()),
            lambda: (root / path()).symlink_to(root / path()),
            lambda: (root / choose.choice(FOLDERS)).rename(root / choose.choice(FOLDERS)),
            lambda: shutil.rmtree(root / choose.choice(FOLDERS)),
            lambda: write(
                root, {choose.choice([".gitignore", "a/.gitignore", ".codetrayignore"]): choose.choice(RULES)}
            ),
        ]
    )
    with suppress(OSError):  # Not every edit makes sense in every state.
        action()


@pytest.fixture(scope="module")
def reference(tmp_path_factory, model):
    with HostProcess(tmp_path_factory.mktemp("reference")) as process:
        process.may_fork = False  # Two forks would share a hash seed, and so the order of every set.
        yield process.start()


@pytest.mark.parametrize("seed", range(8))
def test_edits_end_in_the_same_index_as_a_fresh_one(shared_app, reference, tmp_path, seed):
    choose = random.Random(seed)
    root = git_repo(tmp_path / "repo", {"a/x.py": TEXTS[0]})
    git(root, "branch", "other")
    followed, fresh = shared_app.agent(f"seed{seed}"), reference.agent(f"seed{seed}")
    followed.index(root)
    for _ in range(80):
        edit(root, choose)
        if choose.random() < 0.3:  # Sometimes the host keeps up, and sometimes edits overtake it.
            followed.settled("repo")

    fresh.index(root)
    followed.settled("repo")
    expected = Stored(reference.home).everything(root)
    assert Stored(shared_app.home).files(root) == Stored(reference.home).files(root)
    eventually(lambda: Stored(shared_app.home).everything(root) == expected)
    for query in ("ledger", "order queue window", "x"):
        assert followed.search(query, mode="keyword") | {"next_cursor": 0} == fresh.search(
            query, mode="keyword"
        ) | {"next_cursor": 0}
