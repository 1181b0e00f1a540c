"""Counting the links between folders."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache
from posixpath import dirname

from codetray.contract.overview import FolderDependency
from codetray.overview.folders import shown
from codetray.overview.survey import Survey
from codetray.repos.region import parents

# A folder's strongest link counts for so many more files, as it says where the folder fits in.
_FIRST_LINK_FILES = 5


def dependencies(
    survey: Survey, parts: Mapping[str, str], listed: Collection[str], named: Collection[str]
) -> tuple[list[FolderDependency], list[FolderDependency]]:
    """Return the links between whole `parts`, and the finer ones that are left, each the most telling first.

    A finer link starts or ends at a `listed` folder. Its other end may be a folder that is only `named`.
    Either kind may have one end outside the survey.
    """
    root, around_root = survey.prefix.removesuffix("/"), set(parents(survey.prefix))

    @cache
    def row_of(folder: str) -> str | None:
        around = list(parents(f"{folder}/"))
        if root not in around:
            return next((one for one in reversed(around) if one not in around_root), folder)
        inside = around[: around.index(root)] or [root]
        return next((one for one in inside if one in listed or one in named), None)

    @cache
    def part_of(folder: str) -> str | None:
        if len(parts) < 2 or folder == root:
            return root
        return next((parts[one] for one in parents(f"{folder}/") if one in parts), row_of(folder))

    between, finer = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for path, links in survey.links().items():
        if survey.is_tooling(path):
            continue
        part, row, used = part_of(dirname(path)), row_of(dirname(path)), {*map(dirname, links.paths)}
        for target in {*map(part_of, used)} - {part}:
            # Two folders outside the survey say nothing about it.
            if part is not None and target is not None and _has_any(survey, part, target):
                between[part, target] += 1
        for target in {row_of(one) for one in used if part_of(one) == part} - {row}:
            if row is not None and target is not None and (row in listed or target in listed):
                finer[row, target] += 1
    return _ranked(between, {*parts.values(), root}), _ranked(finer, listed)


def _has_any(survey: Survey, *folders: str) -> bool:
    return any(f"{one}/".startswith(survey.prefix) for one in folders)


def _ranked(counts: Counter[tuple[str, str]], main_sources: Collection[str]) -> list[FolderDependency]:
    # Each further link of one folder counts for less, so that no folder takes all the room.
    taken, weights = Counter[str](), {}
    for (source, target), number in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        taken[source] += 1
        is_first = taken[source] == 1 and source in main_sources
        weight = math.pow(number + _FIRST_LINK_FILES * is_first, 0.7) / taken[source]
        weights[FolderDependency(shown(source), shown(target), number)] = weight
    return sorted(weights, key=lambda one: -weights[one])
