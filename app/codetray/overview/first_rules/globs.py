"""Naming a repository's tests by a few globs."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from codetray.analysis.roles import Role, role_of
from codetray.repos.region import parents
from codetray.rules.files.writing import as_glob

_TEST_SUFFIX = re.compile(r"(?:[._-](?:test|spec)|Test|Spec)s?\.\w+$")


def globs_for_tests(
    wanted: Collection[str], allowed: Collection[str], paths: Iterable[str], most: int
) -> dict[str, set[str]]:
    """Return the few globs that match the most `wanted` tests, each with what it matches.

    Of all the `paths`, they match only those that are `allowed`.
    """
    matches = defaultdict(set)
    for path in paths:
        for glob in _globs(path):
            matches[glob].add(path)
    safe = {glob: found for glob, found in matches.items() if all(path in allowed for path in found)}
    chosen, left = dict[str, set[str]](), set(wanted)
    while safe and len(chosen) < most:
        best = min(safe, key=lambda glob: (-len(safe[glob] & left), glob.count("*"), len(glob), glob))
        if left.isdisjoint(safe[best]):
            break
        chosen[best] = safe[best]
        left -= safe[best]
    return chosen


def _globs(path: str) -> Iterator[str]:
    """Yield the globs that match a path, and that would be taken to mean tests."""
    name = path.rpartition("/")[2]
    if suffix := _TEST_SUFFIX.search(name):
        yield f"**/*{suffix[0]}"
    if name.startswith("test_") and name.endswith(".py"):
        yield "**/test_*.py"
    for folder in filter(_is_for_tests, parents(path)):
        yield f"{as_glob(folder)}/**"
        if _is_for_tests(last := folder.rpartition("/")[2]):
            yield f"**/{as_glob(last)}/**"
            yield from [f"*/{as_glob(last)}/**"] * (folder.count("/") == 1)


def _is_for_tests(folder: str) -> bool:
    return role_of(f"{folder}/any", "text") is Role.TEST
