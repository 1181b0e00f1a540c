"""The signal of a stack trace: the functions that it passes through."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from codetray.analysis.arrays import Mask, Scores
from codetray.analysis.paths import steps_of
from codetray.search.query.frames import Frame
from codetray.search.query.report import BugReport
from codetray.search.union import UnionIndex
from codetray.storage.contents import StoredChunk

_MOST_FRAMES = 100
_MOST_FILES = 12
# What a person says of a bug often tells more than its trace. With nothing said, the trace decides,
# so the signal is greater and falls off more steeply.
_WHEN_BARE = 2.5


def frame_signal(union: UnionIndex, report: BugReport, wanted_files: Mask) -> Scores:
    """Return a score for every chunk, which falls off from the innermost frame in the wanted files."""
    of_chunks = np.zeros(len(union.file_of_chunk), np.float32)
    chunks_of, depth = cache(union.chunks_of), 1
    for frame in report.frames[:_MOST_FRAMES]:
        chunks = np.fromiter(_chunks_at(union, frame, chunks_of), np.intp)
        is_new = wanted_files[union.file_of_chunk[chunks]].any() and not of_chunks[chunks].all()
        of_chunks[chunks] = np.maximum(of_chunks[chunks], depth**-0.5)
        depth += bool(is_new)
    return np.square(of_chunks) * np.float32(_WHEN_BARE) if report.is_bare_trace else of_chunks


def _chunks_at(
    union: UnionIndex, frame: Frame, chunks_of: Callable[[int], list[StoredChunk]]
) -> Iterator[int]:
    """Yield the chunks that a frame stands for.

    The trace may come from another version, so its function counts for more than its line.
    """
    defining = union.definers([frame.function])[1]
    steps = steps_of(frame.path)
    length, files = (
        union.ending_like(steps) if frame.path else (0, np.unique(union.file_of_chunk[defining]).tolist())
    )
    if not frame.path:
        owners = set(union.file_of_chunk[union.definers([frame.owner])[1]].tolist())
        files = [one for one in files if one in owners or frame.owner in steps_of(union.files[one].path)[-2:]]
    for file in files[:_MOST_FILES]:
        first, path = int(union.first_chunk[file]), union.files[file].path
        own = dict(enumerate(chunks_of(file), first))
        named = {at: one for at, one in own.items() if at in defining or frame.function in _names(one)}
        # Libraries have a `utils` too, so a file's name alone is not enough.
        is_this_file = length > 1 or (length == 1 and (len(steps) == 1 or "/" not in path))
        if not named and is_this_file and frame.line:
            named = own
        named = {at: one for at, one in named.items() if frame.owner in _names(one)} or named
        if named and frame.line:
            nearest = min(
                named, key=lambda at: max(own[at].start_line - frame.line, frame.line - own[at].end_line)
            )
            symbol = own[nearest].symbol
            named = {
                at: one for at, one in named.items() if at == nearest or (symbol and one.symbol == symbol)
            }
        yield from named


def _names(chunk: StoredChunk) -> list[str]:
    return chunk.symbol.split(".") if chunk.symbol else []
