"""Reading what is stored about the few chunks that may be among the best."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import groupby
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

    @property
    def definition(self) -> Hashable:
        """A key that the chunks of one definition share. A long one has several."""
        return self.snapshot, self.file.path, self.chunk.symbol or self.chunk.start_line


def read_candidates(union: UnionIndex, chunks: Indices) -> Iterator[Candidate]:
    """Yield a candidate for each of some chunks, which are in order."""
    for member, own in union.by_member(chunks):
        index, numbers = member.index, member.index.file_of_chunk[own]
        files = [index.files[number] for number in numbers.tolist()]
        positions = (own - index.first_chunk[numbers]).tolist()
        with member.group.read() as db:
            stored = contents.chunks_at(
                db, list(zip([one.content_id for one in files], positions, strict=True))
            )
        owners = index.first_files.searchsorted(numbers, "right") - 1
        yield from map(Candidate, [member.group.snapshots[at] for at in owners.tolist()], files, stored)


def definition_lines(candidates: Sequence[Candidate]) -> Iterator[int]:
    """Yield the length of each candidate's whole definition."""
    for snapshot, group in groupby(candidates, lambda one: one.snapshot):
        own = [(one.file.content_id, one.chunk) for one in group]
        symbols = {chunk.symbol for _, chunk in own if chunk.symbol}
        with snapshot.stored.read() as db:
            lines = contents.lines_by_symbol(db, {content_id for content_id, _ in own}, symbols)
        for content_id, chunk in own:
            yield lines.get((content_id, chunk.symbol or ""), chunk.end_line - chunk.start_line + 1)


def texts_of(candidates: Sequence[Candidate]) -> list[str]:
    lines = cache(Snapshot.lines)
    return [
        "\n".join(lines(one.snapshot, one.file.path)[one.chunk.start_line - 1 : one.chunk.end_line])
        for one in candidates
    ]
