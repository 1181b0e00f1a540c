"""The signal of a stack trace: the functions that it passes through."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

import numpy as np

from codetray.analysis.arrays import Indices, Mask, Scores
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
    files, is_sure = (
        _files_at(union, frame) if frame.path else (_files_in(union, frame.owner, defining), False)
    )
    for file in files[:_MOST_FILES]:
        every = dict(enumerate(chunks_of(file), int(union.first_chunk[file])))
        named = {at: one for at, one in every.items() if at in defining or frame.function in _names(one)}
        owned = {at: one for at, one in named.items() if frame.owner in _names(one)}
        if frame.line:
            yield from _nearest(owned or named or (every if is_sure else {}), frame.line)
        else:
            yield from owned or named


def _files_at(union: UnionIndex, frame: Frame) -> tuple[list[int], bool]:
    """Return the files that a frame's path may be, and whether that is sure enough to go by its line."""
    steps = steps_of(frame.path)
    length, files = union.ending_like(steps)
    # Libraries have a `utils` too, so a name is enough only if the frame or the file has no folder.
    is_whole = len(steps) == 1 or all("/" not in union.files[one].path for one in files)
    return files, length > 1 or (is_whole and not frame.function)


def _files_in(union: UnionIndex, owner: str, chunks: Indices) -> list[int]:
    """Return the files of those of the chunks that lie in a type or a module of this name."""
    with_type = union.file_of_chunk[union.definers([owner])[1]]
    files = np.unique(union.file_of_chunk[chunks]).tolist()
    return [one for one in files if one in with_type or owner in steps_of(union.files[one].path)[-2:]]


def _nearest(chunks: Mapping[int, StoredChunk], line: int) -> list[int]:
    """Return the chunk that is nearest to a line, with the others of its definition."""
    if not chunks:
        return []
    best = min(chunks.values(), key=lambda one: max(one.start_line - line, line - one.end_line))
    return [at for at, one in chunks.items() if one is best or (best.symbol and one.symbol == best.symbol)]


def _names(chunk: StoredChunk) -> list[str]:
    return chunk.symbol.split(".") if chunk.symbol else []
