"""Reading what is stored about the few chunks that may be among the best."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from codetray.analysis.arrays import Indices
from codetray.analysis.snapshot import Snapshot
from codetray.search.union import UnionIndex
from codetray.storage import contents
from codetray.storage.contents import StoredChunk
from codetray.storage.snapshots import IndexedFile


class Candidate(NamedTuple):
    snapshot: Snapshot
    file: IndexedFile
    chunk: StoredChunk
    definition_lines: int  # A long definition has several chunks.

    @property
    def definition(self) -> Hashable:
        """A key that the chunks of one definition share."""
        return self.snapshot, self.file.path, self.chunk.symbol or self.chunk.start_line


def read_candidates(union: UnionIndex, chunks: Indices) -> Iterator[Candidate]:
    """Yield a candidate for each of some chunks, which are in order."""
    for member, own in union.by_snapshot(chunks):
        index, numbers = member.index, member.index.file_of_chunk[own]
        files = [index.files[number] for number in numbers.tolist()]
        ids = [file.content_id for file in files]
        with member.snapshot.stored.read() as db:
            stored = contents.chunks_at(
                db, list(zip(ids, (own - index.first_chunk[numbers]).tolist(), strict=True))
            )
            lines = contents.lines_by_symbol(db, set(ids), {one.symbol for one in stored if one.symbol})
        for file, chunk in zip(files, stored, strict=True):
            whole = lines.get((file.content_id, chunk.symbol or ""), chunk.end_line - chunk.start_line + 1)
            yield Candidate(member.snapshot, file, chunk, whole)


def texts_of(candidates: Sequence[Candidate]) -> list[str]:
    lines = cache(Snapshot.lines)
    return [
        "\n".join(lines(one.snapshot, one.file.path)[one.chunk.start_line - 1 : one.chunk.end_line])
        for one in candidates
    ]
