"""Writing segment files, and keeping them mapped while questions use them."""

import logging
import mmap
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from codetray.analysis.segments.names import NameTable
from codetray.analysis.segments.texts import TextTable
from codetray.analysis.segments.words import WordTable
from codetray.storage import array_files
from codetray.storage.database import read_only
from codetray.storage.segments import SegmentRecord
from codetray.system.platform import release_mapped_pages

log = logging.getLogger(__name__)

# Raise the number when a table changes, and every segment is built again. Folding depends on Unicode.
LAYOUT = f"1 {unicodedata.unidata_version}"


class Segment(Struct, eq=False, weakref=True):
    """The three tables of the same contents."""

    words: WordTable
    names: NameTable
    texts: TextTable


def write_segment(database: Path, content_ids: Sequence[int], folder: Path) -> str:
    """Write the segment of some contents, whose ids are in order, and return its name. Workers run this."""
    with read_only(database) as db:
        texts = TextTable.read(db, content_ids)  # This takes the most memory, so nothing else is held yet.
        segment = Segment(WordTable.read(db, content_ids), NameTable.read(db, content_ids), texts)
    return array_files.write(folder, segment)


def can_be_mapped(path: Path) -> bool:
    """Return whether a segment is there and looks whole. A fault that may pass is raised."""
    try:
        array_files.read(path, Segment)
    except (FileNotFoundError, ValueError):
        return False
    return True


class SegmentFiles:
    """The segments in a folder. Each is mapped once, for as long as anything holds it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: WeakValueDictionary[str, Segment] = WeakValueDictionary()
        self._maps: WeakKeyDictionary[Segment, mmap.mmap] = WeakKeyDictionary()

    def holding(
        self, records: Iterable[SegmentRecord], content_ids: NDArray[np.int64]
    ) -> tuple[Segment, ...]:
        """Return the segments that hold any of some contents, whose ids are in order."""

        def may_hold(record: SegmentRecord) -> bool:
            start, end = content_ids.searchsorted([record.first_content, record.last_content + 1])
            return record.layout == LAYOUT and bool(start < end)

        opened = (self._mapped(one.name) for one in records if may_hold(one))
        return tuple(one for one in opened if one and np.isin(one.words.content_ids, content_ids).any())

    def release_pages(self, above: int = 0) -> None:
        """Hand back the pages that have been read, if the maps have more than so many bytes in all.

        The system keeps them cached. But it maps megabytes around each one that is touched, and counts those
        as our memory.
        """
        maps = list(self._maps.copy().values())
        if sum(map(len, maps)) > above:
            for data in maps:
                release_mapped_pages(data)

    def _mapped(self, name: str) -> Segment | None:
        if segment := self._open.get(name):
            return segment
        try:
            segment, data = array_files.read(self._folder / name, Segment)
        except (OSError, ValueError) as error:
            # Its contents then count as loose, so an answer is slower but no different.
            # A record with the error itself would keep the file mapped, and Windows could not replace it.
            log.info("Segment %s cannot be read: %s", name, str(error))
            return None
        self._maps[segment] = data
        return self._open.setdefault(name, segment)
