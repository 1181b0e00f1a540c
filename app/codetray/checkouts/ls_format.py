"""Entries of a folder as the lines that GNU ls writes in the C locale."""

import os
import stat
import time
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from codetray.system.owners import group_name, user_name

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_HALF_A_YEAR = 365.2425 * 24 * 3600 / 2
_INDICATORS = {stat.S_IFDIR: "/", stat.S_IFLNK: "@", stat.S_IFIFO: "|", stat.S_IFSOCK: "="}


class LsEntry(NamedTuple):
    """One entry of a listing.

    A link has a `target`, and a `target_mode` if the target exists and is inside the root.
    """

    name: str
    status: os.stat_result
    target: str = ""
    target_mode: int = 0


def in_order(entries: Sequence[LsEntry], flags: Set[str]) -> list[LsEntry]:
    def key(entry: LsEntry) -> tuple[int, bytes]:
        rank = entry.status.st_mtime_ns if "t" in flags else entry.status.st_size if "S" in flags else 0
        return -rank, os.fsencode(entry.name)

    return sorted(entries, key=key, reverse="r" in flags)


def lines(entries: Sequence[LsEntry], flags: Set[str], aligned_with: Sequence[LsEntry] = ()) -> Iterator[str]:
    if "l" not in flags:
        yield from (entry.name + _indicator(entry.status.st_mode, flags) for entry in entries)
        return
    rows = [_columns(entry.status, flags) for entry in (*entries, *aligned_with)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for entry, row in zip(entries, rows, strict=False):
        cells = [
            cell.rjust(width) if cell[0].isdigit() else cell.ljust(width)
            for cell, width in zip(row, widths, strict=True)
        ]
        if entry.target:
            name = f"{entry.name} -> {entry.target}{_indicator(entry.target_mode, flags)}"
        else:
            name = entry.name + _indicator(entry.status.st_mode, flags)
        yield " ".join([*cells, _date(entry.status.st_mtime), name])


def total(entries: Sequence[LsEntry], flags: Set[str]) -> str:
    # Windows counts no blocks.
    blocks = sum(getattr(entry.status, "st_blocks", _ceil(entry.status.st_size, 512)) for entry in entries)
    return f"total {_human(blocks * 512) if 'h' in flags else _ceil(blocks, 2)}"


def _columns(status: os.stat_result, flags: Set[str]) -> tuple[str, ...]:
    size = _human(status.st_size) if "h" in flags else str(status.st_size)
    owners = user_name(status.st_uid), group_name(status.st_gid)
    return stat.filemode(status.st_mode), str(status.st_nlink), *owners, size


def _indicator(mode: int, flags: Set[str]) -> str:
    if "F" not in flags:
        return ""
    return "*" if stat.S_ISREG(mode) and mode & 0o111 else _INDICATORS.get(stat.S_IFMT(mode), "")


def _date(seconds: float) -> str:
    try:
        moment = time.localtime(seconds)
    except (OSError, OverflowError):  # Windows cannot convert a time before 1970.
        return f"{seconds:12.0f}"
    is_recent = 0 <= time.time() - seconds < _HALF_A_YEAR
    detail = f"{moment.tm_hour:02}:{moment.tm_min:02}" if is_recent else moment.tm_year
    return f"{_MONTHS[moment.tm_mon - 1]} {moment.tm_mday:2} {detail:>5}"


def _human(size: int) -> str:
    """Format a size as `ls -h` does: rounded up, with a decimal below 10."""
    if size < 1024:
        return str(size)
    power = 1
    while _ceil(size, 1024**power) >= 1024:
        power += 1
    tenths = _ceil(size * 10, 1024**power)
    number = f"{tenths / 10:.1f}" if tenths < 100 else str(_ceil(size, 1024**power))
    return number + "KMGTPE"[power - 1]


def _ceil(number: int, unit: int) -> int:
    return -(-number // unit)
