"""Reading changed files, parsing those whose text is new, and publishing them a batch at a time."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from codetray.indexing.context import IndexContext, Priority
from codetray.indexing.crashes import parse_one_by_one
from codetray.indexing.extract import SourceText, extract
from codetray.indexing.stamps import UNSURE, digest, stamp, stamp_after_reading
from codetray.languages.registry import language_of
from codetray.parsing.limits import in_batches
from codetray.repos.commits import blob_id
from codetray.repos.listing import FileEntry, Files
from codetray.repos.reading import Fault, Skip, as_text, binary_or, read_bytes, skip_reason
from codetray.storage import contents, snapshots
from codetray.storage.contents import Content
from codetray.storage.database import Connection
from codetray.storage.snapshots import FileState
from codetray.system.child import ChildError


class PublishedFile(NamedTuple):
    """What was stored for one file.

    `state` is None if nothing was stored. `changed_again` means that the file changed while it was being
    parsed. `fault` is what kept it from being read this time.
    """

    entry: FileEntry
    state: FileState | None
    changed_again: bool
    fault: str | None = None


class _File(NamedTuple):
    entry: FileEntry
    stamp: int
    digest: int
    outcome: bytes | Skip  # This is the key of its content, or why it has none.


@dataclass
class _Batch:
    files: list[_File] = field(default_factory=list)
    new: dict[bytes, tuple[str, SourceText]] = field(default_factory=dict)
    future: Future[list[Content]] | None = None


def parse_files(
    context: IndexContext, tree: Files, entries: Sequence[FileEntry]
) -> Iterator[list[PublishedFile]]:
    """Parse and store the files, and yield each batch once it can be searched."""
    submitted = (_submit(context, _read(context, tree, group)) for group in _in_batches(entries))
    with context.pipeline(submitted) as batches:
        for batch in batches:
            yield _publish(context, tree, batch, _parsed(context, batch))


def parse_apart(
    context: IndexContext, tree: Files, entries: Sequence[FileEntry]
) -> dict[str, FileState | Fault]:
    """Parse and store the files' contents, but put them in no snapshot. They are kept as unused ones are."""
    states: dict[str, FileState | Fault] = {}
    submitted = (_submit(context, _read(context, tree, group)) for group in _in_batches(entries))
    with context.pipeline(submitted) as batches:
        for batch in batches:
            if parsed := _parsed(context, batch):
                with context.write() as db:
                    _store(context, db, parsed)
            with context.resources.database.read() as db:
                for file in batch.files:
                    states[file.entry.path] = _state(db, file, parsed) or Fault(
                        "cleaned up while it was read"
                    )
    return states


def never_parsed(context: IndexContext, tree: Files, entries: Sequence[FileEntry]) -> Iterator[FileEntry]:
    """Yield the files whose text has never been parsed. The others cost no more than reading them."""
    for group in _in_batches(entries):
        batch = _read(context, tree, group)
        yield from (file.entry for file in batch.files if file.outcome in batch.new)


def _in_batches(entries: Sequence[FileEntry]) -> Iterator[list[FileEntry]]:
    return in_batches(entries, lambda entry: entry.size)


def _read(context: IndexContext, tree: Files, entries: Sequence[FileEntry]) -> _Batch:
    batch = _Batch()
    with context.resources.database.read() as db:
        for entry in entries:
            context.check()
            read_as = stamp_after_reading(context, tree, entry)
            known_as, outcome = _identify(context, db, tree, entry)
            if isinstance(outcome, SourceText):
                source, outcome = outcome, outcome.key
                if not contents.find(db, outcome, context.redo_before):
                    batch.new[outcome] = entry.path, source
            batch.files.append(_File(entry, read_as, known_as, outcome))
    return batch


def _identify(
    context: IndexContext, db: Connection, tree: Files, entry: FileEntry
) -> tuple[int, SourceText | bytes | Skip]:
    """Return the file's digest, with its text, its content's key, or the reason to skip it.

    Bytes that another snapshot has are neither decoded nor read from git.
    """
    size_limit = context.resources.settings.max_file_size_kb * 1024
    if skip := skip_reason(tree, entry, size_limit):
        return UNSURE, binary_or(skip, tree, entry)
    if isinstance(data := b"" if entry.blob else read_bytes(tree, entry), Skip):
        return UNSURE, data
    known_as = digest(context, tree, entry, entry.blob or blob_id(data))
    if not context.redo_before and (
        seen := snapshots.seen_elsewhere(db, context.repo_id, entry.path, known_as)
    ):
        return known_as, Skip(seen) if isinstance(seen, str) else seen
    if entry.blob and isinstance(data := read_bytes(tree, entry), Skip):
        return UNSURE, data
    text = as_text(tree, entry, data, size_limit)
    return known_as, text if isinstance(text, Skip) else SourceText(text, language_of(entry.path, text))


def _submit(context: IndexContext, batch: _Batch) -> _Batch:
    if batch.new:
        if 2 * len(batch.new) < len(batch.files):  # Most of a branch's files have been parsed before.
            context = context.for_little_work()
        batch.future = context.submit(Priority.PARSE, extract, [source for _, source in batch.new.values()])
    return batch


def _parsed(context: IndexContext, batch: _Batch) -> dict[bytes, Content | Skip]:
    if batch.future is None:
        return {}
    try:
        return dict(zip(batch.new, context.result(batch.future), strict=True))
    except ChildError:
        return parse_one_by_one(context, batch.new)


def _publish(
    context: IndexContext, tree: Files, batch: _Batch, parsed: dict[bytes, Content | Skip]
) -> list[PublishedFile]:
    """Store a batch in one transaction.

    Each file is checked again under the write lock, so an older reading never replaces a current one.
    """
    context.check()
    published, any_change = [], False
    with context.write() as db:
        _store(context, db, parsed)
        for file in batch.files:
            path, state = file.entry.path, _state(db, file, parsed)
            before, now = snapshots.file_state(db, context.snapshot_id, path), tree.entry(path)
            if isinstance(state, Fault) and now is not None:
                published.append(PublishedFile(file.entry, None, now != file.entry, fault=state.reason))
                continue
            if not isinstance(state, FileState) or now is None:
                published.append(PublishedFile(file.entry, None, changed_again=True))
                continue
            if now != file.entry:
                # The older text is kept, or a file that never stops changing would get none.
                current = before if before and before.stamp == stamp(context, tree, now) else None
                state = current or state._replace(stamp=UNSURE)
            snapshots.put_file(db, context.snapshot_id, path, state)
            any_change |= state.content_id != (before and before.content_id)
            published.append(PublishedFile(file.entry, state, changed_again=now != file.entry))
        if any_change:
            snapshots.touch(db, context.snapshot_id)
    return published


def _store(context: IndexContext, db: Connection, parsed: dict[bytes, Content | Skip]) -> None:
    for key, content in parsed.items():
        if isinstance(content, Content):
            contents.put(db, key, content, context.repo_id)


def _state(db: Connection, file: _File, parsed: dict[bytes, Content | Skip]) -> FileState | Fault | None:
    outcome = file.outcome
    if isinstance(outcome, bytes) and isinstance(failure := parsed.get(outcome), Skip):
        outcome = failure
    if isinstance(outcome, Fault):
        return outcome
    if isinstance(outcome, Skip):
        return FileState(file.stamp, file.digest, None, outcome.reason)
    found = contents.find(db, outcome)
    return found and FileState(file.stamp, file.digest, found.id, None, *found[1:])
