"""Both kinds of watcher keep the same promises. The one for macOS and Windows runs on Linux too."""

from contextlib import closing

import pytest

from codetray.repos.watching.inotify import InotifyWatcher
from codetray.repos.watching.recursive import RecursiveWatcher
from tests.support.repos import write
from tests.support.waiting import eventually


@pytest.fixture(params=[InotifyWatcher, RecursiveWatcher])
def watcher(request):
    with closing(request.param()) as one:
        yield one


def test_a_watch_covers_one_folder_until_it_is_removed(watcher, tmp_path):
    heard = set()

    def listener(folder, name):
        heard.add((folder, name))

    write(tmp_path, {"watched/a": "", "unwatched/a": ""})
    root, inner = str(tmp_path), str(tmp_path / "watched")
    assert [watcher.add(folder, listener) for folder in (root, inner, inner)] == [True, True, False]
    write(tmp_path, {"unwatched/b": "x"})
    (tmp_path / "watched/a").rename(tmp_path / "moved")
    eventually(lambda: heard == {(inner, "a"), (root, "moved")})

    watcher.remove(root, listener)
    heard.clear()
    write(tmp_path, {"top": "x", "watched/c": "x"})
    eventually(lambda: heard == {(inner, "c")})


def test_two_listeners_of_one_folder_are_independent(watcher, tmp_path):
    first, second = [], []
    listeners = [lambda folder, name, heard=heard: heard.append(name) for heard in (first, second)]
    for listener in listeners:
        watcher.add(str(tmp_path), listener)
    watcher.remove(str(tmp_path), listeners[0])
    write(tmp_path, {"a": "x"})
    eventually(lambda: "a" in second)
    assert first == []
