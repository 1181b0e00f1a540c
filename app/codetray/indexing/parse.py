"""Reading changed files, parsing those whose text is new, and publishing them a batch at a time."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from codetray.indexing.context import Pass, Priority
from codetray.indexing.extract import Source, extract, extract_by_lines
from codetray.indexing.scan import UNSURE, stamp, stamp_after_reading
from codetray.parsing.languages import language_of
from codetray.repos.listing import Entry, Tree
from codetray.repos.names import printable
from codetray.repos.reading import Skip, read_text
from codetray.storage import contents, snapshots
from codetray.storage.contents import Content
from codetray.storage.database import Connection
from codetray.storage.snapshots import FileState
from codetray.system.child import ChildDiedError, ChildError

log = logging.getLogger(__name__)

_KILLS_FORGIVEN = 3
_BATCH_FILES = 64
_BATCH_CHARACTERS = 300_000


class Published(NamedTuple):
    """`state` is None if nothing was stored. An `overtaken` file changed again while it was being parsed."""

    entry: Entry
    state: FileState | None
    overtaken: bool


class _File(NamedTuple):
    entry: Entry
    stamp: int
    outcome: bytes | Skip  # The key of its content, or why it has none.


@dataclass
class _Batch:
    files: list[_File] = field(default_factory=list)
    new: dict[bytes, tuple[str, Source]] = field(default_factory=dict)
    characters: int = 0
    future: Future[list[Content]] | None = None


def parse_files(job: Pass, tree: Tree, entries: Sequence[Entry]) -> Iterator[list[Published]]:
    """Yields each batch once it can be searched."""
    with job.pipeline(_read(job, tree, entries)) as batches:
        for batch in batches:
            yield _publish(job, tree, batch, _parsed(job, batch))


def unseen(job: Pass, tree: Tree, entries: Sequence[Entry]) -> Iterator[Entry]:
    """Those whose text has never been parsed. The rest cost no more than reading them."""
    for entry in entries:
        job.check()
        text = read_text(tree, entry, job.machinery.settings.max_file_size_kb * 1024)
        if not isinstance(text, Skip):
            with job.machinery.database.read() as db:
                known = contents.find(db, Source(text, language_of(entry.path, text)).key)
            if known is None:
                yield entry


def _read(job: Pass, tree: Tree, entries: Sequence[Entry]) -> Iterator[_Batch]:
    size_limit = job.machinery.settings.max_file_size_kb * 1024
    batch = _Batch()
    for number, entry in enumerate(entries, 1):
        read_as = stamp_after_reading(job, tree, entry)
        text = read_text(tree, entry, size_limit)
        if isinstance(text, Skip):
            batch.files.append(_File(entry, read_as, text))
        else:
            source = Source(text, language_of(entry.path, text))
            batch.files.append(_File(entry, read_as, key := source.key))
            batch.new[key] = entry.path, source
            batch.characters += len(text)
        if (
            len(batch.files) >= _BATCH_FILES
            or batch.characters >= _BATCH_CHARACTERS
            or number == len(entries)
        ):
            yield _submit(job, batch)
            batch = _Batch()


def _submit(job: Pass, batch: _Batch) -> _Batch:
    with job.machinery.database.read() as db:
        batch.new = {
            key: new for key, new in batch.new.items() if not contents.find(db, key, job.redo_before)
        }
    if batch.new:
        batch.future = job.submit(Priority.PARSE, extract, [source for _, source in batch.new.values()])
    return batch


def _parsed(job: Pass, batch: _Batch) -> dict[bytes, Content | Skip]:
    if batch.future is None:
        return {}
    try:
        return dict(zip(batch.new, job.result(batch.future), strict=True))
    except ChildError:
        return {key: _parse_alone(job, path, source) for key, (path, source) in batch.new.items()}


def _parse_alone(job: Pass, path: str, source: Source) -> Content | Skip:
    """Find out whether this is the file that broke its batch, and keep as much of it as possible."""
    try:
        return _insist(job, extract, source)
    except ChildError as error:
        reason = (
            "the parser took too long"
            if isinstance(error, ChildDiedError) and error.hung
            else "the parser crashed"
        )
        log.warning(
            "%s: %s",
            reason,
            error,
            extra={"job_id": job.job_id, "repo": str(job.root), "path": printable(path)},
        )
    try:
        return _insist(job, extract_by_lines, source)._replace(cut_by_lines=reason)
    except ChildError:
        return Skip(reason)


def _insist(job: Pass, way: Callable[[Sequence[Source]], list[Content]], source: Source) -> Content:
    """Someone killing a worker is not the file's fault, unless it happens every time."""
    for _ in range(_KILLS_FORGIVEN):
        try:
            return job.result(job.submit(Priority.PARSE, way, [source]))[0]
        except ChildDiedError as error:
            if not error.killed_from_outside:
                raise
    return job.result(job.submit(Priority.PARSE, way, [source]))[0]


def _publish(job: Pass, tree: Tree, batch: _Batch, parsed: dict[bytes, Content | Skip]) -> list[Published]:
    job.check()
    with job.machinery.database.write() as db:
        for key, content in parsed.items():
            if isinstance(content, Content):
                contents.put(db, key, content, job.repo_id)
        return [_publish_file(job, db, tree, file, _state(db, file, parsed)) for file in batch.files]


def _publish_file(job: Pass, db: Connection, tree: Tree, file: _File, state: FileState | None) -> Published:
    """It looks at the file again under the write lock, so an older reading never replaces a current one."""
    path = file.entry.path
    before, now = snapshots.file_state(db, job.snapshot_id, path), tree.entry(path)
    if state is None or now is None:
        return Published(file.entry, None, overtaken=True)
    if now == file.entry:
        snapshots.put_file(db, job.snapshot_id, path, state)
    elif before is None or before.stamp != stamp(job, tree, now):
        # Better than nothing, which is all that a file that never rests would otherwise get.
        snapshots.put_file(db, job.snapshot_id, path, state._replace(stamp=UNSURE))
    after = snapshots.file_state(db, job.snapshot_id, path)
    if (after and after.content_id) != (before and before.content_id):
        snapshots.touch(db, job.snapshot_id)
    return Published(file.entry, after, overtaken=now != file.entry)


def _state(db: Connection, file: _File, parsed: dict[bytes, Content | Skip]) -> FileState | None:
    if isinstance(file.outcome, Skip):
        return FileState(file.stamp, None, file.outcome.reason)
    if isinstance(failure := parsed.get(file.outcome), Skip):
        return FileState(file.stamp, None, failure.reason)
    content_id = contents.find(db, file.outcome)
    return FileState(file.stamp, content_id, None) if content_id else None
