"""Packing loose contents into segments."""

from collections.abc import Callable, Container
from itertools import accumulate, takewhile
from typing import NamedTuple

from codetray.analysis.segments.files import LAYOUT, can_be_mapped, write_segment
from codetray.storage import array_files, segments
from codetray.storage.database import Connection, Database

# Sizes are in chunks. A full segment has some 30 MB of text, and building it takes a worker 150 MB.
FULL_SIZE = 40_000
# Less than this is scanned or loaded in a few milliseconds.
LEAST_SIZE = 1_000


class SegmentPlan(NamedTuple):
    """The contents of a segment to build, in order, and the smaller segments that it replaces."""

    repo_id: int
    content_ids: list[int]
    replaced: list[str]


def next_plan(db: Connection, being_parsed: Container[int]) -> SegmentPlan | None:
    """Return the next segment to build. A repository that is being parsed gets only full ones."""
    for repo_id, size in segments.loose_sizes(db).items():
        if size < (FULL_SIZE if repo_id in being_parsed else LEAST_SIZE):
            continue
        members, replaced = segments.members(db, repo_id, None), []
        # Taking in those of about its own size keeps the segments few, and packs a content only a few times.
        for one in sorted(segments.every(db), key=lambda one: one.size):
            if one.repo_id == repo_id and one.size <= min(2 * size, FULL_SIZE - size):
                members += segments.members(db, repo_id, one.name)
                replaced.append(one.name)
                size += one.size
        before = accumulate((own for _, own in members), initial=0)
        fitting = zip(takewhile(FULL_SIZE.__gt__, before), members, strict=False)
        return SegmentPlan(repo_id, sorted(content_id for _, (content_id, _) in fitting), replaced)
    return None


def build(database: Database, plan: SegmentPlan, in_worker: Callable[..., str]) -> None:
    """Build a segment and list it. `in_worker` calls a function with some arguments."""
    name = in_worker(write_segment, database.path, plan.content_ids, segments.folder_of(database))
    with database.write() as db:
        is_listed = segments.add(db, name, LAYOUT, plan.repo_id, plan.content_ids)
    segments.drop(database, plan.replaced if is_listed else [name])


def drop_unusable(database: Database, check: Callable[[], None], *, read_through: bool) -> None:
    """Drop the segments that cannot be opened, and with `read_through` the damaged ones."""
    with database.read() as db:
        every = segments.every(db)
    for one in every:
        check()
        path = segments.folder_of(database) / one.name
        if one.layout != LAYOUT or not (array_files.is_intact(path) if read_through else can_be_mapped(path)):
            segments.drop(database, [one.name])
